/* The host, global memory and the NDRange. */
#include "core/trace/picture/draw.h"

#include <stdio.h>
#include <string.h>

colour unit_colour(int unit)
{
    static const colour colours[MOTE_TRACE_MAX_UNITS] = {0x0b7a75, 0x7b3fb0, 0xb02a66, 0x6b6a14};
    return colours[unit];
}

box memory_cell(const moment *now, int array, int index)
{
    const machine_layout *machine = now->machine;
    int group_size = now->program->group_size;
    if (array == MOTE_TRACE_LOCAL)
        return grid_cell(&machine->units[index / group_size].local, index % group_size);
    return grid_cell(array < MOTE_TRACE_GLOBAL ? &machine->host_arrays[array - MOTE_TRACE_HOST]
                                               : &machine->global_arrays[array - MOTE_TRACE_GLOBAL],
                     index);
}

static box with_grid_lines(box cell)
{
    return (box){cell.x, cell.y, cell.width + 1, cell.height + 1};
}

void draw_cell(const moment *now, box cell, colour fill)
{
    add_fill(now->scene, cell, 0, fill);
    add_outline(now->scene, with_grid_lines(cell), 1, COLOUR_RULE);
}

void outline_cell(const moment *now, box cell, colour ink)
{
    add_outline(now->scene, inset(with_grid_lines(cell), 1), 1 + now->machine->size / 13, ink);
}

void draw_memory_cell(const moment *now, int array, int index)
{
    bool is_read = false, is_written = false;
    for (int i = 0; i < now->step->flow_count; i++) {
        const mote_trace_flow *flow = &now->step->flows[i];
        if (flow->cell.array == array && flow->cell.index == index) {
            is_read |= !flow->is_write;
            is_written |= flow->is_write && now->progress >= 0.5;
        }
    }
    int value = now->state.cells[array][index];
    bool is_pixel = now->program->dimensions == 2 && value != MOTE_TRACE_BLANK;
    box cell = memory_cell(now, array, index);
    draw_cell(now, cell,
              is_pixel     ? 0x010101U * value
              : is_written ? COLOUR_WRITTEN_CELL
              : is_read    ? COLOUR_READ_CELL
                           : COLOUR_PANEL);
    if (is_read || is_written)
        outline_cell(now, cell, is_written ? COLOUR_WRITE : COLOUR_READ);
    if (value != MOTE_TRACE_BLANK)
        add_text(now->scene, with_grid_lines(cell), ALIGN_CENTRE, now->numbers,
                 is_pixel && value < 124 ? COLOUR_PANEL : COLOUR_INK, "%d", value);
}

static void draw_ruler(const moment *now, const grid *cells)
{
    for (int column = 0; column < cells->columns; column++) {
        box above = grid_cell(cells, column);
        above.y -= above.height = now->machine->small_row;
        add_text(now->scene, above, ALIGN_CENTRE, now->small, COLOUR_FAINT, "%d", column);
    }
}

static void label_row(const moment *now, const grid *cells, int index, const char *name)
{
    box label = left_of(grid_cell(cells, index), now->machine->label_width, now->machine->margin);
    if (index == 0 && name)
        add_text(now->scene, label, ALIGN_RIGHT, now->numbers, COLOUR_INK, "%s", name);
    else if (now->program->dimensions == 2)
        add_text(now->scene, label, ALIGN_RIGHT, now->small, COLOUR_FAINT, "%d",
                 index / cells->columns);
    else
        add_text(now->scene, label, ALIGN_RIGHT, now->small, COLOUR_FAINT, "+%d", index);
}

static void draw_arrays(const moment *now, int first_array, const grid *grids)
{
    for (int b = 0; b < now->program->buffer_count; b++) {
        const mote_trace_buffer *buffer = &now->program->buffers[b];
        if (first_array == MOTE_TRACE_GLOBAL &&
            object_state(now, MOTE_OBJECT_BUFFER + b) == MOTE_TRACE_BLANK)
            continue;
        if (now->program->dimensions == 2 || b == 0)
            draw_ruler(now, &grids[b]);
        for (int i = 0; i < cell_count(buffer); i++) {
            if (i % grids[b].columns == 0)
                label_row(now, &grids[b], i, buffer->name);
            draw_memory_cell(now, first_array + b, i);
        }
    }
}

