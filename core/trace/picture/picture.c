/* A moment of a trace as a dataset. */
#include "core/base/plain_mode.h"
#include "core/trace/picture/draw.h"

#include <math.h>

typedef struct picture {
    layout page;
    scene shapes;
    canvas target;
    mote_array colours;
    mote_dataset dataset;
} picture;

static bool has_landed(const mote_trace_step *step, double progress)
{
    if (step->flow_count == 0)
        return true;
    return progress >= TRAVEL_TIME + (step->flows[step->flow_count - 1].is_write ? 0.5 : 0);
}

void draw_moment(const mote_trace *trace, const layout *page, double time, scene *shapes)
{
    int index = mote_trace_step_at(trace, time);
    const mote_trace_step *step = &trace->steps[index];
    const machine_layout *machine = &page->machines[step->phase == MOTE_PHASE_EXECUTION];
    moment now = {
        .scene = shapes,
        .program = &trace->program,
        .page = page,
        .machine = machine,
        .step = step,
        .progress = fmin(1, fmax(0, (time - step->start) / step->duration)),
        .numbers = {FACE_CODE, machine->size},
        .labels = {FACE_PROSE, machine->size - machine->size / 12},
        .small = {FACE_PROSE, at_least(at_most(machine->size, 9), machine->size * 3 / 4)}};
    now.has_landed = has_landed(step, now.progress);
    mote_trace_state_after(trace, index + now.has_landed, &now.state);
    shapes->count = 0;
    add_fill(shapes, page->view, 0, COLOUR_PAGE);
    draw_narration(&now);
    draw_listings(&now);
    if (machine->size == 0)
        return;
    draw_host(&now);
    if (object_state(&now, MOTE_OBJECT_DEVICE) == MOTE_TRACE_BLANK)
        return;
    draw_device(&now);
    draw_units(&now);
    draw_flows(&now);
    draw_legend(&now);
}

static mote_status prepare_picture(mote_trace *trace, mote_error *error)
{
    int width = trace->view_size[0], height = trace->view_size[1];
    picture *made = NULL;
    if (!trace->painter)
        MOTE_TRY(painter_open(&trace->painter, error));
    ARENA_NEW(&trace->memory, made, 1, error);
    made->target = (canvas){width, height, NULL};
    ARENA_NEW(&trace->memory, made->target.pixels, (size_t)3 * width * height, error);
    made->shapes.painter = trace->painter;
    plan_layout(trace->painter, &trace->program, width, height, &made->page);
    made->colours = (mote_array){"picture", "", MOTE_UINT8, MOTE_ON_POINTS, 3, made->target.pixels};
    made->dataset = (mote_dataset){.name = "picture",
                                   .kind = MOTE_REGULAR_GRID,
                                   .points = {width, height, 1},
                                   .spacing = {1, 1, 1},
                                   .array_count = 1,
                                   .arrays = &made->colours};
    trace->picture = made;
    return MOTE_OK;
}

static mote_status paint_moment(mote_trace *trace, double time, mote_error *error)
{
    if (!trace->picture)
        MOTE_TRY(prepare_picture(trace, error));
    draw_moment(trace, &trace->picture->page, time, &trace->picture->shapes);
    return paint_scene(trace->painter, &trace->picture->shapes, &trace->picture->target, error);
}

mote_status mote_trace_picture(mote_trace *trace, double time, const mote_dataset **dataset,
                               mote_error *error)
{
    host_mode host = plain_mode_enter();
    mote_status status = paint_moment(trace, time, error);
    plain_mode_leave(&host);
    *dataset = status == MOTE_OK ? &trace->picture->dataset : NULL;
    return status;
}
