/* A two-dimensional NDRange over an image. */
#include "core/trace/kernel.h"

#include <stdlib.h>

static const mote_trace_line listing[] = {{"kernel", "kernel void invert("},
                                          {"in", "    global const int *in,"},
                                          {"out", "    global int *out)"},
                                          {"begin", "{"},
                                          {"id", "  int x = get_global_id(0);"},
                                          {"id", "  int y = get_global_id(1);"},
                                          {"index", "  int i = y * get_global_size(0) + x;"},
                                          {"invert", "  out[i] = 255 - in[i];"},
                                          {"end", "}"},
                                          {NULL, NULL}};

enum { BUFFER_IN, BUFFER_OUT };
enum { PRIVATE_X, PRIVATE_Y, PRIVATE_I };

/* A bright diamond, a little uneven so that neighbours can be told apart. */
static int input_image(int x, int y, const int size[2])
{
    int from_centre = abs(2 * x + 1 - size[0]) + abs(2 * y + 1 - size[1]);
    return 250 - 16 * from_centre - x - 2 * y;
}

static void find_pixel(const work_item *self)
{
    store_private(self, PRIVATE_X, self->global_id[0]);
    store_private(self, PRIVATE_Y, self->global_id[1]);
}

static void find_index(const work_item *self)
{
    int x = load_private(self, PRIVATE_X);
    int y = load_private(self, PRIVATE_Y);
    store_private(self, PRIVATE_I, y * self->width + x);
    note_lane(self, "%d*%d+%d", y, self->width, x);
}

static void invert(const work_item *self)
{
    int i = load_private(self, PRIVATE_I);
    int grey = load_global(self, BUFFER_IN, i);
    store_global(self, BUFFER_OUT, i, 255 - grey);
    note_lane(self, "255-%d", grey);
}

static const statement statements[] = {
    {STATEMENT_RUN, "id", MOTE_COST_PRIVATE, find_pixel, NULL,
     "In two dimensions a work-item has two global ids: the column x and the row y of its pixel."},
    {STATEMENT_RUN, "index", MOTE_COST_PRIVATE, find_index, NULL,
     "A buffer is one run of cells, row after row, so each work-item turns x and y into an index."},
    {STATEMENT_RUN, "invert", MOTE_COST_GLOBAL, invert, NULL,
     "Each work-item reads its pixel from global memory, and writes the negative to the same place "
     "in out[]."},
    {.kind = STATEMENT_STOP}};

const trace_kernel invert_kernel = {.name = "invert",
                                    .task = "a grey image, in[], that is to be turned negative",
                                    .result = "the negative",
                                    .dimensions = 2,
                                    .global = {8, 4},
                                    .local = {4, 2},
                                    .buffers = {{"in", input_image, false}, {"out", NULL, false}},
                                    .privates = {"x", "y", "i"},
                                    .listing = listing,
                                    .statements = statements};
