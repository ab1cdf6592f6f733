/* Arrows along a step's flows, and the values that travel on them. */
#include "core/trace/picture/draw.h"

#include <math.h>
#include <stdlib.h>

static point centre_of(box area)
{
    return (point){area.x + area.width / 2, area.y + area.height / 2};
}

/* The middle of the top or the bottom edge, whichever faces `y`. */
static point edge_towards(box area, int y)
{
    return (point){area.x + area.width / 2, y < area.y ? area.y : area.y + area.height};
}

/* Spreads the values that one lane reads and writes over its width. */
static int operand_shift(const moment *now, const mote_trace_flow *flow, int lane_width)
{
    int shift = 0;
    for (int i = 0; i < now->step->flow_count; i++) {
        const mote_trace_flow *other = &now->step->flows[i];
        if (other != flow && other->lane == flow->lane)
            shift += other < flow ? 1 : -1;
    }
    return shift * at_most(now->machine->size, lane_width / 5);
}

/* Where a value waits between the read half and the write half. */
static box far_end(const moment *now, const mote_trace_flow *flow, box cell)
{
    if (flow->lane < 0)
        return (box){cell.x, centre_of(now->machine->bus).y, cell.width, 0};
    const mote_trace_lane *lane = &now->step->lanes[flow->lane];
    const unit_layout *unit = &now->machine->units[lane->unit];
    box column = grid_cell(&unit->lanes, lane->element);
    column.x += operand_shift(now, flow, column.width);
    column.height = unit->notes.y + unit->notes.height - column.y;
    return column;
}

/* The edge of the cell's memory that faces the lanes. Arrows bend there, to cross no number. */
static int memory_edge(const moment *now, const mote_trace_flow *flow)
{
    if (flow->lane < 0)
        return centre_of(now->machine->bus).y;
    if (flow->cell.array == MOTE_TRACE_LOCAL)
        return now->machine->units[now->step->lanes[flow->lane].unit].local.first.y;
    return now->machine->global.y + now->machine->global.height;
}

static point between(point from, point to, double share)
{
    return (point){from.x + (int)((to.x - from.x) * share),
                   from.y + (int)((to.y - from.y) * share)};
}

/* From the cell at 0, by way of the bend, to the far end at 1. */
static point along_route(point cell, point bend, point far, double share)
{
    double eased = share * share * (3 - 2 * share);
    double first_leg = (abs(bend.y - cell.y) + 0.5) / (abs(far.y - cell.y) + 1);
    return eased < first_leg ? between(cell, bend, eased / first_leg)
                             : between(bend, far, (eased - first_leg) / (1 - first_leg));
}

static void draw_marker(const moment *now, point centre, int value, colour ink)
{
    int height = now->machine->row * 9 / 10;
    int width = now->machine->size * (value > 99 ? 23 : 17) / 10;
    box marker = {centre.x - width / 2, centre.y - height / 2, width, height};
    now->scene->is_marker = true;
    add_fill(now->scene, marker, height / 2, ink);
    add_text(now->scene, marker, ALIGN_CENTRE, now->numbers, COLOUR_PANEL, "%d", value);
    now->scene->is_marker = false;
}

/* Reads leave a cell on its left and writes enter on its right, since a lane may do both. */
static void draw_route(const moment *now, bool is_write, box cell, int edge, point far)
{
    int thickness = 1 + now->machine->size / 18, aside = cell.width * 2 / 5;
    point near = edge_towards(cell, far.y);
    near.x += is_write ? aside : -aside;
    point bend = {near.x, edge};
    if (!is_write) {
        add_line(now->scene, near, bend, thickness, COLOUR_READ);
        add_arrow(now->scene, bend, far, thickness, COLOUR_READ);
    } else if (near.y == edge) {
        add_arrow(now->scene, far, near, thickness, COLOUR_WRITE);
    } else {
        add_line(now->scene, far, bend, thickness, COLOUR_WRITE);
        add_arrow(now->scene, bend, near, thickness, COLOUR_WRITE);
    }
}

static void draw_flow(const moment *now, const mote_trace_flow *flow)
{
    box cell = memory_cell(now, flow->cell.array, flow->cell.index);
    point far = edge_towards(far_end(now, flow, cell), cell.y), centre = centre_of(cell);
    int edge = memory_edge(now, flow);
    if (flow->lane >= 0)
        draw_route(now, flow->is_write, cell, edge, far);
    double travelled = fmin(1, (now->progress - (flow->is_write ? 0.5 : 0)) / TRAVEL_TIME);
    if (flow->is_write ? !now->has_landed : now->progress < 0.5)
        draw_marker(now,
                    along_route(centre, (point){centre.x, edge}, far,
                                flow->is_write ? 1 - travelled : travelled),
                    flow->cell.value, flow->is_write ? COLOUR_WRITE : COLOUR_READ);
}

/* An arrow for each column, rather than one for each cell across every other array. */
static void draw_bus_arrows(const moment *now)
{
    const mote_trace_cell *source = &now->step->flows[0].cell;
    bool is_upload = source->array < MOTE_TRACE_GLOBAL;
    int columns = at_most(now->step->flow_count / 2, now->machine->host_arrays[0].columns);
    box bus = now->machine->bus;
    for (int column = 0; column < columns; column++) {
        int x = centre_of(memory_cell(now, source->array, column)).x;
        point top = {x, bus.y + 2}, bottom = {x, bus.y + bus.height - 2};
        add_arrow(now->scene, is_upload ? top : bottom, is_upload ? bottom : top,
                  1 + now->machine->size / 14, now->progress < 0.5 ? COLOUR_READ : COLOUR_WRITE);
    }
}

void draw_flows(const moment *now)
{
    if (now->step->cost == MOTE_COST_BUS)
        draw_bus_arrows(now);
    for (int i = 0; i < now->step->flow_count; i++)
        if (!now->step->flows[i].is_write || now->progress >= 0.5)
            draw_flow(now, &now->step->flows[i]);
}
