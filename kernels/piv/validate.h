/* Rejects vectors that disagree with their neighbours, and fills the gaps. */
#ifndef MOTE_KERNELS_PIV_VALIDATE_H
#define MOTE_KERNELS_PIV_VALIDATE_H

#include "kernels/piv/planes.h"

#define ABSENT 1e18f /* sorts after every real value */

/* Unless a vector and half its neighbours have this peak ratio, their spread counts for no more
 * than this many pixels: otherwise a patch of noise would vouch for itself. */
#define DISTINCT_PEAK_RATIO 1.5f
#define SPREAD_OF_NOISE 0.5f

/* One false pair of particles misleads all the windows that overlap on it. So a vector this far
 * from its prediction, in px, must also agree with the ring of nodes beyond its neighbours. */
#define SURPRISE 2.0f

KERNEL_FN void order_pair(vfloat *values, int low, int high)
{
    vfloat lower = min_float(values[low], values[high]);
    values[high] = max_float(values[low], values[high]);
    values[low] = lower;
}

/* The median of the `count` values that are not ABSENT, by Batcher's sorting network. */
KERNEL_FN vfloat median_of_eight(vfloat *values, vint count)
{
    const int network[19][2] = {{0, 1}, {2, 3}, {4, 5}, {6, 7}, {0, 2}, {1, 3}, {4, 6},
                                {5, 7}, {1, 2}, {5, 6}, {0, 4}, {1, 5}, {2, 6}, {3, 7},
                                {2, 4}, {3, 5}, {1, 2}, {3, 4}, {5, 6}};
    UNROLLED
    for (int step = 0; step < 19; step++)
        order_pair(values, network[step][0], network[step][1]);
    vfloat lower = splat(0.0f);
    vfloat upper = splat(0.0f);
    UNROLLED
    for (int rank = 0; rank <= 4; rank++) {
        lower = select_float(count > 2 * rank, values[rank], lower);
        upper = select_float((count >= 2 * rank) & (count > 0), values[rank], upper);
    }
    return 0.5f * (lower + upper);
}

KERNEL_FN vfloat distance_between(vshift a, vshift b)
{
    return sqrt_float((a.u - b.u) * (a.u - b.u) + (a.v - b.v) * (a.v - b.v));
}

KERNEL_FN vmask was_found(GLOBAL const float *node, validate_params params)
{
    return (load_node(node, params.nodes, NODE_KIND) == KIND_OPEN) &
           (load_node(node, params.nodes, NODE_FOUND + FIELD_ORIGIN) == ORIGIN_MEASURED) &
           (load_node(node, params.nodes, NODE_PEAK_RATIO) >= params.least_ratio);
}

KERNEL_FN vmask is_distinct(GLOBAL const float *node, validate_params params)
{
    return load_node(node, params.nodes, NODE_PEAK_RATIO) >= DISTINCT_PEAK_RATIO;
}

/* Neighbours i and 7 - i lie opposite each other. */
typedef struct {
    vshift shifts[8];
    vint count, distinct_count;
    vshift median;
    vfloat spread;
} neighbourhood;

KERNEL_FN void survey_neighbours(GLOBAL const float *node, validate_params params, int ring,
                                 neighbourhood *around)
{
    vfloat us[8];
    vfloat vs[8];
    around->count = around->distinct_count = splat_int(0);
    UNROLLED
    for (int i = 0; i < 8; i++) {
        int place = i < 4 ? i : i + 1;
        GLOBAL const float *other =
            node + ring * ((place / 3 - 1) * params.nodes.pitch + place % 3 - 1);
        vmask present = was_found(other, params);
        around->shifts[i] = select_shift(present, load_shift(other, params.nodes, NODE_FOUND),
                                         (vshift){splat(ABSENT), splat(ABSENT)});
        around->count += int_if(present, splat_int(1));
        around->distinct_count += int_if(present & is_distinct(other, params), splat_int(1));
        us[i] = around->shifts[i].u;
        vs[i] = around->shifts[i].v;
    }
    around->median =
        (vshift){median_of_eight(us, around->count), median_of_eight(vs, around->count)};
    vfloat distances[8];
    UNROLLED
    for (int i = 0; i < 8; i++)
        distances[i] = distance_between(around->shifts[i], around->median);
    around->spread = median_of_eight(distances, around->count);
}

