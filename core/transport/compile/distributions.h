/* Every one-dimensional distribution becomes a set of segments with a linear density. */
#ifndef MOTE_TRANSPORT_COMPILE_DISTRIBUTIONS_H
#define MOTE_TRANSPORT_COMPILE_DISTRIBUTIONS_H

#include "core/transport/compile/words.h"
#include "core/transport/model.h"

typedef struct {
    double start, width;
    double tilt; /* the density at the start over the mean density: 0 to 2 */
} segment;

typedef struct {
    int count;
    segment *segments;
    double *probabilities; /* they add up to 1, unless all are 0 */
} piecewise;

mote_status make_piecewise(const model_distribution *distribution, arena *memory, piecewise *pieces,
                           mote_error *error);

/* The last smooth law that was cut into pieces, which takes longer than the rest of a restart. */
typedef struct {
    arena memory;
    model_distribution law;
    piecewise pieces;
} remembered_law;

mote_status recall_piecewise(const model_distribution *distribution, remembered_law *last,
                             arena *memory, piecewise *pieces, mote_error *error);

/* The probability of a value above `lower` and at most `upper`. */
double probability_between(const piecewise *pieces, double lower, double upper);

/* Drops all outside the bounds, and returns the probability that is left. */
double clip_piecewise(piecewise *pieces, double lower, double upper);

double middle_of_range(const piecewise *pieces);

/* Appends the distribution of (value - shift) * factor. */
mote_status append_distribution(word_table *table, const piecewise *pieces, double shift,
                                double factor, int32_t *offset, mote_error *error);

#endif
