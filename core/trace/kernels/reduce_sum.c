/* A work-group that cooperates through local memory and barriers. */
#include "core/trace/kernel.h"

static const mote_trace_line listing[] = {{"kernel", "kernel void reduce_sum("},
                                          {"in", "    global const int *in,"},
                                          {"sums", "    global int *sums,"},
                                          {"part", "    local int *part)"},
                                          {"begin", "{"},
                                          {"id", "  int i = get_local_id(0);"},
                                          {"id", "  int gap = get_local_size(0) / 2;"},
                                          {"load", "  part[i] = in[get_global_id(0)];"},
                                          {"loaded", "  barrier(CLK_LOCAL_MEM_FENCE);"},
                                          {"loop", "  while (gap > 0) {"},
                                          {"lower", "    if (i < gap)"},
                                          {"add", "      part[i] += part[i + gap];"},
                                          {"added", "    barrier(CLK_LOCAL_MEM_FENCE);"},
                                          {"halve", "    gap /= 2;"},
                                          {"", "  }"},
                                          {"first", "  if (i == 0)"},
                                          {"store", "    sums[get_group_id(0)] = part[0];"},
                                          {"end", "}"},
                                          {NULL, NULL}};

enum { BUFFER_IN, BUFFER_SUMS };
enum { PRIVATE_I, PRIVATE_GAP };

static int input_digits(int x, int y, const int size[2])
{
    int index = x + y * size[0];
    return 1 + (4 * index + index / 9 + 2) % 9;
}

static void find_place(const work_item *self)
{
    store_private(self, PRIVATE_I, self->local_id);
    store_private(self, PRIVATE_GAP, self->group_size / 2);
}

static void copy_to_local(const work_item *self)
{
    int value = load_global(self, BUFFER_IN, self->global_id[0]);
    store_local(self, load_private(self, PRIVATE_I), value);
    note_lane(self, "copies %d", value);
}

static bool has_gap(const work_item *self)
{
    return load_private(self, PRIVATE_GAP) > 0;
}

static bool is_in_lower_half(const work_item *self)
{
    return load_private(self, PRIVATE_I) < load_private(self, PRIVATE_GAP);
}

static void add_partner(const work_item *self)
{
    int i = load_private(self, PRIVATE_I);
    int own = load_local(self, i);
    int partner = load_local(self, i + load_private(self, PRIVATE_GAP));
    store_local(self, i, own + partner);
    note_lane(self, "%d+%d", own, partner);
}

static void halve_gap(const work_item *self)
{
    store_private(self, PRIVATE_GAP, load_private(self, PRIVATE_GAP) / 2);
}

static bool is_first(const work_item *self)
{
    return load_private(self, PRIVATE_I) == 0;
}

static void store_sum(const work_item *self)
{
    int sum = load_local(self, 0);
    store_global(self, BUFFER_SUMS, self->group, sum);
    note_lane(self, "writes %d", sum);
}

static const statement statements[] = {
    {STATEMENT_RUN, "id", MOTE_COST_PRIVATE, find_place, NULL,
     "Each work-item finds its place i within its own group, and starts the gap at half the "
     "group's size."},
    {STATEMENT_RUN, "load", MOTE_COST_GLOBAL, copy_to_local, NULL,
     "Each work-item copies one number from slow global memory to the fast local memory that its "
     "group shares."},
    {STATEMENT_BARRIER, "loaded", MOTE_COST_CONTROL, NULL, NULL,
     "all of part[] is filled, so a work-item may read what another wrote"},
    {STATEMENT_WHILE, "loop", MOTE_COST_CONTROL, NULL, has_gap,
     "The loop goes on while there are partial sums to combine."},
    {STATEMENT_IF, "lower", MOTE_COST_CONTROL, NULL, is_in_lower_half,
     "Only work-items with i below the gap have a pair to add."},
    {STATEMENT_RUN, "add", MOTE_COST_LOCAL, add_partner, NULL,
     "Each active work-item adds the cell that lies one gap further on to its own."},
    {.kind = STATEMENT_END_IF},
    {STATEMENT_BARRIER, "added", MOTE_COST_CONTROL, NULL, NULL,
     "this level's partial sums are complete and safe to read"},
    {STATEMENT_RUN, "halve", MOTE_COST_PRIVATE, halve_gap, NULL,
     "Half as many partial sums are left, so each work-item halves its gap."},
    {.kind = STATEMENT_END_WHILE},
    {STATEMENT_IF, "first", MOTE_COST_CONTROL, NULL, is_first,
     "The group's sum is in part[0], and one work-item is enough to report it."},
    {STATEMENT_RUN, "store", MOTE_COST_GLOBAL, store_sum, NULL,
     "The first work-item saves the sum in global memory, because local memory ends with the "
     "group."},
    {.kind = STATEMENT_END_IF},
    {.kind = STATEMENT_STOP}};

const trace_kernel reduce_sum_kernel = {
    .name = "reduce_sum",
    .task = "an array, in[], whose numbers are to be summed",
    .result = "one sum for each work-group, which the host can finish adding",
    .dimensions = 1,
    .global = {16, 1},
    .local = {8, 1},
    .buffers = {{"in", input_digits, false}, {"sums", NULL, true}},
    .local_array = "part",
    .privates = {"i", "gap"},
    .listing = listing,
    .statements = statements};
