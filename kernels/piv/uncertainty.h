/* Uncertainty from correlation statistics (after Wieneke, 2015). A window's shift is
 * skew / (2 curve). What a patch of 2x2 blocks adds to the skew, beyond its share of that shift,
 * is noise; and since patches hold whole particles, their noise is nearly independent. */
#ifndef MOTE_KERNELS_PIV_UNCERTAINTY_H
#define MOTE_KERNELS_PIV_UNCERTAINTY_H

#include "kernels/piv/track.h"

enum { SKEW_SQUARED, SKEW_TIMES_CURVE, CURVE_SQUARED, PRODUCTS };

KERNEL_FN vfloat sum_patch(GLOBAL const float *corner, int pitch)
{
    return (load_float(corner) + load_float(corner + 1)) +
           (load_float(corner + pitch) + load_float(corner + pitch + 1));
}

KERNEL_FN void sum_products_down(track_params params, int node_row, int axis,
                                 GLOBAL const float *terms, GLOBAL float *strips)
{
    const plane_layout blocks = params.blocks;
    const weighted_range down = weigh_window(params.grid.y, splat_int(node_row), params.taper_y);
    FOR_ITEMS (block, blocks.span) {
        GLOBAL const float *patch =
            terms + index_at(blocks, TERM_SKEW_X + 2 * axis, block, LANE(down.first, 0));
        vfloat sums[PRODUCTS] = {splat(0.0f)};
        for (int row = 0; row < down.count - 1; row++, patch += blocks.pitch) {
            vfloat weight = weight_at(&down, (float)row + 0.5f);
            vfloat skew = weight * sum_patch(patch, blocks.pitch);
            vfloat curve = weight * sum_patch(patch + blocks.size, blocks.pitch);
            sums[SKEW_SQUARED] += skew * skew;
            sums[SKEW_TIMES_CURVE] += skew * curve;
            sums[CURVE_SQUARED] += curve * curve;
        }
        GLOBAL float *strip =
            strips + index_at(params.strips, STRIP_PRODUCTS + PRODUCTS * axis, block, node_row);
        UNROLLED
        for (int product = 0; product < PRODUCTS; product++)
            store_node(strip, params.strips, product, sums[product]);
    }
}

KERNEL_FN vfloat shift_deviation(plane_layout layout, GLOBAL const float *products, vint first,
                                 const weighted_range *across, vfloat skew, vfloat curve)
{
    vfloat sums[PRODUCTS] = {splat(0.0f)};
    for (int block = 0; block < across->count - 1; block += 4) {
        vrow w = weights_from(across, (float)block + 0.5f);
        vrow squares = {w.x * w.x, w.y * w.y, w.z * w.z, w.w * w.w};
        UNROLLED
        for (int product = 0; product < PRODUCTS; product++)
            sums[product] += weigh_blocks(products + product * layout.size + block, first, squares);
    }
    curve = max_float(curve, splat(FAINTEST_PEAK));
    vfloat ratio = clamp_float(skew / curve, splat(-2.0f), splat(2.0f));
    vfloat excess =
        sums[SKEW_SQUARED] - ratio * (2.0f * sums[SKEW_TIMES_CURVE] - ratio * sums[CURVE_SQUARED]);
    /* Four patches count each block. */
    return 0.25f * sqrt_float(max_float(excess, splat(0.0f))) / curve;
}

/* Follows track_peaks, whose strips it reads. */
KERNEL void estimate_uncertainty(KERNEL_PARAMS(track_params), GLOBAL const float *terms,
                                 GLOBAL float *strips, GLOBAL float *nodes)
{
    const plane_layout layout = params.grid.nodes;
    for (int axis = 0; axis < 2; axis++)
        sum_products_down(params, GROUP_INDEX, axis, terms, strips);
    group_barrier();
    FOR_ITEMS (column, layout.span) {
        weighted_range across =
            weigh_window(params.grid.x, nodes_from(column, layout), params.taper_x);
        vfloat sums[TERM_PLANES];
        sum_across(params.strips, GROUP_INDEX, strips, &across, sums);
        UNROLLED
        for (int axis = 0; axis < 2; axis++) {
            int products =
                index_at(params.strips, STRIP_PRODUCTS + PRODUCTS * axis, 0, GROUP_INDEX);
            vfloat deviation =
                shift_deviation(params.strips, strips, across.first + products, &across,
                                sums[TERM_SKEW_X + 2 * axis], sums[TERM_CURVE_X + 2 * axis]);
            deviation = min_float(deviation * params.noise_gain, splat(1.0f));
            store_float(nodes + index_at(layout, NODE_UNCERTAINTY + axis, column, GROUP_INDEX),
                        sqrt_float(deviation * deviation + params.bias * params.bias));
        }
    }
}

#endif
