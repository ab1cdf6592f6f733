/* ranks_probe MODEL RANKS PARTICLES BATCHES, for ranks.py. Runs a model with threads as the ranks,
 * and prints as JSON what the middle one did in an average active batch: where its time went, and
 * what it asked of the other ranks. The linker sends two of the core's calls through here. */
#include "core/base/clock.h"
#include "core/device/device.h"
#include "mote/ranks.h"
#include "mote/transport.h"

#include <stdio.h>
#include <stdlib.h>

enum { INACTIVE = 10 };

typedef struct {
    double calls, bytes;
} traffic;

static _Thread_local struct {
    double kernel_seconds, pool_seconds;
    traffic gathers, broadcasts, sums, sends;
} used;

static _Thread_local const mote_ranks *inner;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
__typeof__(thread_pool_run) __real_thread_pool_run, __wrap_thread_pool_run;
__typeof__(device_launch) __real_device_launch, __wrap_device_launch;

void __wrap_thread_pool_run(thread_pool *pool, int tasks, pool_work *work, void *context)
{
    double start = clock_seconds();
    __real_thread_pool_run(pool, tasks, work, context);
    used.pool_seconds += clock_seconds() - start;
}

mote_status __wrap_device_launch(device *target, device_program *program,
                                 const kernel_launch *launch, mote_error *error)
{
    double before = used.pool_seconds;
    mote_status status = __real_device_launch(target, program, launch, error);
    used.kernel_seconds += used.pool_seconds - before;
    return status;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)

static void note(traffic *kind, size_t bytes)
{
    kind->calls++;
    kind->bytes += (double)bytes;
}

static void gather(void *context, const void *own, void *all, size_t bytes)
{
    note(&used.gathers, bytes);
    inner->gather(context, own, all, bytes);
}

static void broadcast(void *context, int root, void *data, size_t bytes)
{
    note(&used.broadcasts, bytes);
    inner->broadcast(context, root, data, bytes);
}

static void sum(void *context, uint64_t *values, size_t count)
{
    note(&used.sums, count * sizeof *values);
    inner->sum(context, values, count);
}

static void exchange(void *context, const mote_message *sends, int send_count,
                     const mote_message *receives, int receive_count)
{
    for (int i = 0; i < send_count; i++)
        note(&used.sends, sends[i].bytes);
    inner->exchange(context, sends, send_count, receives, receive_count);
}

static void print_traffic(const char *name, traffic kind, double batches)
{
    printf(", \"%s\": [%g, %g]", name, kind.calls / batches, kind.bytes / batches);
}

static void print_batch(double seconds, double batches)
{
    printf("{\"kernels\": %g, \"threaded\": %g, \"serial\": %g", used.kernel_seconds / batches,
           (used.pool_seconds - used.kernel_seconds) / batches,
           (seconds - used.pool_seconds) / batches);
    print_traffic("gathers", used.gathers, batches);
    print_traffic("broadcasts", used.broadcasts, batches);
    print_traffic("sums", used.sums, batches);
    print_traffic("sends", used.sends, batches);
    puts("}");
}

static mote_status run_until(mote_transport *run, int batches, mote_error *error)
{
    while (mote_transport_get_progress(run).batches_done < batches)
        MOTE_TRY(mote_transport_advance(run, error));
    return MOTE_OK;
}

/* The first active batch touches the tallies' pages, so it is left out. */
static mote_status measure(mote_transport *run, int batches, mote_error *error)
{
    MOTE_TRY(run_until(run, INACTIVE + 1, error));
    used = (__typeof__(used)){0};
    double start = clock_seconds();
    MOTE_TRY(run_until(run, INACTIVE + 1 + batches, error));
    if (inner->rank == (inner->count - 1) / 2)
        print_batch(clock_seconds() - start, batches);
    return MOTE_OK;
}

static mote_status work(const mote_ranks *ranks, void *context, mote_error *error)
{
    char **arguments = context;
    inner = ranks;
    mote_ranks counting = *ranks;
    counting.gather = gather;
    counting.broadcast = broadcast;
    counting.sum = sum;
    counting.exchange = exchange;
    int batches = (int)strtol(arguments[4], NULL, 10);
    mote_transport_settings settings = mote_transport_default_settings();
    settings.particles = strtol(arguments[3], NULL, 10);
    settings.inactive = INACTIVE;
    settings.batches = INACTIVE + 1 + batches;
    mote_device_settings where = {.device = "cpu", .threads = 1, .ranks = &counting};
    mote_transport *run = NULL;
    MOTE_TRY(mote_transport_open(arguments[1], &settings, &where, &run, error));
    mote_status status = measure(run, batches, error);
    mote_transport_close(run);
    return status;
}

int main(int count, char **arguments)
{
    mote_error error = {"usage: ranks_probe MODEL RANKS PARTICLES BATCHES"};
    if (count == 5 && mote_ranks_run_threads((int)strtol(arguments[2], NULL, 10), work, arguments,
                                             &error) == MOTE_OK)
        return EXIT_SUCCESS;
    (void)fprintf(stderr, "%s\n", error.message);
    return EXIT_FAILURE;
}
