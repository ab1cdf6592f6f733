/* The kernels that every transport program has. A program includes its physics before this file,
 * and that defines
 *     zone_contents, enter_zones              what particles find in their zones
 *     collide_packs
 *     keys_of, column_value                   where a score is filed, and how much it is
 *     filter_group                            a particle's key in the tables of energy filters
 *     source_group                            the `group` that a source gives a neutron
 *     describe_fission, emit_fission_neutron  to a fission site and back */
#ifndef MOTE_KERNELS_TRANSPORT_KERNELS_H
#define MOTE_KERNELS_TRANSPORT_KERNELS_H

#include "kernels/transport/source.h"
#include "kernels/transport/tracking.h"

KERNEL_FN int items_in_group(const transport_params *params, int group)
{
    int left = params->count - group * ITEMS_PER_GROUP;
    return left < ITEMS_PER_GROUP ? left : ITEMS_PER_GROUP;
}

/* Points are given as the rows of fission sites. */
KERNEL void locate_points(KERNEL_PARAMS(transport_params), GLOBAL const float *tables,
                          GLOBAL const float *points, GLOBAL int32_t *zones)
{
    int first = GROUP_INDEX * ITEMS_PER_GROUP;
    FOR_ITEMS (item, items_in_group(&params, GROUP_INDEX)) {
        vint index = min_int(lane_items(first + item), splat_int(params.count - 1)) * 8;
        place at = make_place(xyz(gather_row(points, index)), xyz(gather_row(points + 4, index)));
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
        store_birth(&params, births, first + item, &born);
    }
}

KERNEL void emit_from_fission(KERNEL_PARAMS(transport_params), GLOBAL const float *tables,
                              GLOBAL const float *sites, GLOBAL float *births)
{
    int first = GROUP_INDEX * ITEMS_PER_GROUP;
    FOR_ITEMS (item, items_in_group(&params, GROUP_INDEX)) {
        birth born = fission_birth(tables, &params, sites, lane_items(first + item));
        store_birth(&params, births, first + item, &born);
    }
}

enum { LARGE_TALLY_SUMS = 1 << 19 };

KERNEL_FN void open_scoreboard(scoreboard *board, const transport_params *params,
                               GLOBAL const float *tables, GLOBAL uint64_t *sums, int group)
{
    size_t copy = (size_t)(group % params->tallies.copies);
    board->tables = tables;
    board->params = &params->tallies;
    board->groups = params->physics.groups;
    board->counts.sums = sums + copy * (size_t)params->tallies.copy_size;
    board->counts.is_shared = params->tallies.is_shared != 0;
    board->counts.is_large = params->tallies.copy_size > LARGE_TALLY_SUMS;
    keep_counts_apart(&board->counts, params->tallies.kept_apart, params->tallies.fine_sums,
                      params->tallies.copy_size + 2 * group * params->tallies.kept_apart);
}

KERNEL_FN void report_progress(wave *run)
{
    if (LANES > 1)
        resume_flights(&run->board, 1);
    settle_counts(&run->board.counts);
    if (run->finished)
        fetch_add(&run->status->finished, run->finished);
    if (run->board.counts.has_overflowed)
        raise_flags(&run->status->faults, FAULT_OVERFLOW);
    if (run->params->counts_lanes) {
        GLOBAL lane_census *census = &run->status->lanes;
        fetch_add(&census->live_steps, run->live_steps);
        count_lane_steps(&census->steps, &census->work_items, run->lane_steps);
    }
}

/* Returns whether any history is left. */
KERNEL_FN bool refill_packs(wave *run, worker_pool *pool, bool is_precise)
{
    int busy_lanes = 0;
    FOR_PACKS (i) {
        replace_finished(run, pool, &pool->packs[i], is_precise);
        busy_lanes += count_lanes(pool->packs[i].fate != FATE_UNBORN);
    }
    while (packs_in_use(run) > 1 && busy_lanes <= (run->pack_count - 1) * LANES)
        give_up_last_pack(run, pool->packs);
    if (busy_lanes == 0)
        return false;
    run->live_steps += (uint32_t)busy_lanes;
    run->lane_steps += (uint32_t)(packs_in_use(run) * LANES);
    return true;
}

KERNEL_FN void keep_within_windows(wave *run, particles *packs, bool is_precise)
{
    for (int i = 0; i < packs_in_use(run) && run->params->windows.set_count; i++)
        apply_windows(run, &packs[i], (score_keys){.group = filter_group(run, &packs[i])},
                      is_precise);
}

/* Advances a worker's histories by a bounded number of steps, each one a call of `take_step`. */
#define TRACKING_KERNEL(name, is_precise, take_step)                                               \
    KERNEL void name(KERNEL_PARAMS(transport_params), GLOBAL const float *tables,                  \
                     GLOBAL float *births, GLOBAL worker_pool *pools,                              \
                     GLOBAL history_outcome *outcomes, GLOBAL uint64_t *sums,                      \
                     GLOBAL wave_status *status)                                                   \
    {                                                                                              \
        wave run = {&params, tables, births, outcomes, status, .pack_count = PACKS};               \
        open_scoreboard(&run.board, &params, tables, sums, GROUP_INDEX);                           \
        worker_pool pool = pools[WORKER_INDEX];                                                    \
        for (int step = 0; step < params.steps && refill_packs(&run, &pool, is_precise); step++) { \
            take_step;                                                                             \
            keep_within_windows(&run, pool.packs, is_precise);                                     \
        }                                                                                          \
        report_progress(&run);                                                                     \
        pools[WORKER_INDEX] = pool;                                                                \
    }

TRACKING_KERNEL(track_by_surfaces, false, step_by_surfaces(&run, pool.packs, false))
TRACKING_KERNEL(track_precisely, true, step_by_surfaces(&run, pool.packs, true))

#endif
