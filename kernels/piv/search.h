/* Searches the whole correlation of each window for its two highest peaks. A work-group takes one
 * window per lane at a time. */
#ifndef MOTE_KERNELS_PIV_SEARCH_H
#define MOTE_KERNELS_PIV_SEARCH_H

#include "kernels/piv/correlate.h"
#include "kernels/piv/peak_fit.h"

#define HIGHEST_PEAK_RATIO 100.0f
/* Peaks whose heights are within this ratio are told apart by their breadth. */
#define CLOSE_PEAK_RATIO 1.15f

/* A candidate is a height with its column in the lowest bits, so that one maximum finds both. */
enum { COLUMN_BITS = 0xff };

KERNEL_FN vfloat highest_of_three(workspace above, workspace row, workspace below, int column)
{
    return max_float(max_float(read_slot(above, 2 * column), read_slot(below, 2 * column)),
                     read_slot(row, 2 * column));
}

/* Notes the two highest local maxima of each row that is within reach. */
KERNEL_FN void scan_rows(const correlator *window)
{
    const int left = window->x.size / 2 - window->x.reach;
    FOR_EACH_ITEM (item, 2 * window->y.reach + 1) {
        int y = window->y.size / 2 - window->y.reach + item;
        workspace above = correlation_row(window, y - 1);
        workspace row = correlation_row(window, y);
        workspace below = correlation_row(window, y + 1);
        vfloat before = highest_of_three(above, row, below, left - 1);
        vfloat here = highest_of_three(above, row, below, left);
        vfloat best = splat(FAINTEST_PEAK);
        vfloat second = best;
        for (int x = left; x <= left + 2 * window->x.reach; x++) {
            vfloat after = highest_of_three(above, row, below, x + 1);
            vfloat height = read_slot(row, 2 * x);
            vfloat candidate = float_if(height >= max_float(max_float(before, here), after),
                                        float_from_bits((bits_of(height) & ~COLUMN_BITS) | x));
            second = max_float(second, min_float(best, candidate));
            best = max_float(best, candidate);
            before = here;
            here = after;
        }
        write_slot(extras_of(window, y), ROW_PEAKS, best);
        write_slot(extras_of(window, y), ROW_PEAKS + 1, second);
    }
}

typedef struct {
    vfloat candidate;
    vint row;
} row_peak;

KERNEL_FN void rank_peak(vfloat candidate, int row, row_peak *best, row_peak *second)
{
    vmask is_best = candidate > best->candidate;
    vint displaced_row = select_int(is_best, best->row, splat_int(row));
    vfloat displaced = min_float(candidate, best->candidate);
    second->row = select_int(displaced > second->candidate, displaced_row, second->row);
    second->candidate = max_float(displaced, second->candidate);
    best->row = select_int(is_best, splat_int(row), best->row);
    best->candidate = max_float(candidate, best->candidate);
}

/* The share of particle pairs that a shift keeps inside the window (Westerweel, 1997). */
KERNEL_FN vfloat pairs_kept(const transform_axis *axis, int window, vfloat shift)
{
    return axis->margin > 0 ? splat(1.0f) : 1.0f - abs_float(shift) / (float)window;
}

KERNEL_FN vfloat refine_shift(const transform_axis *axis, int window, vint slot, vfloat before,
                              vfloat peak, vfloat after)
{
    vfloat shift = to_float(slot - axis->size / 2);
    return shift + gaussian_offset(before / pairs_kept(axis, window, shift - 1.0f),
                                   peak / pairs_kept(axis, window, shift),
                                   after / pairs_kept(axis, window, shift + 1.0f));
}

typedef struct {
    vshift shift;
    vfloat height, surroundings;
    vmask exists;
} fitted_peak;

KERNEL_FN fitted_peak fit_peak(const correlator *window, row_peak found)
{
    fitted_peak peak;
    peak.exists = found.candidate > FAINTEST_PEAK;
    vint column = select_int(peak.exists, bits_of(found.candidate) & COLUMN_BITS,
                             splat_int(window->x.size / 2));
    vfloat around[3][3];
    peak.surroundings = splat(0.0f);
    UNROLLED
    for (int dy = 0; dy < 3; dy++) {
        vint row = found.row + (dy - 1);
        vint slot = (row & ~1) * window->pitch + (row & 1) + 2 * column;
        UNROLLED
        for (int dx = 0; dx < 3; dx++) {
            around[dy][dx] = gather_slot(window->space, slot + 2 * (dx - 1));
            if (dx != 1 || dy != 1)
                peak.surroundings += around[dy][dx];
        }
    }
    peak.height = float_if(peak.exists, around[1][1]);
    peak.shift.u =
        refine_shift(&window->x, window->width, column, around[1][0], peak.height, around[1][2]);
    peak.shift.v = refine_shift(&window->y, window->height, found.row, around[0][1], peak.height,
                                around[2][1]);
    return peak;
}

