/* Draws one moment of a trace into a scene. */
#ifndef MOTE_TRACE_PICTURE_DRAW_H
#define MOTE_TRACE_PICTURE_DRAW_H

#include "core/trace/picture/layout.h"

/* Blue and orange stay apart for the colour-blind. */
enum {
    COLOUR_PAGE = 0xe9ecf1,
    COLOUR_PANEL = 0xffffff,
    COLOUR_DEVICE = 0xd3d9e3,
    COLOUR_INK = 0x14181f,
    COLOUR_FAINT = 0x5d6675,
    COLOUR_RULE = 0xb4bcc9,
    COLOUR_DARK = 0x243044,
    COLOUR_READ = 0x0b63d6,
    COLOUR_READ_CELL = 0xdcebff,
    COLOUR_WRITE = 0xd9540a,
    COLOUR_WRITTEN_CELL = 0xffe6d2,
    COLOUR_CURRENT = 0xfff0a6,
    COLOUR_ACTIVE = 0xbfe8c4,
    COLOUR_MASKED = 0xc4c8cf,
    COLOUR_WAITING = 0xffd75e
};

/* Of a step's duration: values arrive a little before their half of it ends. */
#define TRAVEL_TIME 0.45

typedef struct moment {
    scene *scene;
    const mote_trace_program *program;
    const layout *page;
    const machine_layout *machine;
    const mote_trace_step *step;
    double progress; /* through the step, from 0 to 1 */
    bool has_landed; /* the step's changes */
    mote_trace_state state;
    font numbers, labels, small;
} moment;

/* Replaces the scene's shapes. */
void draw_moment(const mote_trace *trace, const layout *page, double time, scene *shapes);

void draw_narration(const moment *now);
void draw_listings(const moment *now);
void draw_host(const moment *now);
void draw_device(const moment *now);
void draw_units(const moment *now);
void draw_flows(const moment *now);
void draw_legend(const moment *now);

/* A cell of host, global or local memory. */
box memory_cell(const moment *now, int array, int index);

/* With its value, and an outline if the step reads or writes it. */
void draw_memory_cell(const moment *now, int array, int index);

/* With the same grid lines as its neighbours. */
void draw_cell(const moment *now, box cell, colour fill);
void outline_cell(const moment *now, box cell, colour ink);

/* Of the work-groups that run on a unit, while they run. */
colour unit_colour(int unit);

static inline int object_state(const moment *now, int object)
{
    return now->state.cells[MOTE_TRACE_OBJECTS][object];
}

static inline box left_of(box cell, int width, int margin)
{
    return (box){cell.x - width, cell.y, width - margin, cell.height};
}

#endif
