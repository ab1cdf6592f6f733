/* Where everything goes in a view of a given size. Nothing moves from step to step, except in a
 * view so small that the host's arrays and the units' lanes must take turns. */
#ifndef MOTE_TRACE_PICTURE_LAYOUT_H
#define MOTE_TRACE_PICTURE_LAYOUT_H

#include "core/trace/picture/painter.h"
#include "core/trace/trace.h"

/* Cells in rows. Its labels lie to the left of `first`. */
typedef struct grid {
    box first;
    int columns, row_pitch;
} grid;

typedef struct unit_layout {
    box panel, footer;
    grid lanes; /* a column for each; rows for its number, its work-item and each variable */
    box notes;  /* of the first lane */
    grid local;
} unit_layout;

typedef struct machine_layout {
    int size;                    /* of the numbers */
    int row, small_row, margin;  /* the heights of a cell and of a ruler, and a panel's margin */
    int label_width, unit_label; /* left of arrays, and of lanes */
    bool shows_host_arrays, shows_lanes;
    box host, bus, device, ndrange, global, legend;
    grid host_arrays[MOTE_TRACE_MAX_BUFFERS], global_arrays[MOTE_TRACE_MAX_BUFFERS], items;
    unit_layout units[MOTE_TRACE_MAX_UNITS];
} machine_layout;

typedef struct layout {
    box view, phases, status, narration, host_listing, kernel_listing;
    font narration_font, small_font, code_font;
    machine_layout machines[2]; /* outside the execution phase, and within it */
} layout;

void plan_layout(painter *paint, const mote_trace_program *program, int width, int height,
                 layout *planned);

/* Fits the host and the device into `area`, with numbers no larger than `size`. */
void plan_machine(const mote_trace_program *program, box area, int size, machine_layout planned[2]);

static inline box grid_cell(const grid *cells, int index)
{
    box cell = cells->first;
    cell.x += index % cells->columns * cell.width;
    cell.y += index / cells->columns * cells->row_pitch;
    return cell;
}

static inline int line_height(font type)
{
    return (type.size * 13 + 5) / 10;
}

int count_lines(const mote_trace_line *listing);

#endif