/* The crest of a thin jet differs from most of its neighbours, but not from those along it. */
KERNEL_FN vmask lies_on_ridge(vshift shift, const neighbourhood *around, float tolerance)
{
    vmask on_ridge = no_lanes();
    UNROLLED
    for (int i = 0; i < 4; i++)
        on_ridge |= (distance_between(shift, around->shifts[i]) <= tolerance) &
                    (distance_between(shift, around->shifts[7 - i]) <= tolerance);
    return on_ridge;
}

/* The normalised median test (Westerweel and Scarano, 2005), on the vector as a whole. */
KERNEL_FN vmask passes_median_test(vshift shift, const neighbourhood *around, vmask distinct,
                                   float limit, float noise)
{
    vmask trusted = distinct & (2 * around->distinct_count >= around->count);
    vfloat spread =
        select_float(trusted, around->spread, min_float(around->spread, splat(SPREAD_OF_NOISE)));
    vmask agrees = distance_between(shift, around->median) <= limit * (spread + noise);
    return (agrees & (around->count > 0)) | (distinct & (around->count < 2)) |
           lies_on_ridge(shift, around, 2.0f * limit * noise);
}

/* One of a window's two peaks, on its way through the tests. */
typedef struct {
    vshift shift;
    vmask passes, is_in_doubt;
} candidate;

KERNEL_FN void test_candidate(candidate *peak, const neighbourhood *around, vshift predicted,
                              vmask distinct, float limit, float noise)
{
    peak->passes &= mask_not(peak->is_in_doubt) |
                    passes_median_test(peak->shift, around, distinct, limit, noise);
    peak->is_in_doubt = peak->passes & (distance_between(peak->shift, predicted) > SURPRISE);
}

/* The older test, against a share of the median's length, in place of all the others. */
KERNEL_FN void test_against_share(candidate *peak, const neighbourhood *around, float share)
{
    vfloat length = distance_between(around->median, (vshift){splat(0.0f), splat(0.0f)});
    peak->passes &=
        (around->count == 0) | (distance_between(peak->shift, around->median) <= share * length);
}

KERNEL void validate_vectors(KERNEL_PARAMS(validate_params), GLOBAL float *nodes)
{
    const plane_layout layout = params.nodes;
    const int rings = params.limit > 0.0f || params.share > 0.0f ? 2 : 0;
    FOR_ITEMS (item, layout.pitch) {
        GLOBAL float *node =
            nodes + index_at(layout, 0, item - GRID_MARGIN, GROUP_INDEX - GHOST_NODES);
        vshift predicted = load_shift(node, layout, NODE_PREDICTED);
        vmask found = was_found(node, params);
        vmask distinct = is_distinct(node, params);
        candidate best = {load_shift(node, layout, NODE_FOUND), found, found};
        candidate second = {load_shift(node, layout, NODE_RUNNER_UP), found, found};
        for (int ring = 1; ring <= rings && any_lane(best.is_in_doubt | second.is_in_doubt);
             ring++) {
            neighbourhood around;
            survey_neighbours(node, params, ring, &around);
            if (params.share > 0.0f) {
                test_against_share(&best, &around, params.share);
                test_against_share(&second, &around, params.share);
                break;
            }
            float noise = ring == 1 ? params.noise : params.noise + SPREAD_OF_NOISE;
            test_candidate(&best, &around, predicted, distinct, params.limit, noise);
            test_candidate(&second, &around, predicted, distinct, params.limit, noise);
        }
        vshift fallback = select_shift(second.passes, second.shift, predicted);
        store_shift(node, layout, NODE_FIELD, select_shift(best.passes, best.shift, fallback));
        store_node(node, layout, NODE_FIELD + FIELD_ORIGIN,
                   float_if(best.passes | second.passes, splat(ORIGIN_MEASURED)));
    }
}

/* Weighted sums of a quantity, and of it times x and y, over a node's neighbours. */
typedef struct {
    vfloat plain, x, y;
} moments;