/* Returns the rest of the title's row. */
static box draw_panel(const moment *now, box panel, colour fill, const char *title)
{
    const machine_layout *machine = now->machine;
    box row = {panel.x + machine->margin, panel.y, panel.width - 2 * machine->margin, machine->row};
    add_fill(now->scene, panel, machine->size / 3, fill);
    int used =
        machine->size + add_text(now->scene, row, ALIGN_LEFT, now->labels, COLOUR_INK, "%s", title);
    return (box){row.x + used, row.y, row.width - used, row.height};
}

static void draw_remark(const moment *now, box row, const char *text)
{
    if (text_width(now->scene->painter, now->small, text, (int)strlen(text)) <= row.width)
        add_text(now->scene, row, ALIGN_LEFT, now->small, COLOUR_FAINT, "%s", text);
}

static bool changes_object(const mote_trace_step *step, int object)
{
    for (int i = 0; i < step->change_count; i++)
        if (step->changes[i].array == MOTE_TRACE_OBJECTS && step->changes[i].index == object)
            return true;
    return false;
}

static void draw_objects(const moment *now, box row)
{
    static const char *const names[] = {"platform", "device",  "context",
                                        "queue",    "program", "kernel"};
    int margin = now->machine->margin;
    for (int object = 0; object < MOTE_OBJECT_BUFFER; object++) {
        int state = object_state(now, object);
        if (state == MOTE_TRACE_BLANK)
            continue;
        char text[48];
        if (object == MOTE_OBJECT_KERNEL)
            (void)snprintf(text, sizeof text, "kernel, %d arg%s", state, plural(state));
        else
            (void)snprintf(text, sizeof text, "%s%s", names[object],
                           object == MOTE_OBJECT_PROGRAM && !state ? ", not built" : "");
        box chip = {row.x, row.y + margin / 3, 0, row.height - margin / 3};
        chip.width = margin + text_width(now->scene->painter, now->small, text, (int)strlen(text));
        if (row.width > 45 * now->small.size)
            chip.width += 2 * margin;
        add_fill(now->scene, chip, margin,
                 changes_object(now->step, object) ? COLOUR_CURRENT : COLOUR_PAGE);
        add_text(now->scene, chip, ALIGN_CENTRE, now->small, COLOUR_INK, "%s", text);
        row.x += chip.width + margin / 2;
    }
}

void draw_host(const moment *now)
{
    draw_objects(now, draw_panel(now, now->machine->host, COLOUR_PANEL, "Host"));
    if (now->machine->shows_host_arrays)
        draw_arrays(now, MOTE_TRACE_HOST, now->machine->host_arrays);
}

/* Sets the work-items that wait at a barrier: those of this step, and of the waves before it. */
static void find_waiting(const moment *now, bool waiting[MOTE_TRACE_MAX_ITEMS])
{
    const mote_trace_program *program = now->program;
    for (const mote_trace_step *step = now->step; step->wave >= 0; step--) {
        if (step->lanes[0].activity != MOTE_LANE_WAITING)
            continue;
        if (step != now->step && step->wave == program->waves - 1)
            return;
        for (int lane = 0; lane < program->units * program->lanes; lane++)
            if (step->lanes[lane].item >= 0)
                waiting[step->lanes[lane].item] = true;
    }
}

