/* The predictor: a smooth cubic spline that follows the latest field. */
#ifndef MOTE_KERNELS_PIV_PREDICT_H
#define MOTE_KERNELS_PIV_PREDICT_H

#include "kernels/piv/spline.h"

/* The spline is used up to one spacing past the outer nodes, which takes this many ghosts. */
enum { SPLINE_GHOSTS = 2 };

/* 1 + L/6 - stiffness L^2, with L minus the second difference. The second term undoes the blur of
 * the B-spline; the third damps the short waves that iteration would otherwise amplify. */
KERNEL_FN vfloat spline_filter(const vfloat *values)
{
    const float stiffness = PREDICTOR_STIFFNESS;
    vfloat near = (values[1] - values[2]) + (values[3] - values[2]);
    vfloat far = (values[0] - values[2]) + (values[4] - values[2]);
    return values[2] + (near * (4.0f * stiffness - 1.0f / 6) - far * stiffness);
}

KERNEL void fit_spline(KERNEL_PARAMS(predict_params), GLOBAL float *nodes)
{
    const plane_layout layout = params.from.nodes;
    FOR_ITEMS (item, layout.pitch) {
        GLOBAL float *node =
            nodes + index_at(layout, 0, item - GRID_MARGIN, GROUP_INDEX - SPLINE_GHOSTS);
        for (int component = 0; component < 2; component++) {
            vfloat rows[5];
            UNROLLED
            for (int row = 0; row < 5; row++) {
                vfloat values[5];
                UNROLLED
                for (int column = 0; column < 5; column++)
                    values[column] = load_node(node + (row - 2) * layout.pitch + column - 2, layout,
                                               NODE_FIELD + component);
                rows[row] = spline_filter(values);
            }
            store_node(node, layout, NODE_SPLINE + component, spline_filter(rows));
        }
    }
}

/* The weights of four nodes for a position in pixels. Returns the first of those nodes. */
KERNEL_FN vint locate_in_grid(grid_axis axis, int count, vfloat pixel, vfloat *weights)
{
    vfloat position = (pixel - window_centre(axis, splat_int(0))) / (float)axis.spacing;
    position = clamp_float(position, splat(-1.0f), splat((float)count));
    vfloat cell = min_float(floor_float(position), splat((float)(count - 1)));
    spline_weights(4, position - cell, weights);
    return to_int(cell) - 1;
}

KERNEL_FN vfloat weigh_run(GLOBAL const float *table, vint index, const vfloat *weights)
{
    vrow run = gather_run(table, index);
    return (weights[0] * run.x + weights[1] * run.y) + (weights[2] * run.z + weights[3] * run.w);
}

KERNEL void predict_nodes(KERNEL_PARAMS(predict_params), GLOBAL const float *from, GLOBAL float *to)
{
    const plane_layout source = params.from.nodes;
    const plane_layout target = params.to.nodes;
    const int row = GROUP_INDEX - GHOST_NODES;
    FOR_ITEMS (item, target.pitch) {
        vint column = lane_items(item - GRID_MARGIN);
        vfloat across[4];
        vfloat down[4];
        vint corner =
            locate_in_grid(params.from.x, source.width, window_centre(params.to.x, column), across);
        vfloat y = window_centre(params.to.y, splat_int(row));
        corner += locate_in_grid(params.from.y, source.height, y, down) * source.pitch;
        for (int component = 0; component < 2; component++) {
            vfloat value = splat(0.0f);
            UNROLLED
            for (int tap = 0; tap < 4; tap++) {
                int line = index_at(source, NODE_SPLINE + component, 0, tap);
                value += down[tap] * weigh_run(from, corner + line, across);
            }
            store_float(to + index_at(target, params.plane + component, item - GRID_MARGIN, row),
                        value);
        }
    }
}

/* Evaluates half the spline along each row of nodes, which leaves four terms for each pixel. */
KERNEL void expand_spline(KERNEL_PARAMS(deform_params), GLOBAL const float *nodes,
                          GLOBAL float *lines)
{
    const plane_layout layout = params.grid.nodes;
    tile part = tile_of_group(GROUP_INDEX, params.lines.span, TILE_HEIGHT);
    FOR_ITEMS (item, part.width) {
        int x = part.left + item;
        vfloat across[4];
        vint first = locate_in_grid(params.grid.x, layout.width, to_float(lane_items(x)), across);
        for (int line = part.top; line < part.top + TILE_HEIGHT; line++) {
            UNROLLED
            for (int component = 0; component < 2; component++) {
                int row = index_at(layout, NODE_SPLINE + component, 0, line - SPLINE_GHOSTS);
                vfloat half_shift = 0.5f * weigh_run(nodes, first + row, across);
                store_float(lines + index_at(params.lines, component, x, line),
                            clamp_float(half_shift, splat(-FARTHEST_SHIFT), splat(FARTHEST_SHIFT)));
            }
        }
    }
}

#endif
