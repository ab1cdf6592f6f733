/* A trace's life, and finding one's way in it. */
#include "core/base/plain_mode.h"
#include "core/trace/picture/painter.h"
#include "core/trace/recorder.h"

#include <math.h>
#include <stdlib.h>

static const double frames_per_second = 20;

/* Times pass through files and ParaView's panels, which round them. No frame is this short. */
static const double time_tolerance = 2e-4;

const char *mote_trace_phase_name(mote_trace_phase phase)
{
    static const char *const names[] = {
        "host data", "platform", "device",    "context", "queue",     "buffers",   "upload",
        "program",   "kernel",   "arguments", "NDRange", "execution", "read-back", "release"};
    return names[phase];
}

const char *mote_trace_cost_name(mote_trace_cost cost)
{
    static const char *const names[] = {"host", "private", "control", "local", "global", "bus"};
    return names[cost];
}

const char *mote_trace_activity_name(mote_trace_activity activity)
{
    static const char *const names[] = {"idle", "active", "masked", "waiting"};
    return names[activity];
}

static int stops_in_step(const mote_trace *trace, int index, mote_trace_advance advance)
{
    const mote_trace_step *step = &trace->steps[index];
    if (advance == MOTE_TRACE_BY_FRAME)
        return (int)ceil(step->duration * frames_per_second);
    return advance == MOTE_TRACE_BY_STEP || index == 0 || step->chapter != step[-1].chapter;
}

/* Every stop by chapter is a stop by step, and that a frame, so a viewer can change over. */
static mote_status list_stops(mote_trace *trace, mote_trace_advance advance, mote_error *error)
{
    size_t count = 0;
    for (int i = 0; i < trace->program.step_count; i++)
        count += stops_in_step(trace, i, advance);
    ARENA_NEW(&trace->memory, trace->stops, count, error);
    for (int i = 0; i < trace->program.step_count; i++) {
        const mote_trace_step *step = &trace->steps[i];
        int stops = stops_in_step(trace, i, advance);
        for (int stop = 1; stop <= stops; stop++)
            trace->stops[trace->stop_count++] =
                step->start + step->duration * ((double)stop / stops);
    }
    return MOTE_OK;
}

static mote_status build(mote_trace *trace, const mote_trace_settings *settings, mote_error *error)
{
    MOTE_TRY(plan_trace(trace, settings, error));
    recorder record;
    recorder_start(&record, trace, error);
    MOTE_TRY(simulate_host(&record));
    return list_stops(trace, settings->advance, error);
}

mote_status trace_create(const trace_kernel *kernel, const mote_trace_settings *settings,
                         mote_trace **trace, mote_error *error)
{
    *trace = calloc(1, sizeof **trace);
    if (!*trace)
        return MOTE_FAIL(error, MOTE_NO_MEMORY, "out of memory");
    (*trace)->kernel = kernel;
    host_mode host = plain_mode_enter();
    mote_status status = build(*trace, settings, error);
    plain_mode_leave(&host);
    if (status != MOTE_OK) {
        mote_trace_destroy(*trace);
        *trace = NULL;
    }
    return status;
}

mote_status mote_trace_create(const mote_trace_settings *settings, mote_trace **trace,
                              mote_error *error)
{
    static const trace_kernel *const kernels[] = {[MOTE_TRACE_VEC_ADD] = &vec_add_kernel,
                                                  [MOTE_TRACE_INVERT] = &invert_kernel,
                                                  [MOTE_TRACE_REDUCE_SUM] = &reduce_sum_kernel,
                                                  [MOTE_TRACE_TRANSPORT] = &walk_kernel};
    *trace = NULL;
    if (settings->kernel < 0 || settings->kernel > MOTE_TRACE_TRANSPORT)
        return MOTE_FAIL(error, MOTE_BAD_SETTING, "there is no kernel %d", settings->kernel);
    return trace_create(kernels[settings->kernel], settings, trace, error);
}

void mote_trace_destroy(mote_trace *trace)
{
    if (!trace)
        return;
    painter_close(trace->painter);
    free(trace->steps);
    free(trace->checkpoints);
    arena_free(&trace->memory);
    free(trace);
}

const mote_trace_program *mote_trace_program_of(const mote_trace *trace)
{
    return &trace->program;
}

void apply_changes(const mote_trace_step *step, mote_trace_state *state)
{
    for (int i = 0; i < step->change_count; i++)
        state->cells[step->changes[i].array][step->changes[i].index] = step->changes[i].value;
}

void mote_trace_state_after(const mote_trace *trace, int done, mote_trace_state *state)
{
    *state = trace->checkpoints[done / CHECKPOINT_INTERVAL];
    for (int i = done - done % CHECKPOINT_INTERVAL; i < done; i++)
        apply_changes(&trace->steps[i], state);
}

int mote_trace_step_at(const mote_trace *trace, double time)
{
    int low = 0, high = trace->program.step_count - 1;
    while (low < high) {
        int middle = (low + high + 1) / 2;
        if (time > trace->steps[middle].start + time_tolerance)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

const double *mote_trace_stops(const mote_trace *trace, size_t *count)
{
    *count = trace->stop_count;
    return trace->stops;
}
