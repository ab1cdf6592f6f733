/* Decides which windows have anything to correlate. Only blocks wholly inside a window count. */
#ifndef MOTE_KERNELS_PIV_CLASSIFY_H
#define MOTE_KERNELS_PIV_CLASSIFY_H

#include "kernels/piv/planes.h"

KERNEL_FN vfloat sum_along_strip(GLOBAL const float *strip, vint first, vint length, int longest)
{
    vfloat sum = splat(0.0f);
    for (int block = 0; block < longest; block += 4) {
        vrow run = gather_run(strip + block, first);
        sum += (float_if(length > block, run.x) + float_if(length > block + 1, run.y)) +
               (float_if(length > block + 2, run.z) + float_if(length > block + 3, run.w));
    }
    return sum;
}

/* A node is masked if its centre or most of its window is, and blank if either frame is flat all
 * over the window. In an ensemble, a node is as good as it is in its best pair. */
KERNEL void classify_nodes(KERNEL_PARAMS(classify_params), GLOBAL const float *survey,
                           GLOBAL const uint8_t *mask, GLOBAL float *strips, GLOBAL float *nodes)
{
    const node_grid grid = params.grid;
    const int top = grid.y.first + GROUP_INDEX * grid.y.spacing;
    const int first_row = (top + BLOCK - 1) / BLOCK;
    const int rows = (top + grid.y.window) / BLOCK - first_row;
    GLOBAL float *strip = strips + index_at(params.strips, 0, 0, GROUP_INDEX);
    FOR_ITEMS (block, params.blocks.span) {
        for (int plane = SURVEY_COUNT; plane < SURVEY_PLANES; plane++) {
            vfloat sum = splat(0.0f);
            for (int row = first_row; row < first_row + rows; row++)
                sum += load_float(survey + index_at(params.blocks, plane, block, row));
            store_node(strip + block, params.strips, plane, sum);
        }
    }
    group_barrier();
    FOR_ITEMS (column, grid.nodes.span) {
        vint left = window_start(grid.x, nodes_from(column, grid.nodes));
        vint first = (left + BLOCK - 1) >> 2;
        vint length = ((left + grid.x.window) >> 2) - first;
        vfloat sums[SURVEY_PLANES];
        UNROLLED
        for (int plane = SURVEY_COUNT; plane < SURVEY_PLANES; plane++)
            sums[plane] = sum_along_strip(strip + plane * params.strips.size, first, length,
                                          grid.x.window / BLOCK);
        vmask masked = (lane_items(column) >= grid.nodes.width) |
                       (sums[SURVEY_COUNT] < to_float(length * (rows * BLOCK * BLOCK / 2)));
        if (params.has_mask)
            masked |= is_near_mask(
                mask, left + index_at(params.mask, 0, grid.x.window / 2, top + grid.y.window / 2));
        vmask blank = min_float(sums[SURVEY_TEXTURE], sums[SURVEY_TEXTURE + 1]) == 0.0f;
        vfloat kind = select_float(masked, splat(KIND_MASKED),
                                   select_float(blank, splat(KIND_BLANK), splat(KIND_OPEN)));
        GLOBAL float *node = nodes + index_at(grid.nodes, NODE_KIND, column, GROUP_INDEX);
        store_float(node, params.accumulate ? max_float(kind, load_float(node)) : kind);
    }
}

#endif
