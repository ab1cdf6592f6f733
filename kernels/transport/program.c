/* The transport kernels. */
#include "kernels/transport/source.h"
#include "kernels/transport/tracking.h"

KERNEL_FN int items_in_group(const transport_params *params, int group)
{
    int left = params->count - group * ITEMS_PER_GROUP;
    return left < ITEMS_PER_GROUP ? left : ITEMS_PER_GROUP;
}

/* Points are given as the rows of fission sites. */
KERNEL void locate_points(KERNEL_PARAMS(transport_params), GLOBAL const float *tables,
                          GLOBAL const fission_site *points, GLOBAL int32_t *zones)
{
    int first = GROUP_INDEX * ITEMS_PER_GROUP;
    FOR_ITEMS (item, items_in_group(&params, GROUP_INDEX)) {
        vint index = min_int(lane_items(first + item), splat_int(params.count - 1)) * 8;
        place at = make_place(xyz(gather_row(points->position, index)),
                              xyz(gather_row(points->position_low, index)));
        vec3 direction = {splat(0.48f), splat(0.6f), splat(0.64f)};
        store_int(zones + first + item, zone_entered(tables, &params, at, direction, all_lanes()));
    }
}

KERNEL void emit_from_source(KERNEL_PARAMS(transport_params), GLOBAL const float *tables,
                             GLOBAL wave_status *status, GLOBAL float *births)
{
    int first = GROUP_INDEX * ITEMS_PER_GROUP;
    FOR_ITEMS (item, items_in_group(&params, GROUP_INDEX)) {
        if (read_flags(&status->faults))
            return;
        birth born = source_birth(tables, &params, status, lane_items(first + item));
        store_birth(births + first + item, (size_t)params.stride, &born);
    }
}

KERNEL void emit_from_fission(KERNEL_PARAMS(transport_params), GLOBAL const float *tables,
                              GLOBAL const fission_site *sites, GLOBAL float *births)
{
    int first = GROUP_INDEX * ITEMS_PER_GROUP;
    FOR_ITEMS (item, items_in_group(&params, GROUP_INDEX)) {
        birth born = fission_birth(tables, &params, sites, lane_items(first + item));
        store_birth(births + first + item, (size_t)params.stride, &born);
    }
}

/* The three ways of tracking differ only in two constants, which the compiler folds. */
#define TRACKING_KERNEL(name, uses_delta, is_precise)                                              \
    KERNEL void name(KERNEL_PARAMS(transport_params), GLOBAL const float *tables,                  \
                     GLOBAL float *births, GLOBAL worker_pool *pools,                              \
                     GLOBAL history_outcome *outcomes, GLOBAL uint64_t *sums,                      \
                     GLOBAL wave_status *status)                                                   \
    {                                                                                              \
        size_t copy = (size_t)(GROUP_INDEX % params.tallies.copies);                               \
        scoreboard board = {tables, sums + copy * (size_t)params.tallies.copy_size,                \
                            &params.tallies, params.physics.groups, false};                        \
        wave run = {&params, tables, births, outcomes, status, board, 0};                          \
        track(&run, pools + WORKER_INDEX, uses_delta, is_precise);                                 \
    }

TRACKING_KERNEL(track_by_delta, true, false)
TRACKING_KERNEL(track_by_surfaces, false, false)
TRACKING_KERNEL(track_precisely, false, true)

EXPORT_KERNELS(TRANSPORT_KERNELS)
