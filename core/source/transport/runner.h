/* Advances a run on a thread of its own. Nothing else may touch the run, or any field here but the
 * atomic ones, between runner_start and runner_stop. */
#ifndef MOTE_SOURCE_TRANSPORT_RUNNER_H
#define MOTE_SOURCE_TRANSPORT_RUNNER_H

#include "core/base/snapshot.h"
#include "mote/transport.h"

#include <pthread.h>
#include <stdatomic.h>

/* All zeros is a runner before the first batch. */
typedef struct {
    mote_transport *run;
    pthread_t thread;
    bool has_thread;
    atomic_bool must_stop, has_news;

    mote_status status;
    mote_error failure;

    /* Inactive batches give no results, so some are scored just to be looked at. */
    bool wants_preview, is_previewing, is_mid_batch;
    mote_snapshot *preview; /* the results of the last such batch alone */
} runner;

/* A failure to start is kept like one of the run. */
void runner_start(runner *worker, mote_transport *run);

/* Returns within one mote_transport_advance. Does nothing if it is not running. */
void runner_stop(runner *worker);

/* Stops, and forgets the failure and the preview. */
void runner_reset(runner *worker);

mote_status snapshot_results(mote_transport *run, mote_snapshot **snapshot, mote_error *error);

#endif