KERNEL_FN vfloat correlation_coefficient(const correlator *window, vfloat height)
{
    const float second_area =
        (float)((window->width + 2 * window->x.margin) * (window->height + 2 * window->y.margin));
    const float first_area = (float)(window->width * window->height);
    const vfloat least = splat(FAINTEST_PEAK);
    vfloat first = read_slot(extras_of(window, 0), ROW_ENERGY);
    vfloat second = read_slot(extras_of(window, 0), ROW_ENERGY + 1) * (first_area / second_area);
    vfloat norm = sqrt_float(max_float(first, least)) * sqrt_float(max_float(second, least));
    return min_float(height / norm, splat(1.0f));
}

KERNEL_FN void scatter_node(GLOBAL float *nodes, plane_layout layout, int plane, vint node,
                            vmask wanted, vfloat value)
{
    FOR_SET_LANES (j, wanted)
        nodes[plane * layout.size + LANE(node, j)] = LANE(value, j);
}

KERNEL_FN void report_peaks(const correlator *window, GLOBAL float *nodes, plane_layout layout,
                            vint node, vmask wanted)
{
    const int centre = window->y.size / 2;
    row_peak ranked[2] = {{splat(FAINTEST_PEAK), splat_int(centre)},
                          {splat(FAINTEST_PEAK), splat_int(centre)}};
    for (int y = centre - window->y.reach; y <= centre + window->y.reach; y++) {
        rank_peak(read_slot(extras_of(window, y), ROW_PEAKS), y, &ranked[0], &ranked[1]);
        rank_peak(read_slot(extras_of(window, y), ROW_PEAKS + 1), y, &ranked[0], &ranked[1]);
    }
    fitted_peak best = fit_peak(window, ranked[0]);
    fitted_peak second = fit_peak(window, ranked[1]);
    vfloat floor = max_float(best.height / HIGHEST_PEAK_RATIO, splat(FAINTEST_PEAK));
    vfloat ratio = max_float(best.height / max_float(second.height, floor), splat(1.0f));
    vmask swap =
        second.exists & (ratio < CLOSE_PEAK_RATIO) & (second.surroundings > best.surroundings);
    vshift chosen = select_shift(swap, second.shift, best.shift);
    vshift other = select_shift(second.exists & mask_not(swap), second.shift, best.shift);
    vfloat u = gather_float(nodes + NODE_PREDICTED * layout.size, node);
    vfloat v = gather_float(nodes + (NODE_PREDICTED + 1) * layout.size, node);
    scatter_node(nodes, layout, NODE_FOUND + FIELD_U, node, wanted, u + chosen.u);
    scatter_node(nodes, layout, NODE_FOUND + FIELD_V, node, wanted, v + chosen.v);
    scatter_node(nodes, layout, NODE_FOUND + FIELD_ORIGIN, node, wanted,
                 float_if(best.exists, splat(ORIGIN_MEASURED)));
    scatter_node(nodes, layout, NODE_RUNNER_UP + FIELD_U, node, wanted, u + other.u);
    scatter_node(nodes, layout, NODE_RUNNER_UP + FIELD_V, node, wanted, v + other.v);
    scatter_node(nodes, layout, NODE_PEAK_RATIO, node, wanted, ratio);
    scatter_node(nodes, layout, NODE_CORRELATION, node, wanted,
                 correlation_coefficient(window, best.height));
}

KERNEL_FN void exchange_sum(GLOBAL float *sum, workspace row, int slot, bool adding)
{
    if (adding)
        store_float(sum, load_float(sum) + read_slot(row, slot));
    else
        write_slot(row, slot, load_float(sum));
}

/* Adds the part of the correlation that a search reads, and both energies, to an ensemble's sums;
 * or fetches those sums in its place. Ranks add them up, so their order is the same everywhere. */
KERNEL_FN void exchange_sums(const correlator *window, GLOBAL float *sums, int first, bool adding)
{
    const int columns = 2 * window->x.reach + 3;
    const int rows = 2 * window->y.reach + 3;
    sums += (int64_t)(first - first % MAX_LANES) * (columns * rows + 2) + first % MAX_LANES;
    FOR_EACH_ITEM (frame, 2)
        exchange_sum(sums + (columns * rows + frame) * MAX_LANES, extras_of(window, 0),
                     ROW_ENERGY + frame, adding);
    FOR_EACH_ITEM (column, columns)
        for (int row = 0; row < rows; row++)
            exchange_sum(sums + (row * columns + column) * MAX_LANES,
                         correlation_row(window, (window->y.size - rows + 1) / 2 + row),
                         window->x.size - columns + 1 + 2 * column, adding);
}

