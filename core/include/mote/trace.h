/* The kernel explorer: an OpenCL host program and its kernel, simulated step by step on a generic
 * device. docs/kernel-explorer.md states the model. Times are conceptual, never measured. */
#ifndef MOTE_TRACE_H
#define MOTE_TRACE_H

#include "mote/dataset.h"
#include "mote/settings.h"

enum {
    MOTE_TRACE_MAX_ITEMS = 64, /* work-items, and cells in an array */
    MOTE_TRACE_MAX_SIDE = 8,   /* of a two-dimensional NDRange */
    MOTE_TRACE_MAX_UNITS = 4,
    MOTE_TRACE_MAX_LANES = 8, /* processing elements in a unit */
    MOTE_TRACE_MAX_BUFFERS = 3,
    MOTE_TRACE_MAX_PRIVATES = 4,
    MOTE_TRACE_BLANK = -1 /* what a cell holds until it is written */
};

typedef enum mote_trace_kernel {
    MOTE_TRACE_VEC_ADD,
    MOTE_TRACE_INVERT,
    MOTE_TRACE_REDUCE_SUM,
    MOTE_TRACE_TRANSPORT
} mote_trace_kernel;

typedef enum mote_trace_advance {
    MOTE_TRACE_BY_STEP,
    MOTE_TRACE_BY_FRAME,
    MOTE_TRACE_BY_CHAPTER
} mote_trace_advance;

typedef struct mote_trace_settings {
    int kernel;              /* a mote_trace_kernel */
    mote_list global, local; /* empty for sizes that suit the kernel */
    int64_t units, lanes;
    double speed;
    int advance;         /* a mote_trace_advance */
    mote_list view_size; /* of the picture, in pixels; empty for 1920 by 1080 */
} mote_trace_settings;

MOTE_API mote_trace_settings mote_trace_default_settings(void);

/* Its first entry is the kernel. */
MOTE_API const mote_setting *mote_trace_setting_table(void);

typedef enum mote_trace_phase {
    MOTE_PHASE_HOST_DATA,
    MOTE_PHASE_PLATFORM,
    MOTE_PHASE_DEVICE,
    MOTE_PHASE_CONTEXT,
    MOTE_PHASE_QUEUE,
    MOTE_PHASE_BUFFERS,
    MOTE_PHASE_UPLOAD,
    MOTE_PHASE_PROGRAM,
    MOTE_PHASE_KERNEL,
    MOTE_PHASE_ARGUMENTS,
    MOTE_PHASE_NDRANGE,
    MOTE_PHASE_EXECUTION,
    MOTE_PHASE_READ_BACK,
    MOTE_PHASE_RELEASE,
    MOTE_PHASE_COUNT
} mote_trace_phase;

/* The slowest thing that a step touches. It decides the step's duration. */
typedef enum mote_trace_cost {
    MOTE_COST_HOST,
    MOTE_COST_PRIVATE,
    MOTE_COST_CONTROL,
    MOTE_COST_LOCAL,
    MOTE_COST_GLOBAL,
    MOTE_COST_BUS
} mote_trace_cost;

/* The whole state is these arrays. Work-items, groups and pixels are numbered along x first. */
typedef enum mote_trace_array {
    MOTE_TRACE_HOST,                                               /* + buffer; by cell */
    MOTE_TRACE_GLOBAL = MOTE_TRACE_HOST + MOTE_TRACE_MAX_BUFFERS,  /* + buffer; by cell */
    MOTE_TRACE_LOCAL = MOTE_TRACE_GLOBAL + MOTE_TRACE_MAX_BUFFERS, /* by unit * L + cell */
    MOTE_TRACE_PRIVATE,                                            /* + variable; by work-item */
    MOTE_TRACE_OBJECTS = MOTE_TRACE_PRIVATE + MOTE_TRACE_MAX_PRIVATES, /* by mote_trace_object */
    MOTE_TRACE_GROUPS, /* by work-group: a mote_trace_progress */
    MOTE_TRACE_UNITS,  /* by unit: the work-group on it */
    MOTE_TRACE_ARRAY_COUNT
} mote_trace_array;

/* An object is blank while it does not exist. */
typedef enum mote_trace_object {
    MOTE_OBJECT_PLATFORM,
    MOTE_OBJECT_DEVICE,
    MOTE_OBJECT_CONTEXT,
    MOTE_OBJECT_QUEUE,
    MOTE_OBJECT_PROGRAM, /* 1 once it is built */
    MOTE_OBJECT_KERNEL,  /* the number of arguments that are set */
    MOTE_OBJECT_BUFFER   /* + buffer */
} mote_trace_object;

