/* What the parts of the kernel explorer share. */
#ifndef MOTE_TRACE_TRACE_H
#define MOTE_TRACE_TRACE_H

#include "core/base/arena.h"
#include "core/trace/kernel.h"

enum { CHECKPOINT_INTERVAL = 32 };

struct mote_trace {
    arena memory;
    const trace_kernel *kernel;
    mote_trace_program program;
    double speed;
    int view_size[2];
    mote_trace_step *steps;
    mote_trace_state *checkpoints; /* after 0, 32, 64... steps */
    double *stops;
    size_t stop_count;
    mote_dataset table;
    struct painter *painter; /* these two are made for the first picture */
    struct picture *picture;
};

/* Checks the settings, and fills in everything of the program but its listing and its steps. */
mote_status plan_trace(mote_trace *trace, const mote_trace_settings *settings, mote_error *error);

/* The work-item with that number in that group. */
int item_of(const mote_trace_program *program, int group, int local_id);

static inline int cell_count(const mote_trace_buffer *buffer)
{
    return buffer->size[0] * buffer->size[1];
}

static inline const char *plural(int count)
{
    return count == 1 ? "" : "s";
}

void apply_changes(const mote_trace_step *step, mote_trace_state *state);

#endif
