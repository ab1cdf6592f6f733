/* Once deformation has brought a window's peak near zero shift, five values of its correlation are
 * enough to follow it. They are sums of products of pixels: each product is made once, summed over
 * blocks, and shared by all the windows that overlap there. */
#ifndef MOTE_KERNELS_PIV_TRACK_H
#define MOTE_KERNELS_PIV_TRACK_H

#include "kernels/piv/peak_fit.h"
#include "kernels/piv/planes.h"

/* A peak further than this from zero shift, in px, is lost and must be searched for. */
#define FARTHEST_TRACKED 0.8f

/* A block whose two frames correlate less than this counts for less, in proportion: it holds
 * only noise, or a particle that left the light sheet. */
#define TRUSTED_CORRELATION 0.25f

enum { COLUMN_ENERGY = TERM_PLANES };

KERNEL_FN vfloat trust_in_block(LOCAL const float *columns, int block)
{
    vfloat energy = max_float(sum_block(columns, COLUMN_ENERGY, block), splat(FAINTEST_PEAK));
    vfloat correlation = 2.0f * sum_block(columns, TERM_PEAK, block) / energy;
    return clamp_float(correlation * (1.0f / TRUSTED_CORRELATION), splat(0.0f), splat(1.0f));
}

/* Narrow particles overlap less with those that have no partner, so they are measured better. */
KERNEL_FN vfloat sharpened(term_params params, GLOBAL const float *pixel)
{
    const int pitch = params.image.pitch;
    if (params.sharpening == 0.0f)
        return load_float(pixel);
    return load_float(pixel) -
           params.sharpening * ((load_float(pixel - 1) + load_float(pixel + 1)) +
                                (load_float(pixel - pitch) + load_float(pixel + pitch)));
}

KERNEL void sum_terms(KERNEL_PARAMS(term_params), GLOBAL const float *first,
                      GLOBAL const float *second, GLOBAL float *terms)
{
    tile part = tile_of_group(GROUP_INDEX, params.image.span, TILE_HEIGHT);
    FOR_ITEMS (column, part.width) {
        int index = index_at(params.image, 0, part.left + column, part.top);
        vfloat sums[TERM_PLANES] = {splat(0.0f)};
        vfloat energy = splat(0.0f);
        vfloat a = sharpened(params, first + index);
        vfloat b = sharpened(params, second + index);
        UNROLLED
        for (int row = 0; row < BLOCK; row++) {
            vfloat a_right = sharpened(params, first + index + 1);
            vfloat b_right = sharpened(params, second + index + 1);
            index += params.image.pitch;
            prefetch_pixels(first + index + (BLOCK + 1) * params.image.pitch);
            prefetch_pixels(second + index + (BLOCK + 1) * params.image.pitch);
            vfloat a_below = sharpened(params, first + index);
            vfloat b_below = sharpened(params, second + index);
            energy += a * a + b * b;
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
        store_float(local_memory + COLUMN_ENERGY * TILE_WIDTH + column, energy);
    }
    group_barrier();
    GLOBAL float *blocks = terms + index_at(params.blocks, 0, part.left / BLOCK, part.top / BLOCK);
    FOR_ITEMS (block, part.width / BLOCK) {
        vfloat trust = trust_in_block(local_memory, block);
        for (int term = 0; term < TERM_PLANES; term++) {
            vfloat sum = trust * sum_block(local_memory, term, block);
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

/* The weights of four blocks in a row. */
KERNEL_FN vrow weights_from(const weighted_range *range, float block)
{
    return (vrow){weight_at(range, block), weight_at(range, block + 1.0f),
                  weight_at(range, block + 2.0f), weight_at(range, block + 3.0f)};
}

KERNEL_FN vfloat weigh_blocks(GLOBAL const float *strip, vint first, vrow weights)
{
    vrow run = gather_run(strip, first);
    return (weights.x * run.x + weights.y * run.y) + (weights.z * run.z + weights.w * run.w);
}

KERNEL_FN void sum_down(track_params params, int node_row, GLOBAL const float *terms,
                        GLOBAL float *strips)
{
    const weighted_range down = weigh_window(params.grid.y, splat_int(node_row), params.taper_y);
    FOR_ITEMS (block, params.blocks.span) {
        GLOBAL const float *column = terms + index_at(params.blocks, 0, block, LANE(down.first, 0));
        vfloat sums[TERM_PLANES] = {splat(0.0f)};
        for (int row = 0; row < down.count; row++, column += params.blocks.pitch) {
            vfloat weight = weight_at(&down, (float)row);
            UNROLLED
            for (int term = 0; term < TERM_PLANES; term++)
                sums[term] += weight * load_node(column, params.blocks, term);
        }
        UNROLLED
        for (int term = 0; term < TERM_PLANES; term++)
            store_float(strips + index_at(params.strips, term, block, node_row), sums[term]);
    }
}

KERNEL_FN void sum_across(plane_layout layout, int node_row, GLOBAL const float *strips,
                          const weighted_range *across, vfloat *sums)
{
    const vint first = across->first + index_at(layout, 0, 0, node_row);
    UNROLLED
    for (int term = 0; term < TERM_PLANES; term++)
        sums[term] = splat(0.0f);
    for (int block = 0; block < across->count; block += 4) {
        vrow weights = weights_from(across, (float)block);
        UNROLLED
        for (int term = 0; term < TERM_PLANES; term++)
            sums[term] += weigh_blocks(strips + term * layout.size + block, first, weights);
    }
}

KERNEL_FN vfloat tracked_offset(vfloat peak, vfloat skew, vfloat curve)
{
    return gaussian_offset(peak - 0.5f * (curve + skew), peak, peak - 0.5f * (curve - skew));
}

/* Follows the peaks that the last iteration accepted, and marks all others as not found. */
KERNEL void track_peaks(KERNEL_PARAMS(track_params), GLOBAL const float *terms,
                        GLOBAL float *strips, GLOBAL float *nodes)
{
    const plane_layout layout = params.grid.nodes;
    sum_down(params, GROUP_INDEX, terms, strips);
    group_barrier();
    FOR_ITEMS (column, layout.span) {
        weighted_range across =
            weigh_window(params.grid.x, nodes_from(column, layout), params.taper_x);
        vfloat sums[TERM_PLANES];
        sum_across(params.strips, GROUP_INDEX, strips, &across, sums);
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

#endif