KERNEL_FN void add_moments(moments *sums, vfloat value, int x, int y)
{
    sums->plain += value;
    sums->x += value * (float)x;
    sums->y += value * (float)y;
}

/* The least-squares plane through the known vectors up to two nodes away, at this node. A small
 * penalty on its slope keeps it level in directions where the neighbours say nothing. */
KERNEL_FN vshift fit_plane(GLOBAL const float *node, fill_params params, vfloat least_origin)
{
    const vfloat slope_penalty =
        select_float(least_origin == ORIGIN_REPLACED, splat(0.02f), splat(0.0005f));
    const moments none = {splat(0.0f), splat(0.0f), splat(0.0f)};
    moments ones = none, xs = none, ys = none, us = none, vs = none;
    for (int y = -2; y <= 2; y++) {
        UNROLLED
        for (int x = -2; x <= 2; x++) {
            GLOBAL const float *other = node + y * params.nodes.pitch + x;
            vmask known =
                load_node(other, params.nodes, params.from + FIELD_ORIGIN) >= least_origin;
            int square = x * x + y * y;
            vfloat weight = float_if(known, splat(1.0f / (float)(1 + square * square)));
            vshift shift = load_shift(other, params.nodes, params.from);
            add_moments(&ones, weight, x, y);
            add_moments(&xs, weight * (float)x, x, y);
            add_moments(&ys, weight * (float)y, x, y);
            add_moments(&us, weight * shift.u, x, y);
            add_moments(&vs, weight * shift.v, x, y);
        }
    }
    vfloat share = 1.0f / max_float(ones.plain, splat(1e-3f));
    vfloat mean_x = ones.x * share;
    vfloat mean_y = ones.y * share;
    vfloat xx = xs.x * share - mean_x * mean_x + slope_penalty;
    vfloat xy = xs.y * share - mean_x * mean_y;
    vfloat yy = ys.y * share - mean_y * mean_y + slope_penalty;
    vfloat determinant = xx * yy - xy * xy;
    vfloat lever_x = (yy * mean_x - xy * mean_y) / determinant;
    vfloat lever_y = (xx * mean_y - xy * mean_x) / determinant;
    vfloat level = 1.0f + (lever_x * mean_x + lever_y * mean_y);
    return (vshift){(us.plain * level - (us.x * lever_x + us.y * lever_y)) * share,
                    (vs.plain * level - (vs.x * lever_x + vs.y * lever_y)) * share};
}

KERNEL_FN vfloat best_origin_around(GLOBAL const float *node, fill_params params)
{
    vfloat best = splat(ORIGIN_NONE);
    UNROLLED
    for (int place = 0; place < 9; place++)
        best =
            max_float(best, load_node(node + (place / 3 - 1) * params.nodes.pitch + place % 3 - 1,
                                      params.nodes, params.from + FIELD_ORIGIN));
    return best;
}

/* Grows the known part of the field by one node. Real vectors never draw on extrapolated ones. */
KERNEL void fill_gaps(KERNEL_PARAMS(fill_params), GLOBAL float *nodes)
{
    const plane_layout layout = params.nodes;
    FOR_ITEMS (item, layout.pitch) {
        int column = item - GRID_MARGIN;
        GLOBAL float *node = nodes + index_at(layout, 0, column, GROUP_INDEX - GHOST_NODES);
        vshift shift = load_shift(node, layout, params.from);
        vfloat origin = load_node(node, layout, params.from + FIELD_ORIGIN);
        vfloat filled = select_float(load_node(node, layout, NODE_KIND) == KIND_MASKED,
                                     splat(ORIGIN_EXTRAPOLATED), splat(ORIGIN_REPLACED));
        vmask fills = (origin == ORIGIN_NONE) & (best_origin_around(node, params) >= filled) &
                      is_within(lane_items(column), -GHOST_NODES, layout.width + GHOST_NODES);
        if (any_lane(fills))
            shift = select_shift(fills, fit_plane(node, params, filled), shift);
        store_shift(node, layout, params.to, shift);
        store_node(node, layout, params.to + FIELD_ORIGIN, select_float(fills, filled, origin));
    }
}

#endif
