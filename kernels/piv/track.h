/* Once deformation has brought a window's peak near zero shift, five values of its correlation are
 * enough to follow it. They are sums of products of pixels: each product is made once, summed over
 * blocks, and shared by all the windows that overlap there. */
#ifndef MOTE_KERNELS_PIV_TRACK_H
#define MOTE_KERNELS_PIV_TRACK_H

#include "kernels/piv/peak_fit.h"
#include "kernels/piv/planes.h"

/* A peak further than this from zero shift, in px, is lost and must be searched for. */
#define FARTHEST_TRACKED 0.8f

KERNEL void sum_terms(KERNEL_PARAMS(term_params), GLOBAL const float *first,
                      GLOBAL const float *second, GLOBAL float *terms)
{
    tile part = tile_of_group(GROUP_INDEX, params.image.span, TILE_HEIGHT);
    FOR_ITEMS (column, part.width) {
        int index = index_at(params.image, 0, part.left + column, part.top);
        vfloat sums[TERM_PLANES] = {splat(0.0f), splat(0.0f), splat(0.0f), splat(0.0f),
                                    splat(0.0f)};
        vfloat a = load_float(first + index);
        vfloat b = load_float(second + index);
        UNROLLED
        for (int row = 0; row < BLOCK; row++) {
            vfloat a_right = load_float(first + index + 1);
            vfloat b_right = load_float(second + index + 1);
            index += params.image.pitch;
            vfloat a_below = load_float(first + index);
            vfloat b_below = load_float(second + index);
            sums[TERM_PEAK] += a * b;
            sums[TERM_SKEW_X] += a * b_right - a_right * b;
            sums[TERM_CURVE_X] += (a_right - a) * (b_right - b);
            sums[TERM_SKEW_Y] += a * b_below - a_below * b;
            sums[TERM_CURVE_Y] += (a_below - a) * (b_below - b);
            a = a_below;
            b = b_below;
        }
        UNROLLED
        for (int term = 0; term < TERM_PLANES; term++)
            store_float(local_memory + term * TILE_WIDTH + column, sums[term]);
    }
    group_barrier();
    GLOBAL float *blocks = terms + index_at(params.blocks, 0, part.left / BLOCK, part.top / BLOCK);
    FOR_ITEMS (block, part.width / BLOCK) {
        for (int term = 0; term < TERM_PLANES; term++) {
            vfloat sum = sum_block(local_memory, term, block);
            if (params.accumulate)
                sum += load_node(blocks + block, params.blocks, term);
            store_node(blocks + block, params.blocks, term, sum);
        }
    }
}

/* The blocks that each lane's window weighs along one axis. */
typedef struct {
    vint first;
    int count;
    vfloat distance; /* from the window's centre to that of the first block, px */
    float half_window, slope;
} weighted_range;

KERNEL_FN weighted_range weigh_window(grid_axis axis, vint node, float taper)
{
    float support = (float)axis.window + taper;
    vfloat centre = window_centre(axis, node);
    vfloat first = floor_float((centre - 0.5f * support - 1.5f) * 0.25f) + 1.0f;
    return (weighted_range){to_int(first), ((int)support + BLOCK - 1) / BLOCK,
                            first * (float)BLOCK + 1.5f - centre, 0.5f * (float)axis.window,
                            1.0f / taper};
}

/* A trapezoid that is one half at the window's edge. */
KERNEL_FN vfloat weight_at(const weighted_range *range, float block)
{
    vfloat inside = range->half_window - abs_float(range->distance + block * (float)BLOCK);
    return clamp_float(inside * range->slope + 0.5f, splat(0.0f), splat(1.0f));
}

KERNEL_FN void sum_window(plane_layout blocks, GLOBAL const float *terms,
                          const weighted_range *across, const weighted_range *down, vfloat *sums)
{
    UNROLLED
    for (int term = 0; term < TERM_PLANES; term++)
        sums[term] = splat(0.0f);
    vint corner = down->first * blocks.pitch + across->first + blocks.origin;
    for (int block = 0; block < across->count; block += 4) {
        vrow weights = {weight_at(across, (float)block), weight_at(across, (float)(block + 1)),
                        weight_at(across, (float)(block + 2)),
                        weight_at(across, (float)(block + 3))};
        for (int row = 0; row < down->count; row++) {
            vfloat weight = weight_at(down, (float)row);
            UNROLLED
            for (int term = 0; term < TERM_PLANES; term++) {
                vrow run =
                    gather_run(terms + term * blocks.size + row * blocks.pitch + block, corner);
                sums[term] += weight * ((weights.x * run.x + weights.y * run.y) +
                                        (weights.z * run.z + weights.w * run.w));
            }
        }
    }
}