KERNEL_FN vmask needs_search(const search_params *params, GLOBAL const float *nodes, vint node)
{
    const int size = params->grid.nodes.size;
    if (params->mode == SEARCH_ADD_TO_SUMS)
        return all_lanes();
    vmask open = gather_float(nodes + NODE_KIND * size, node) == KIND_OPEN;
    if (!params->only_lost)
        return open;
    return open & (gather_float(nodes + (NODE_FOUND + FIELD_ORIGIN) * size, node) == ORIGIN_NONE);
}

/* `first` numbers the first lane's window in an ensemble, which has no stacks. */
KERNEL_FN void search_window(const search_params *params, const correlator *window,
                             const window_pixels *pixels, GLOBAL float *sums, int first,
                             GLOBAL float *nodes, vint node, vmask wanted)
{
    if (params->mode != SEARCH_SUMS)
        correlate(window, params->fixed_side, pixels);
    group_barrier();
    if (params->mode != SEARCH_PAIR)
        exchange_sums(window, sums, first, params->mode == SEARCH_ADD_TO_SUMS);
    group_barrier();
    if (params->mode != SEARCH_ADD_TO_SUMS)
        scan_rows(window);
    group_barrier();
    FOR_EACH_ITEM (once, params->mode != SEARCH_ADD_TO_SUMS)
        report_peaks(window, nodes, params->grid.nodes, node, wanted);
    group_barrier();
}

/* Stacks are numbered across the grid and then down. Each lane takes one. */
KERNEL_FN void search_stacks(const search_params *params, const correlator *window,
                             window_pixels pixels, GLOBAL float *sums, GLOBAL float *nodes,
                             int first, int count)
{
    const node_grid grid = params->grid;
    const vint number = min_int(lane_items(first), splat_int(count - 1));
    const vint tier = number / grid.nodes.width;
    const vint column = number - tier * grid.nodes.width;
    const int stack = LANES == 1 ? 1 : params->stack;
    for (int level = 0; level < stack; level++) {
        vint row = min_int(tier * stack + level, splat_int(grid.nodes.height - 1));
        vint node = row * grid.nodes.pitch + column + grid.nodes.origin;
        vmask wanted = (lane_items(first) < count) & (row == tier * stack + level) &
                       needs_search(params, nodes, node);
        pixels.corner = window_start(grid.y, row) * params->image.pitch +
                        window_start(grid.x, column) + params->image.origin;
        if (any_lane(wanted))
            search_window(params, window, &pixels, sums, first, nodes, node, wanted);
        pixels.kept_rows = any_lane(wanted) ? window->y.size / 2 : 0;
        pixels.swap ^= window->y.size / 2;
    }
}

KERNEL void search_windows(KERNEL_PARAMS(search_params), GLOBAL const float *first,
                           GLOBAL const float *second, GLOBAL const float *roots,
                           GLOBAL const int32_t *slots, GLOBAL float *scratch, GLOBAL float *sums,
                           GLOBAL float *nodes)
{
    const node_grid grid = params.grid;
    const int count = grid.nodes.width * ((grid.nodes.height - 1) / params.stack + 1);
    const int pitch = WORKSPACE_PITCH(params.x.size, LANES);
    if (params.is_outside)
        scratch += GROUP_INDEX * pitch * params.y.size * LANES;
    const workspace space = open_workspace(local_memory, scratch, params.is_outside);
    const correlator window = {
        .space = space,
        .spectra = workspace_from(space, params.stack > 1 ? pitch * params.y.size : 0),
        .x = params.x,
        .y = params.y,
        .width = grid.x.window,
        .height = grid.y.window,
        .pitch = pitch,
        .is_fixed = false,
        .roots = roots,
        .slots = slots};
    const window_pixels pixels = {first, second, params.image.pitch, splat_int(0), 0, 0};
    /* A group's windows are neighbours, which share pixels in the cache. */
    const int share = ((count - 1) / (GROUP_COUNT * LANES) + 1) * LANES;
    const int end = count < (GROUP_INDEX + 1) * share ? count : (GROUP_INDEX + 1) * share;
    for (int start = GROUP_INDEX * share; start < end; start += LANES)
        search_stacks(&params, &window, pixels, sums, nodes, start, count);
}

#endif
