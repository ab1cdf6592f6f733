#include "core/trace/recorder.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double seconds_per_beat = 0.65;
static const double beats[] = {
    [MOTE_COST_HOST] = 0.6,  [MOTE_COST_PRIVATE] = 0.7, [MOTE_COST_CONTROL] = 0.9,
    [MOTE_COST_LOCAL] = 1.0, [MOTE_COST_GLOBAL] = 1.9,  [MOTE_COST_BUS] = 2.4};

static void clear_step(recorder *record)
{
    const mote_trace_program *program = &record->trace->program;
    record->step.change_count = record->step.flow_count = 0;
    record->narration[0] = '\0';
    for (int lane = 0; lane < program->units * program->lanes; lane++)
        record->lanes[lane] = (mote_trace_lane){.unit = (int8_t)(lane / program->lanes),
                                                .element = (int8_t)(lane % program->lanes),
                                                .item = -1,
                                                .activity = MOTE_LANE_IDLE};
}

void recorder_start(recorder *record, mote_trace *trace, mote_error *error)
{
    *record = (recorder){.trace = trace, .error = error, .step = {.round = -1, .wave = -1}};
    for (int array = 0; array < MOTE_TRACE_ARRAY_COUNT; array++)
        for (int index = 0; index < MOTE_TRACE_MAX_ITEMS; index++)
            record->state.cells[array][index] = MOTE_TRACE_BLANK;
    clear_step(record);
}

void record_chapter(recorder *record)
{
    record->step.chapter = record->trace->program.chapter_count++;
}

void record_change(recorder *record, int array, int index, int value)
{
    record->changes[record->step.change_count++] =
        (mote_trace_cell){(int16_t)array, (int16_t)index, (int16_t)value};
}

/* Turns a local cell's index in its group into its index in the state. */
static bool find_cell(recorder *record, int array, int *index, int lane, bool is_read)
{
    const mote_trace_program *program = &record->trace->program;
    bool is_local = array == MOTE_TRACE_LOCAL;
    const mote_trace_buffer *buffer = &program->buffers[array % MOTE_TRACE_MAX_BUFFERS];
    int asked = *index;
    bool exists = asked >= 0 && asked < (is_local ? program->group_size : cell_count(buffer));
    if (is_local)
        *index += lane / program->lanes * program->group_size;
    if (exists && (!is_read || record->state.cells[array][*index] != MOTE_TRACE_BLANK))
        return true;
    if (record->status == MOTE_OK)
        record->status = MOTE_FAIL(
            record->error, MOTE_BAD_INPUT, "%s: step %d %s %s[%d] in %s memory, which %s",
            program->kernel, program->step_count, is_read ? "reads" : "writes",
            is_local ? program->local_array : buffer->name, asked, is_local ? "local" : "global",
            exists ? "was never written" : "is outside the array");
    return false;
}

int record_read(recorder *record, int array, int index, int lane)
{
    if (!find_cell(record, array, &index, lane, true))
        return 0;
    int16_t value = record->state.cells[array][index];
    record->flows[record->step.flow_count++] =
        (mote_trace_flow){{(int16_t)array, (int16_t)index, value}, false, (int16_t)lane};
    return value;
}

void record_write(recorder *record, int array, int index, int value, int lane)
{
    if (!find_cell(record, array, &index, lane, false))
        return;
    record_change(record, array, index, value);
    record->flows[record->step.flow_count++] =
        (mote_trace_flow){record->changes[record->step.change_count - 1], true, (int16_t)lane};
}

void narrate(recorder *record, const char *format, ...)
{
    size_t used = strlen(record->narration);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(record->narration + used, NARRATION_SIZE - used, format, arguments);
    va_end(arguments);
}

/* Moves the step's lists into one block of the trace's memory. */
static mote_status keep_lists(recorder *record, mote_trace_step *step)
{
    const mote_trace_program *program = &record->trace->program;
    size_t flow_bytes = step->flow_count * sizeof *step->flows;
    size_t change_bytes = step->change_count * sizeof *step->changes;
    size_t lane_bytes = (size_t)program->units * program->lanes * sizeof *step->lanes;
    size_t text_bytes = strlen(record->narration) + 1;
    char *block = NULL;
    ARENA_NEW(&record->trace->memory, block, flow_bytes + change_bytes + lane_bytes + text_bytes,
              record->error);
    mote_trace_flow *flows = (mote_trace_flow *)block;
    step->flows = flows;
    for (int half = 0; half < 2; half++)
        for (int i = 0; i < step->flow_count; i++)
            if (record->flows[i].is_write == half)
                *flows++ = record->flows[i];
    step->changes = memcpy(block + flow_bytes, record->changes, change_bytes);
    step->lanes = memcpy(block + flow_bytes + change_bytes, record->lanes, lane_bytes);
    step->narration =
        memcpy(block + flow_bytes + change_bytes + lane_bytes, record->narration, text_bytes);
    return MOTE_OK;
}

/* Leaves room for the checkpoint that follows the last step. */
static mote_status make_room(recorder *record)
{
    mote_trace *trace = record->trace;
    record->capacity = 2 * record->capacity + 2 * CHECKPOINT_INTERVAL;
    mote_trace_step *steps = realloc(trace->steps, record->capacity * sizeof *steps);
    if (steps)
        trace->program.steps = trace->steps = steps;
    mote_trace_state *checkpoints = realloc(
        trace->checkpoints, (record->capacity / CHECKPOINT_INTERVAL + 1) * sizeof *checkpoints);
    if (checkpoints)
        trace->checkpoints = checkpoints;
    return steps && checkpoints ? MOTE_OK
                                : MOTE_FAIL(record->error, MOTE_NO_MEMORY, "out of memory");
}

static mote_status keep_step(recorder *record)
{
    mote_trace *trace = record->trace;
    int done = trace->program.step_count;
    if (done == record->capacity)
        MOTE_TRY(make_room(record));
    if (done == 0)
        trace->checkpoints[0] = record->state;
    trace->steps[done] = record->step;
    MOTE_TRY(keep_lists(record, &trace->steps[done]));
    apply_changes(&trace->steps[done], &record->state);
    trace->program.step_count = ++done;
    if (done % CHECKPOINT_INTERVAL == 0)
        trace->checkpoints[done / CHECKPOINT_INTERVAL] = record->state;
    return MOTE_OK;
}

void record_step(recorder *record, mote_trace_cost cost)
{
    record->step.cost = cost;
    record->step.duration = beats[cost] * seconds_per_beat / record->trace->speed;
    if (record->status == MOTE_OK)
        record->status = keep_step(record);
    record->step.start += record->step.duration;
    clear_step(record);
}