typedef enum mote_trace_progress {
    MOTE_GROUP_QUEUED,
    MOTE_GROUP_RUNNING,
    MOTE_GROUP_DONE
} mote_trace_progress;

typedef struct mote_trace_state {
    int16_t cells[MOTE_TRACE_ARRAY_COUNT][MOTE_TRACE_MAX_ITEMS];
} mote_trace_state;

/* A cell and a value: one that it is given, or one that is read from it. */
typedef struct mote_trace_cell {
    int16_t array, index, value;
} mote_trace_cell;

/* A value that is read in a step's first half, or written in its second. */
typedef struct mote_trace_flow {
    mote_trace_cell cell;
    bool is_write;
    int16_t lane; /* where it goes to or comes from, in the step's lanes; -1 for the bus */
} mote_trace_flow;

typedef enum mote_trace_activity {
    MOTE_LANE_IDLE, /* it has no work-item */
    MOTE_LANE_ACTIVE,
    MOTE_LANE_MASKED,
    MOTE_LANE_WAITING /* at a barrier */
} mote_trace_activity;

typedef struct mote_trace_lane {
    int8_t unit, element;
    int8_t item;     /* in the NDRange; -1 if idle */
    int8_t activity; /* a mote_trace_activity */
    char note[16];
} mote_trace_lane;

typedef struct mote_trace_step {
    mote_trace_phase phase;
    mote_trace_cost cost;
    int chapter;
    int round, wave; /* -1 where there is none */
    double start, duration;
    const char *narration;
    const char *host_tag, *kernel_tag; /* of the lines to mark; the kernel's may be empty */
    int change_count, flow_count;
    const mote_trace_cell *changes;
    const mote_trace_flow *flows; /* the reads, then the writes */
    const mote_trace_lane *lanes; /* units * lanes of them, unit by unit */
} mote_trace_step;

/* A listing ends with a line that has no text. */
typedef struct mote_trace_line {
    const char *tag, *text;
} mote_trace_line;

typedef struct mote_trace_buffer {
    const char *name;
    int size[2];
    bool is_output;
} mote_trace_buffer;

typedef struct mote_trace_program {
    const char *kernel;
    int dimensions, global[2], local[2], units, lanes;
    int items, group_size, groups, waves, rounds;
    int buffer_count, private_count;
    mote_trace_buffer buffers[MOTE_TRACE_MAX_BUFFERS]; /* the kernel's first arguments */
    const char *local_array;                           /* its last, of L cells; or NULL */
    const char *const *privates;
    const mote_trace_line *host_lines, *kernel_lines;
    int step_count, chapter_count;
    const mote_trace_step *steps;
} mote_trace_program;

MOTE_API const char *mote_trace_phase_name(mote_trace_phase phase);
MOTE_API const char *mote_trace_cost_name(mote_trace_cost cost);
MOTE_API const char *mote_trace_activity_name(mote_trace_activity activity);

/* Whatever a trace returns belongs to it. One thread at a time may use it. */
typedef struct mote_trace mote_trace;

/* Simulates the whole program. Fails with MOTE_BAD_SETTING, and the rule, for sizes that do not
 * divide or that pass the limits. */
MOTE_API mote_status mote_trace_create(const mote_trace_settings *settings, mote_trace **trace,
                                       mote_error *error);
MOTE_API void mote_trace_destroy(mote_trace *trace);

MOTE_API const mote_trace_program *mote_trace_program_of(const mote_trace *trace);

/* The state after the first `done` steps, from 0 to all of them. Replays fewer than 32. */
MOTE_API void mote_trace_state_after(const mote_trace *trace, int done, mote_trace_state *state);

/* The step under way at a time. A step's end belongs to it. */
MOTE_API int mote_trace_step_at(const mote_trace *trace, double time);

/* The times to stop at, as the setting `advance` asks: the end of each step, every frame of a film,
 * or the end of each chapter's first step. */
MOTE_API const double *mote_trace_stops(const mote_trace *trace, size_t *count);

/* A table with a row for each step. */
MOTE_API mote_status mote_trace_table(mote_trace *trace, const mote_dataset **table,
                                      mote_error *error);

/* The picture at any time: a grid with a red, green and blue value at each point. It is valid until
 * the next call. */
MOTE_API mote_status mote_trace_picture(mote_trace *trace, double time,
                                        const mote_dataset **dataset, mote_error *error);

#endif
