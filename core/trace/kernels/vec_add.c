/* One work-item for each element, and nothing shared. */
#include "core/trace/kernel.h"

static const mote_trace_line listing[] = {{"kernel", "kernel void vec_add("},
                                          {"a", "    global const int *a,"},
                                          {"b", "    global const int *b,"},
                                          {"c", "    global int *c)"},
                                          {"begin", "{"},
                                          {"id", "  int i = get_global_id(0);"},
                                          {"load", "  int sum = a[i] + b[i];"},
                                          {"store", "  c[i] = sum;"},
                                          {"end", "}"},
                                          {NULL, NULL}};

enum { BUFFER_A, BUFFER_B, BUFFER_C };
enum { PRIVATE_I, PRIVATE_SUM };

static int input_a(int x, int y, const int size[2])
{
    return x + y * size[0];
}

static int input_b(int x, int y, const int size[2])
{
    return 10 * (1 + input_a(x, y, size) % 3);
}

static void find_element(const work_item *self)
{
    store_private(self, PRIVATE_I, self->global_id[0]);
}

static void add(const work_item *self)
{
    int i = load_private(self, PRIVATE_I);
    int a = load_global(self, BUFFER_A, i);
    int b = load_global(self, BUFFER_B, i);
    store_private(self, PRIVATE_SUM, a + b);
    note_lane(self, "%d+%d", a, b);
}

static void store_sum(const work_item *self)
{
    int i = load_private(self, PRIVATE_I);
    store_global(self, BUFFER_C, i, load_private(self, PRIVATE_SUM));
    note_lane(self, "to c[%d]", i);
}

static const statement statements[] = {
    {STATEMENT_RUN, "id", MOTE_COST_PRIVATE, find_element, NULL,
     "Every lane runs the same code, so each work-item asks for its global id to learn which "
     "element is its own."},
    {STATEMENT_RUN, "load", MOTE_COST_GLOBAL, add, NULL,
     "Each work-item reads a[i] and b[i] from global memory, and keeps their sum in a private "
     "variable."},
    {STATEMENT_RUN, "store", MOTE_COST_GLOBAL, store_sum, NULL,
     "Each work-item writes its sum to c[i]; no two share a cell, so their order does not matter."},
    {.kind = STATEMENT_STOP}};

const trace_kernel vec_add_kernel = {
    .name = "vec_add",
    .task = "two arrays, a[] and b[], that are to be added element by element",
    .result = "the sums",
    .dimensions = 1,
    .global = {16, 1},
    .local = {4, 1},
    .buffers = {{"a", input_a, false}, {"b", input_b, false}, {"c", NULL, false}},
    .privates = {"i", "sum"},
    .listing = listing,
    .statements = statements};
