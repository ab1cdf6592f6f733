#include "core/source/transport/runner.h"

#include "core/base/plain_mode.h"
#include "core/transport/run/run.h"

#include <string.h>

mote_status snapshot_results(mote_transport *run, mote_snapshot **snapshot, mote_error *error)
{
    const mote_dataset *const *datasets = NULL;
    int count = 0;
    MOTE_TRY(mote_transport_results(run, &datasets, &count, error));
    return snapshot_copy(datasets, count, snapshot, error);
}

static void forget_scores(mote_transport *run)
{
    for (int i = 0; i < run->model.tally_count; i++) {
        const tally_record *tally = &run->record->tallies[i];
        memset(tally->sums, 0, 2 * tally->value_count * sizeof(double));
        if (run->energy_sums[i].sums)
            memset(run->energy_sums[i].sums, 0,
                   2 * run->energy_sums[i].value_count * sizeof(double));
    }
    run->has_current_results = false;
}

/* Passes an inactive batch off as the first active one. Scoring changes no history. */
static mote_status advance_preview(runner *worker)
{
    mote_transport *run = worker->run;
    const int inactive = run->model.run.inactive;
    const int done = run->record->batches_done;
    run->model.run.inactive = done;
    mote_status status = run_step(run, &worker->failure);
    if (status == MOTE_OK && run->record->batches_done > done) {
        mote_snapshot_release(worker->preview);
        worker->preview = NULL;
        worker->wants_preview = false;
        status = snapshot_results(run, &worker->preview, &worker->failure);
        forget_scores(run);
    }
    run->model.run.inactive = inactive;
    return status;
}

/* Returns whether there is more to do. */
static bool advance(runner *worker)
{
    const mote_transport_progress before = mote_transport_get_progress(worker->run);
    if (!worker->is_mid_batch)
        worker->is_previewing = worker->wants_preview && before.batches_done < before.inactive;
    worker->status = worker->is_previewing ? advance_preview(worker)
                                           : mote_transport_advance(worker->run, &worker->failure);
    const mote_transport_progress after = mote_transport_get_progress(worker->run);
    worker->is_mid_batch =
        after.batches_done == before.batches_done && after.trials_left == before.trials_left;
    if (!worker->is_mid_batch || worker->status != MOTE_OK)
        worker->has_news = true;
    return worker->status == MOTE_OK && !after.is_finished;
}

static void *work(void *context)
{
    runner *worker = context;
    host_mode host = plain_mode_enter();
    while (!worker->must_stop && advance(worker))
        continue;
    plain_mode_leave(&host);
    return NULL;
}

void runner_start(runner *worker, mote_transport *run)
{
    worker->run = run;
    worker->must_stop = false;
    worker->wants_preview = true;
    worker->has_thread = pthread_create(&worker->thread, NULL, work, worker) == 0;
    if (worker->has_thread) {
        (void)pthread_setname_np(worker->thread, "mote-run");
        return;
    }
    worker->status = MOTE_FAIL(&worker->failure, MOTE_NO_MEMORY, "cannot start the run's thread");
    worker->has_news = true;
}

void runner_stop(runner *worker)
{
    if (!worker->has_thread)
        return;
    worker->must_stop = true;
    pthread_join(worker->thread, NULL);
    worker->has_thread = false;
}

void runner_reset(runner *worker)
{
    runner_stop(worker);
    mote_snapshot_release(worker->preview);
    *worker = (runner){0};
}
