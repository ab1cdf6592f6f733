#include "tests/trace/shim.h"

#include "core/trace/picture/draw.h"

#include <stdlib.h>

enum { BUFFER_OUT };

static void read_output(const work_item *self)
{
    load_global(self, BUFFER_OUT, self->global_id[0] + 3);
}

static void read_own_cell(const work_item *self)
{
    load_local(self, self->local_id);
}

static void read_mirrored_cell(const work_item *self)
{
    load_local(self, self->group_size - 1 - self->local_id);
}

static void write_own_cell(const work_item *self)
{
    store_local(self, self->local_id, 1);
}

static void write_in_first_group(const work_item *self)
{
    if (self->group == 0)
        write_own_cell(self);
}

static void write_next_output(const work_item *self)
{
    store_global(self, BUFFER_OUT, self->global_id[0] + 1, 1);
}

mote_status trace_faulty_kernel(kernel_fault fault, mote_error *error)
{
    static void (*const pairs[][2])(const work_item *) = {
        [READS_UNWRITTEN_GLOBAL] = {write_own_cell, read_output},
        [READS_UNWRITTEN_LOCAL] = {read_mirrored_cell, write_own_cell},
        [READS_LOCAL_WITHOUT_BARRIER] = {write_own_cell, read_mirrored_cell},
        [READS_LOCAL_OF_EARLIER_GROUP] = {write_in_first_group, read_own_cell},
        [WRITES_PAST_THE_END] = {write_own_cell, write_next_output}};
    const statement statements[] = {{STATEMENT_RUN, "", MOTE_COST_LOCAL, pairs[fault][0], NULL, ""},
                                    {STATEMENT_RUN, "", MOTE_COST_LOCAL, pairs[fault][1], NULL, ""},
                                    {.kind = STATEMENT_STOP}};
    const trace_kernel kernel = {.name = "faulty",
                                 .task = "",
                                 .result = "",
                                 .dimensions = 1,
                                 .global = {16, 1},
                                 .local = {8, 1},
                                 .buffers = {{"out", NULL, false}},
                                 .local_array = "shared",
                                 .statements = statements};
    mote_trace_settings settings = mote_trace_default_settings();
    settings.units = 1;
    settings.lanes = 4;
    mote_trace *trace = NULL;
    mote_status status = trace_create(&kernel, &settings, &trace, error);
    mote_trace_destroy(trace);
    return status;
}

struct sketch {
    const mote_trace *trace;
    layout page;
    scene shapes;
    mark marks[MAX_SHAPES];
    bool is_executing;
};

sketch *sketch_open(void)
{
    sketch *self = calloc(1, sizeof *self);
    if (!self || painter_open(&self->shapes.painter, NULL) != MOTE_OK)
        abort();
    return self;
}

void sketch_close(sketch *self)
{
    painter_close(self->shapes.painter);
    free(self);
}

void sketch_plan(sketch *self, const mote_trace *trace, int width, int height)
{
    self->trace = trace;
    plan_layout(self->shapes.painter, &trace->program, width, height, &self->page);
}

static place place_of(box area)
{
    return (place){area.x, area.y, area.width, area.height};
}

int sketch_draw(sketch *self, double time, const mark **marks)
{
    draw_moment(self->trace, &self->page, time, &self->shapes);
    self->is_executing =
        self->trace->steps[mote_trace_step_at(self->trace, time)].phase == MOTE_PHASE_EXECUTION;
    int count = 0;
    for (int i = 0; i < self->shapes.count; i++) {
        const shape *each = &self->shapes.shapes[i];
        mark found = {MARK_TEXT, place_of(each->box), each->text};
        if (each->kind == SHAPE_TEXT)
            found.kind = each->layer == LAYER_MARKERS ? MARK_MARKER : MARK_TEXT;
        else if (each->kind == SHAPE_OUTLINE && each->colour == COLOUR_READ)
            found.kind = MARK_READ;
        else if (each->kind == SHAPE_OUTLINE && each->colour == COLOUR_WRITE)
            found.kind = MARK_WRITE;
        else if (each->kind == SHAPE_FILL && each->colour == COLOUR_CURRENT)
            found.kind = MARK_LINE;
        else
            continue;
        self->marks[count++] = found;
    }
    *marks = self->marks;
    return self->shapes.count < MAX_SHAPES ? count : -1;
}

place sketch_cell(const sketch *self, int array, int index)
{
    const moment now = {.program = &self->trace->program,
                        .machine = &self->page.machines[self->is_executing]};
    return place_of(memory_cell(&now, array, index));
}
