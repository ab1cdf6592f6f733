/* The compute units: their lanes, private variables and local memory. */
#include "core/trace/picture/draw.h"

#include <stdio.h>
#include <string.h>

enum { ROW_ELEMENT, ROW_ITEM, ROW_PRIVATE };
enum { SMALLEST_NOTE = 9 };

static bool assigns(const moment *now, int variable, int item)
{
    for (int i = 0; i < now->step->change_count && now->has_landed; i++)
        if (now->step->changes[i].array == MOTE_TRACE_PRIVATE + variable &&
            now->step->changes[i].index == item)
            return true;
    return false;
}

static void draw_private(const moment *now, box cell, const mote_trace_lane *lane, int variable)
{
    bool is_masked = lane->activity == MOTE_LANE_MASKED;
    bool is_assigned = assigns(now, variable, lane->item);
    draw_cell(now, cell,
              is_assigned ? COLOUR_WRITTEN_CELL
              : is_masked ? COLOUR_PAGE
                          : COLOUR_PANEL);
    if (is_assigned)
        outline_cell(now, cell, COLOUR_WRITE);
    if (lane->item < 0)
        return;
    int value = now->state.cells[MOTE_TRACE_PRIVATE + variable][lane->item];
    colour ink = is_masked ? COLOUR_FAINT : COLOUR_INK;
    if (value == MOTE_TRACE_BLANK)
        add_text(now->scene, cell, ALIGN_CENTRE, now->numbers, COLOUR_FAINT, "-");
    else
        add_text(now->scene, cell, ALIGN_CENTRE, now->numbers, ink, "%d", value);
}

static void draw_lane(const moment *now, const mote_trace_lane *lane, font note_font)
{
    static const colour fills[] = {[MOTE_LANE_IDLE] = COLOUR_PANEL,
                                   [MOTE_LANE_ACTIVE] = COLOUR_ACTIVE,
                                   [MOTE_LANE_MASKED] = COLOUR_MASKED,
                                   [MOTE_LANE_WAITING] = COLOUR_WAITING};
    const unit_layout *unit = &now->machine->units[lane->unit];
    int lanes = now->program->lanes;
    box element = grid_cell(&unit->lanes, ROW_ELEMENT * lanes + lane->element);
    box item = grid_cell(&unit->lanes, ROW_ITEM * lanes + lane->element);
    draw_cell(now, element, fills[lane->activity]);
    draw_cell(now, item, fills[lane->activity]);
    add_text(now->scene, element, ALIGN_CENTRE, now->small, COLOUR_FAINT, "%d", lane->element);
    if (lane->item >= 0)
        add_text(now->scene, item, ALIGN_CENTRE, now->numbers, COLOUR_INK, "%d", lane->item);
    for (int variable = 0; variable < now->program->private_count; variable++)
        draw_private(now, grid_cell(&unit->lanes, (ROW_PRIVATE + variable) * lanes + lane->element),
                     lane, variable);
    box note = unit->notes;
    note.x = element.x;
    if (note_font.size > 0 && lane->note[0])
        add_text(now->scene, note, ALIGN_CENTRE, note_font,
                 lane->activity == MOTE_LANE_MASKED ? COLOUR_FAINT : COLOUR_INK, "%s", lane->note);
}

/* The font in which all notes of one kind fit: those of masked lanes, or those of the rest. Its
 * size is 0 if it would be too small to read. */
static font fit_notes(const moment *now, bool of_masked)
{
    font type = now->small;
    int room = now->machine->units[0].notes.width - type.size * 2 / 3;
    for (int i = 0; i < now->program->units * now->program->lanes; i++) {
        const mote_trace_lane *lane = &now->step->lanes[i];
        while ((lane->activity == MOTE_LANE_MASKED) == of_masked &&
               text_width(now->scene->painter, type, lane->note, (int)strlen(lane->note)) > room)
            if (--type.size < SMALLEST_NOTE)
                return (font){type.face, 0};
    }
    return type;
}

static void label_cell(const moment *now, box cell, font type, colour ink, const char *text)
{
    add_text(now->scene, left_of(cell, now->machine->unit_label, now->machine->margin / 2 + 1),
             ALIGN_RIGHT, type, ink, "%s", text);
}

static void draw_lanes(const moment *now, int unit)
{
    const mote_trace_program *program = now->program;
    const grid *lanes = &now->machine->units[unit].lanes;
    label_cell(now, grid_cell(lanes, ROW_ELEMENT * program->lanes), now->small, COLOUR_FAINT,
               "lane");
    label_cell(now, grid_cell(lanes, ROW_ITEM * program->lanes), now->small, COLOUR_FAINT, "item");
    bool is_busy = now->state.cells[MOTE_TRACE_UNITS][unit] != MOTE_TRACE_BLANK;
    for (int variable = 0; variable < program->private_count && is_busy; variable++)
        label_cell(now, grid_cell(lanes, (ROW_PRIVATE + variable) * program->lanes), now->numbers,
                   COLOUR_INK, program->privates[variable]);
    const font notes[2] = {fit_notes(now, false), fit_notes(now, true)};
    for (int element = 0; element < program->lanes; element++) {
        const mote_trace_lane *lane = &now->step->lanes[unit * program->lanes + element];
        draw_lane(now, lane, notes[lane->activity == MOTE_LANE_MASKED]);
    }
}

static void draw_local_memory(const moment *now, int unit)
{
    const grid *local = &now->machine->units[unit].local;
    int size = now->program->group_size;
    label_cell(now, local->first, now->numbers, COLOUR_INK, now->program->local_array);
    for (int i = 0; i < size; i++)
        draw_memory_cell(now, MOTE_TRACE_LOCAL, unit * size + i);
    box caption = grid_cell(local, size);
    caption.height = now->machine->small_row;
    add_text(now->scene, caption, ALIGN_LEFT, now->small, COLOUR_FAINT, "local memory");
}

static void draw_footer(const moment *now, int unit, int group)
{
    box footer = now->machine->units[unit].footer;
    bool is_busy = group != MOTE_TRACE_BLANK;
    char text[64];
    int length =
        snprintf(text, sizeof text, is_busy ? "Unit %d: group %d" : "Unit %d", unit, group);
    if (is_busy && now->step->wave >= 0)
        (void)snprintf(text + length, sizeof text - length, ", wave %d", now->step->wave);
    bool is_tight = footer.width < 15 * now->labels.size;
    add_fill(now->scene, footer, now->machine->size / 3, is_busy ? unit_colour(unit) : COLOUR_PAGE);
    add_text(now->scene, footer, ALIGN_CENTRE, is_tight ? now->small : now->labels,
             is_busy ? COLOUR_PANEL : COLOUR_INK, "%s", text);
}

void draw_units(const moment *now)
{
    for (int unit = 0; unit < now->program->units; unit++) {
        int group = now->state.cells[MOTE_TRACE_UNITS][unit];
        add_fill(now->scene, now->machine->units[unit].panel, now->machine->size / 3, COLOUR_PANEL);
        draw_footer(now, unit, group);
        if (!now->machine->shows_lanes)
            continue;
        draw_lanes(now, unit);
        if (now->program->local_array && group != MOTE_TRACE_BLANK)
            draw_local_memory(now, unit);
    }
}
