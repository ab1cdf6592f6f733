/* A kernel as the explorer knows it: its OpenCL C, and the same statements in a form that the
 * simulated device can run one at a time. */
#ifndef MOTE_TRACE_KERNEL_H
#define MOTE_TRACE_KERNEL_H

#include "mote/trace.h"

/* One work-item, on its lane, during one statement. */
typedef struct work_item {
    int global_id[2], local_id, group, width, group_size;
    struct recorder *recorder;
    int item, lane;
    char *note;
} work_item;

int load_global(const work_item *self, int buffer, int index);
int load_local(const work_item *self, int index);
int load_private(const work_item *self, int variable);

/* Stores take effect once every lane has run the statement. */
void store_global(const work_item *self, int buffer, int index, int value);
void store_local(const work_item *self, int index, int value);
void store_private(const work_item *self, int variable, int value);

/* A few characters beside the lane. */
void note_lane(const work_item *self, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

typedef enum statement_kind {
    STATEMENT_STOP,
    STATEMENT_RUN,
    STATEMENT_IF,
    STATEMENT_ELSE,
    STATEMENT_END_IF,
    STATEMENT_WHILE,
    STATEMENT_END_WHILE,
    STATEMENT_BARRIER
} statement_kind;

typedef struct statement {
    statement_kind kind;
    const char *tag; /* of its line in the listing */
    mote_trace_cost cost;
    void (*run)(const work_item *self);
    bool (*test)(const work_item *self); /* of an IF or a WHILE */
    const char *narration;
} statement;

typedef struct kernel_buffer {
    const char *name;
    int (*input)(int x, int y, const int size[2]); /* NULL for the output */
    bool is_per_group;                             /* rather than a cell for each work-item */
} kernel_buffer;

typedef struct trace_kernel {
    const char *name;
    const char *task, *result; /* for the first step's narration, and the read-back's */
    int dimensions, global[2], local[2];
    kernel_buffer buffers[MOTE_TRACE_MAX_BUFFERS];
    const char *local_array;
    const char *privates[MOTE_TRACE_MAX_PRIVATES];
    const mote_trace_line *listing; /* an argument's line is tagged with its name */
    const statement *statements;
} trace_kernel;

extern const trace_kernel vec_add_kernel, invert_kernel, reduce_sum_kernel, walk_kernel;

/* As mote_trace_create, with a kernel in place of the one that the settings name. */
mote_status trace_create(const trace_kernel *kernel, const mote_trace_settings *settings,
                         mote_trace **trace, mote_error *error);

#endif
