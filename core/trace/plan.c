/* The explorer's settings, their rules, and the sizes that follow from them. */
#include "core/trace/trace.h"

#include <math.h>

enum { SMALLEST_VIEW = 1, LARGEST_VIEW = 16384 };

mote_trace_settings mote_trace_default_settings(void)
{
    return (mote_trace_settings){.units = 2, .lanes = 4, .speed = 1};
}

static const char *const kernels[] = {"vec_add", "invert", "reduce_sum", "transport", NULL};
static const char *const advances[] = {"step", "frame", "chapter", NULL};

#define FIELD(type, field) MOTE_SETTING_##type, offsetof(mote_trace_settings, field)

static const mote_setting table[] = {
    {"kernel", FIELD(CHOICE, kernel), 0, 0, kernels, NULL, "The kernel to follow"},
    {"global", FIELD(LIST, global), 1, MOTE_TRACE_MAX_ITEMS, NULL, NULL,
     "Work-items: up to 64, or for invert a width and a height of up to 8 each; by default a size "
     "that suits the kernel"},
    {"local", FIELD(LIST, local), 1, MOTE_TRACE_MAX_ITEMS, NULL, NULL,
     "Work-items in a group: along each dimension, a power of two that divides the global size; by "
     "default one that suits the kernel"},
    {"units", FIELD(INTEGER, units), 1, MOTE_TRACE_MAX_UNITS, NULL, NULL,
     "Compute units, from 1 to 4; 2 by default"},
    {"lanes", FIELD(INTEGER, lanes), 1, MOTE_TRACE_MAX_LANES, NULL, NULL,
     "Processing elements in each unit, from 1 to 8; 4 by default"},
    {"advance", FIELD(CHOICE, advance), 0, 0, advances, NULL,
     "What one time step is: a step of the program (the default), a frame of a film in which "
     "values move, or a chapter"},
    {"speed", FIELD(REAL, speed), 0.1, 100, NULL, NULL,
     "Divides the conceptual durations; 1 by default"},
    {"view-size", FIELD(LIST, view_size), SMALLEST_VIEW, LARGEST_VIEW, NULL, "pixels",
     "Width and height of the picture; 1920,1080 by default"},
    {0}};

const mote_setting *mote_trace_setting_table(void)
{
    return table;
}

static mote_status check_range(const char *name, double value, mote_error *error)
{
    const mote_setting *setting = mote_setting_find(table, name);
    if (!(value >= setting->minimum && value <= setting->maximum))
        return MOTE_FAIL(error, MOTE_BAD_SETTING, "%s must be from %g to %g, not %g", name,
                         setting->minimum, setting->maximum, value);
    return MOTE_OK;
}

/* Leaves `sizes` as they are if the list is empty. */
static mote_status take_sizes(const char *name, const mote_list *list, int count,
                              const char *subject, int sizes[2], mote_error *error)
{
    if (list->count != 0 && list->count != count)
        return MOTE_FAIL(error, MOTE_BAD_SETTING, "%s has %s, so %s must be %s", subject,
                         count == 1 ? "one dimension" : "two dimensions", name,
                         count == 1 ? "one number" : "two numbers: a width and a height");
    for (int axis = 0; axis < list->count; axis++) {
        MOTE_TRY(check_range(name, list->values[axis], error));
        if (list->values[axis] != floor(list->values[axis]))
            return MOTE_FAIL(error, MOTE_BAD_SETTING, "%s must be whole numbers, not %g", name,
                             list->values[axis]);
        sizes[axis] = (int)list->values[axis];
    }
    return MOTE_OK;
}

