/* Delta tracking: fly as if the medium were the densest, then look where that was. */
#ifndef MOTE_KERNELS_TRANSPORT_DELTA_H
#define MOTE_KERNELS_TRANSPORT_DELTA_H

#include "kernels/transport/collision.h"
#include "kernels/transport/tracking.h"

KERNEL_FN void plan_delta_flight(const wave *run, const particles *pack, vfloat shortest_path,
                                 flight_plan *flight)
{
    vmask mask = is_alive(pack);
    vfloat length = flight->optical_path * shortest_path;
    vmask is_in_gap = mask & (pack->gaps > 0);
    if (any_lane(is_in_gap)) {
        length = select_float(is_in_gap, nudge(run, pack), length);
        flight->collides |= is_in_gap;
    }
    ray path = make_ray(&run->params->geometry, pack->at, pack->direction, false);
    marker_ahead marker = no_marker();
    approach_hull(run->tables, &run->params->geometry, &path, mask, &marker, false);
    vmask crosses = marker.distance <= length;
    flight->marker = int_if(crosses, marker.node);
    flight->length = min_float(length, marker.distance);
    flight->collides &= mask_not(crosses);
}

/* Woodcock: a collision sampled from the majorant is real with probability total / majorant. */
KERNEL_FN vmask is_real_collision(vfloat total, vfloat shortest_path, vuint word)
{
    return uniform(word) < total * shortest_path;
}

KERNEL_FN void step_by_delta(wave *run, particles *packs)
{
    const geometry_params *geometry = &run->params->geometry;
    flight_plan flights[PACKS];
    geometry_walk walks[PACKS];
    vfloat shortest_paths[PACKS];
    FOR_PACKS (i)
        shortest_paths[i] =
            gather_short(run->tables + run->params->physics.majorants, packs[i].group);
    draw_flights(run, packs, flights);
    FOR_PACKS (i) {
        if (any_lane(is_alive(&packs[i]))) {
            plan_delta_flight(run, &packs[i], shortest_paths[i], &flights[i]);
            zone_contents unknown = {.zone = splat_int(0)};
            score_keys keys = keys_of(&packs[i], &unknown, &flights[i]);
            fly(run, &packs[i], &flights[i], &keys, false);
        }
        ray path = {.at = packs[i].at, .direction = packs[i].direction};
        walks[i] = start_walk(geometry, path, flights[i].collides);
    }
    finish_walks(run->tables, geometry->root, walks, packs_in_use(run), (walk_mode){false, false});
    zone_contents found[PACKS];
    FOR_PACKS (i)
        found[i] = enter_zone(run, &packs[i], zone_reached(&walks[i]));
    FOR_PACKS (i) {
        particles *pack = &packs[i];
        vmask mask = flights[i].collides;
        count_gaps(pack, mask & (found[i].zone == ZONE_GAP));
        if (!any_lane(mask))
            continue;
        score_keys keys = keys_of(pack, &found[i], &flights[i]);
        score_point(&run->board, EVENT_TENTATIVE, &keys, &pack->at,
                    pack->weight * shortest_paths[i], mask, false);
        mask &= is_real_collision(found[i].total, shortest_paths[i], spare_word(flights[i].words));
        collide(run, pack, &found[i], keys, &flights[i].words, mask, false);
    }
}

#endif