static void draw_items(const moment *now)
{
    const mote_trace_program *program = now->program;
    bool waiting[MOTE_TRACE_MAX_ITEMS] = {false};
    colour fills[MOTE_TRACE_MAX_ITEMS] = {0};
    find_waiting(now, waiting);
    for (int lane = 0; lane < program->units * program->lanes; lane++)
        if (now->step->lanes[lane].item >= 0)
            fills[now->step->lanes[lane].item] =
                now->step->lanes[lane].activity == MOTE_LANE_MASKED ? COLOUR_MASKED : COLOUR_ACTIVE;
    for (int group = 0; group < program->groups; group++)
        for (int i = 0; i < program->group_size; i++) {
            int item = item_of(program, group, i);
            bool is_done = now->state.cells[MOTE_TRACE_GROUPS][group] == MOTE_GROUP_DONE;
            box cell = grid_cell(&now->machine->items, item);
            draw_cell(now, cell,
                      waiting[item] ? COLOUR_WAITING
                      : fills[item] ? fills[item]
                      : is_done     ? COLOUR_PAGE
                                    : COLOUR_PANEL);
            add_text(now->scene, with_grid_lines(cell), ALIGN_CENTRE, now->numbers,
                     is_done ? COLOUR_FAINT : COLOUR_INK, "%d", item);
        }
}

static void label_group(const moment *now, int group, box outline, colour ink)
{
    static const char *const progress[] = {"queued", "running", "done"};
    box label = {outline.x, outline.y - now->machine->small_row, outline.width,
                 now->machine->small_row};
    char text[48];
    int length = snprintf(text, sizeof text, "group %d %s", group,
                          progress[now->state.cells[MOTE_TRACE_GROUPS][group]]);
    if (text_width(now->scene->painter, now->small, text, length) > label.width - now->small.size)
        (void)snprintf(text, sizeof text, "%s%d", label.width > 5 * now->small.size ? "group " : "",
                       group);
    add_text(now->scene, label, ALIGN_CENTRE, now->small, ink, "%s", text);
}

/* A one-dimensional group that wraps has an outline in each row. */
static void outline_group(const moment *now, int group, bool is_running)
{
    const mote_trace_program *program = now->program;
    const grid *items = &now->machine->items;
    bool is_flat = program->dimensions == 1;
    int part = is_flat ? at_most(items->columns, program->group_size) : program->group_size;
    colour ink = is_running ? unit_colour(group % program->units) : COLOUR_FAINT;
    for (int i = 0; i < program->group_size; i += part) {
        box outline = grid_cell(items, item_of(program, group, i));
        outline.width *= is_flat ? part : program->local[0];
        outline.height *= program->local[1];
        add_outline(now->scene, with_grid_lines(outline),
                    is_running ? 2 + now->machine->size / 16 : 1, is_running ? ink : COLOUR_DARK);
        if (is_flat)
            label_group(now, group, outline, ink);
    }
}

static void draw_ndrange(const moment *now)
{
    const mote_trace_program *program = now->program;
    const grid *items = &now->machine->items;
    char remark[80];
    (void)snprintf(remark, sizeof remark, "%d work-item%s in %d group%s", program->items,
                   plural(program->items), program->groups, plural(program->groups));
    draw_remark(now, draw_panel(now, now->machine->ndrange, COLOUR_PANEL, "NDRange"), remark);
    draw_items(now);
    for (int running = 0; running < 2; running++)
        for (int group = 0; group < program->groups; group++)
            if ((now->state.cells[MOTE_TRACE_GROUPS][group] == MOTE_GROUP_RUNNING) == running)
                outline_group(now, group, running);
    if (program->dimensions == 1)
        return;
    draw_ruler(now, items);
    for (int item = 0; item < program->items; item += items->columns)
        label_row(now, items, item, NULL);
}

void draw_device(const moment *now)
{
    const machine_layout *machine = now->machine;
    box bus = machine->bus;
    bus.x += machine->margin;
    bus.width = machine->label_width - machine->margin;
    add_fill(now->scene, bus, 0, now->step->cost == MOTE_COST_BUS ? COLOUR_CURRENT : COLOUR_DEVICE);
    add_text(now->scene, bus, ALIGN_CENTRE, now->small, COLOUR_INK, "bus");
    draw_remark(now, draw_panel(now, machine->device, COLOUR_DEVICE, "Device"), "generic");
    draw_remark(now, draw_panel(now, machine->global, COLOUR_PANEL, "Global memory"),
                "shared by all work-items");
    draw_arrays(now, MOTE_TRACE_GLOBAL, machine->global_arrays);
    if (now->state.cells[MOTE_TRACE_GROUPS][0] != MOTE_TRACE_BLANK)
        draw_ndrange(now);
}