static mote_status check_axis(const mote_trace_program *program, int axis, mote_error *error)
{
    int global = program->global[axis], local = program->local[axis];
    if (program->dimensions == 2 && global > MOTE_TRACE_MAX_SIDE)
        return MOTE_FAIL(error, MOTE_BAD_SETTING,
                         "in two dimensions each global size must be at most %d, not %d",
                         MOTE_TRACE_MAX_SIDE, global);
    if (global % local != 0)
        return MOTE_FAIL(error, MOTE_BAD_SETTING,
                         "the local size must divide the global size, and %d does not divide %d",
                         local, global);
    if (local & (local - 1))
        return MOTE_FAIL(error, MOTE_BAD_SETTING, "the local size must be a power of two, not %d",
                         local);
    return MOTE_OK;
}

static mote_status plan_ndrange(const trace_kernel *kernel, const mote_trace_settings *settings,
                                mote_trace_program *program, mote_error *error)
{
    int dimensions = program->dimensions = kernel->dimensions;
    for (int axis = 0; axis < 2; axis++)
        program->global[axis] = kernel->global[axis];
    MOTE_TRY(
        take_sizes("global", &settings->global, dimensions, kernel->name, program->global, error));
    for (int axis = 0; axis < 2; axis++)
        for (program->local[axis] = kernel->local[axis];
             program->global[axis] % program->local[axis] != 0;)
            program->local[axis] /= 2;
    MOTE_TRY(
        take_sizes("local", &settings->local, dimensions, kernel->name, program->local, error));
    for (int axis = 0; axis < dimensions; axis++)
        MOTE_TRY(check_axis(program, axis, error));
    program->items = program->global[0] * program->global[1];
    program->group_size = program->local[0] * program->local[1];
    program->groups = program->items / program->group_size;
    program->waves = (program->group_size + program->lanes - 1) / program->lanes;
    program->rounds = (program->groups + program->units - 1) / program->units;
    return MOTE_OK;
}

static void plan_memory(const trace_kernel *kernel, mote_trace_program *program)
{
    for (int i = 0; i < MOTE_TRACE_MAX_BUFFERS && kernel->buffers[i].name; i++) {
        const kernel_buffer *buffer = &kernel->buffers[i];
        program->buffers[program->buffer_count++] = (mote_trace_buffer){
            .name = buffer->name,
            .size = {buffer->is_per_group ? program->groups : program->global[0],
                     buffer->is_per_group ? 1 : program->global[1]},
            .is_output = !buffer->input};
    }
    program->local_array = kernel->local_array;
    program->privates = kernel->privates;
    for (int i = 0; i < MOTE_TRACE_MAX_PRIVATES; i++)
        program->private_count += kernel->privates[i] != NULL;
}

mote_status plan_trace(mote_trace *trace, const mote_trace_settings *settings, mote_error *error)
{
    MOTE_TRY(check_range("units", (double)settings->units, error));
    MOTE_TRY(check_range("lanes", (double)settings->lanes, error));
    MOTE_TRY(check_range("speed", settings->speed, error));
    if (settings->advance < MOTE_TRACE_BY_STEP || settings->advance > MOTE_TRACE_BY_CHAPTER)
        return MOTE_FAIL(error, MOTE_BAD_SETTING, "advance must be step, frame or chapter");
    trace->speed = settings->speed;
    trace->view_size[0] = 1920;
    trace->view_size[1] = 1080;
    MOTE_TRY(
        take_sizes("view-size", &settings->view_size, 2, "a picture", trace->view_size, error));
    trace->program = (mote_trace_program){.kernel = trace->kernel->name,
                                          .units = (int)settings->units,
                                          .lanes = (int)settings->lanes,
                                          .kernel_lines = trace->kernel->listing};
    MOTE_TRY(plan_ndrange(trace->kernel, settings, &trace->program, error));
    plan_memory(trace->kernel, &trace->program);
    return MOTE_OK;
}

int item_of(const mote_trace_program *program, int group, int local_id)
{
    const int *local = program->local;
    int groups_across = program->global[0] / local[0];
    int x = group % groups_across * local[0] + local_id % local[0];
    int y = group / groups_across * local[1] + local_id / local[0];
    return y * program->global[0] + x;
}
