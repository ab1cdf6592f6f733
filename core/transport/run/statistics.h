/* Estimates from batches. */
#ifndef MOTE_TRANSPORT_RUN_STATISTICS_H
#define MOTE_TRANSPORT_RUN_STATISTICS_H

#include "core/transport/engine.h"
#include "mote/transport.h"

/* The generations of the active batches. */
typedef struct {
    const generation_record *generations;
    int batch_count, generations_per_batch;
} active_batches;

mote_estimate estimate_from_sums(double sum, double sum_of_squares, int count);

/* The mean over a batch's generations. */
double batch_score(const active_batches *active, int batch, global_score score);

mote_estimate estimate_global(const active_batches *active, global_score score);

/* The least-variance blend of the first `estimator_count` estimators of k. */
mote_estimate combine_k(const active_batches *active, int estimator_count);

/* How many of the active generations came before the source entropy settled: 0 if it had settled
 * or there are too few to tell, and all of them if it never did. */
int count_unsettled_generations(const active_batches *active);

#endif
