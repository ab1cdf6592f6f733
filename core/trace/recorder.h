/* Collects one step at a time, and keeps the state that the steps so far have left. After a
 * failure it records nothing more, so its callers need only look at `status` in the end. */
#ifndef MOTE_TRACE_RECORDER_H
#define MOTE_TRACE_RECORDER_H

#include "core/trace/trace.h"

enum {
    MAX_STEP_LANES = MOTE_TRACE_MAX_UNITS * MOTE_TRACE_MAX_LANES,
    MAX_STEP_CHANGES = MOTE_TRACE_ARRAY_COUNT * MOTE_TRACE_MAX_ITEMS,
    MAX_STEP_FLOWS = 4 * MOTE_TRACE_MAX_ITEMS,
    NARRATION_SIZE = 400
};

typedef struct recorder {
    mote_trace *trace;
    mote_status status;
    mote_error *error;
    mote_trace_state state;
    int capacity;
    /* The step in the making. Its phase, chapter and tags carry over to the next. */
    mote_trace_step step;
    mote_trace_cell changes[MAX_STEP_CHANGES];
    mote_trace_flow flows[MAX_STEP_FLOWS];
    mote_trace_lane lanes[MAX_STEP_LANES];
    char narration[NARRATION_SIZE];
} recorder;

void recorder_start(recorder *record, mote_trace *trace, mote_error *error);

void record_chapter(recorder *record);

/* Takes effect when the step ends. */
void record_change(recorder *record, int array, int index, int value);

/* Fails for a cell that does not exist or was never written. `lane` is -1 for the bus. */
int record_read(recorder *record, int array, int index, int lane);
void record_write(recorder *record, int array, int index, int value, int lane);

/* Adds to the narration. */
void narrate(recorder *record, const char *format, ...) __attribute__((format(printf, 2, 3)));

void record_step(recorder *record, mote_trace_cost cost);

/* Record the steps of the host program, and of the launch within it. */
mote_status simulate_host(recorder *record);
void simulate_launch(recorder *record);

#endif