KERNEL_FN vfloat tracked_offset(vfloat peak, vfloat skew, vfloat curve)
{
    return gaussian_offset(peak - 0.5f * (curve + skew), peak, peak - 0.5f * (curve - skew));
}

/* Follows the peaks that the last iteration accepted, and marks all others as not found. */
KERNEL void track_peaks(KERNEL_PARAMS(track_params), GLOBAL const float *terms, GLOBAL float *nodes)
{
    const plane_layout layout = params.grid.nodes;
    weighted_range down = weigh_window(params.grid.y, splat_int(GROUP_INDEX), params.taper_y);
    FOR_ITEMS (column, layout.span) {
        weighted_range across =
            weigh_window(params.grid.x, nodes_from(column, layout), params.taper_x);
        vfloat sums[TERM_PLANES];
        sum_window(params.blocks, terms, &across, &down, sums);
        vfloat du = tracked_offset(sums[TERM_PEAK], sums[TERM_SKEW_X], sums[TERM_CURVE_X]);
        vfloat dv = tracked_offset(sums[TERM_PEAK], sums[TERM_SKEW_Y], sums[TERM_CURVE_Y]);
        vfloat least =
            min_float(sums[TERM_PEAK], min_float(sums[TERM_CURVE_X], sums[TERM_CURVE_Y]));
        GLOBAL float *node = nodes + index_at(layout, 0, column, GROUP_INDEX);
        vmask tracked = (load_node(node, layout, NODE_FIELD + FIELD_ORIGIN) == ORIGIN_MEASURED) &
                        (least > FAINTEST_PEAK) &
                        (max_float(abs_float(du), abs_float(dv)) < FARTHEST_TRACKED);
        vshift predicted = load_shift(node, layout, NODE_PREDICTED);
        vshift found = {predicted.u + du, predicted.v + dv};
        store_shift(node, layout, NODE_FOUND, found);
        store_shift(node, layout, NODE_RUNNER_UP, found);
        store_node(node, layout, NODE_FOUND + FIELD_ORIGIN,
                   float_if(tracked, splat(ORIGIN_MEASURED)));
    }
}

KERNEL_FN vfloat sum_square(GLOBAL const float *plane, int pitch, vint corner)
{
    return (gather_float(plane, corner) + gather_float(plane + 1, corner)) +
           (gather_float(plane + pitch, corner) + gather_float(plane + pitch + 1, corner));
}

/* The shift is skew / (2 curve). What each patch of 2x2 blocks adds to the skew, beyond its share
 * of that shift, is noise; patches hold whole particles, so they are nearly independent. */
KERNEL_FN vfloat shift_deviation(plane_layout blocks, GLOBAL const float *skews,
                                 const weighted_range *across, const weighted_range *down,
                                 vfloat skew, vfloat curve)
{
    curve = max_float(curve, splat(FAINTEST_PEAK));
    vfloat ratio = clamp_float(skew / curve, splat(-2.0f), splat(2.0f));
    vint corner = down->first * blocks.pitch + across->first;
    vfloat variance = splat(0.0f);
    for (int row = 0; row < down->count - 1; row++) {
        for (int block = 0; block < across->count - 1; block++) {
            GLOBAL const float *patch = skews + row * blocks.pitch + block;
            vfloat excess = sum_square(patch, blocks.pitch, corner) -
                            ratio * sum_square(patch + blocks.size, blocks.pitch, corner);
            excess *= weight_at(down, (float)row + 0.5f) * weight_at(across, (float)block + 0.5f);
            variance += excess * excess;
        }
    }
    /* Four patches count each block. */
    return 0.25f * sqrt_float(variance) / curve;
}

KERNEL void estimate_uncertainty(KERNEL_PARAMS(track_params), GLOBAL const float *terms,
                                 GLOBAL float *nodes)
{
    const plane_layout layout = params.grid.nodes;
    weighted_range down = weigh_window(params.grid.y, splat_int(GROUP_INDEX), params.taper_y);
    FOR_ITEMS (column, layout.span) {
        weighted_range across =
            weigh_window(params.grid.x, nodes_from(column, layout), params.taper_x);
        vfloat sums[TERM_PLANES];
        sum_window(params.blocks, terms, &across, &down, sums);
        UNROLLED
        for (int axis = 0; axis < 2; axis++) {
            int skew = TERM_SKEW_X + 2 * axis;
            vfloat deviation =
                shift_deviation(params.blocks, terms + index_at(params.blocks, skew, 0, 0), &across,
                                &down, sums[skew], sums[skew + 1]);
            store_float(nodes + index_at(layout, NODE_UNCERTAINTY + axis, column, GROUP_INDEX),
                        min_float(deviation * params.noise_gain, splat(1.0f)));
        }
    }
}

#endif
