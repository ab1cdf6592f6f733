/* The stretches of a ray that lie in each cell of a universe. */
#ifndef MOTE_TRANSPORT_PLAIN_SPANS_H
#define MOTE_TRANSPORT_PLAIN_SPANS_H

#include "core/transport/plain/surface.h"

typedef struct {
    double start, end;
    int cell;
} plain_span;

typedef struct {
    const transport_model *model;
    struct cell_box *boxes;
    plain_span **of_universe; /* no universe contains itself, so each needs only one list */
    struct span_edge *edges;
    int *operand_starts;
    int64_t work; /* so far, in tests of a box */
} span_finder;

mote_status span_finder_create(const transport_model *model, arena *memory, span_finder *finder,
                               mote_error *error);

/* Fills the universe's list with the spans between `start` and `end`, in order of their starts,
 * and returns their number. */
int find_plain_spans(span_finder *finder, int universe, const plain_ray *ray, double start,
                     double end);

#endif
