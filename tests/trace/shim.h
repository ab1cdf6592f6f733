/* The explorer's internals, in a form that C++ can include. */
#ifndef MOTE_TESTS_TRACE_SHIM_H
#define MOTE_TESTS_TRACE_SHIM_H

#include "mote/trace.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum kernel_fault {
    READS_UNWRITTEN_GLOBAL,
    READS_UNWRITTEN_LOCAL,
    READS_LOCAL_WITHOUT_BARRIER,
    READS_LOCAL_OF_EARLIER_GROUP,
    WRITES_PAST_THE_END
} kernel_fault;

/* Traces 16 work-items in groups of 8, on one unit of 4 lanes. */
mote_status trace_faulty_kernel(kernel_fault fault, mote_error *error);

typedef struct place {
    int x, y, width, height;
} place;

typedef enum mark_kind { MARK_TEXT, MARK_MARKER, MARK_READ, MARK_WRITE, MARK_LINE } mark_kind;

/* A text, a travelling value, the outline of a read or a write, or a listing's marked line. */
typedef struct mark {
    mark_kind kind;
    place area; /* a text's height is the size of its font */
    const char *text;
} mark;

/* A trace laid out for a view, without the cost of painting it. */
typedef struct sketch sketch;

sketch *sketch_open(void);
void sketch_close(sketch *self);
void sketch_plan(sketch *self, const mote_trace *trace, int width, int height);

/* The marks are valid until the next call. Returns their number, or -1 if shapes were dropped. */
int sketch_draw(sketch *self, double time, const mark **marks);

/* Of host, global or local memory, in the moment last drawn. */
place sketch_cell(const sketch *self, int array, int index);

#ifdef __cplusplus
}
#endif

#endif
