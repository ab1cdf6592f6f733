/* Sums of arrays in the order of the ranks, as floats need them. Each rank looks after one slice of
 * the sum and is handed that slice of every array, so the work per rank does not grow with the
 * number of ranks. */
#ifndef MOTE_RANKS_SLICES_H
#define MOTE_RANKS_SLICES_H

#include "core/base/arena.h"
#include "core/ranks/ranks.h"

typedef struct {
    const mote_ranks *ranks;
    size_t items, item_bytes; /* of an array */
    size_t first, count;      /* of this rank's slice */
    void *own;                /* this rank's array, to fill before each trade */
    char *inbox;
    mote_message *sends, *receives;
} slicer;

/* For several ranks. Not collective. */
mote_status slicer_create(slicer *created, const mote_ranks *ranks, size_t items, size_t item_bytes,
                          arena *memory, mote_error *error);

/* Collective. `has_array` says for each rank whether it has filled `own`. */
void trade_slices(const slicer *slices, const bool *has_array);

/* After a trade: this rank's slice of that rank's array. */
const void *slice_from(const slicer *slices, int rank);

/* Collective. Completes `sum` on every rank, each of which has its own slice in place there. */
void join_slices(const slicer *slices, void *sum, size_t item_bytes);

#endif
