/* One step of each history, from surface to surface. Every step draws its own
 * flight, which is fair wherever the last one stopped, since the exponential has no memory. */
#ifndef MOTE_KERNELS_TRANSPORT_TRACKING_H
#define MOTE_KERNELS_TRANSPORT_TRACKING_H

#include "kernels/transport/boundary.h"
#include "kernels/transport/weights.h"
#include "kernels/transport/windows.h"

/* Uniforms of 23 bits sample the exponential's far tail coarsely, so longer flights take steps. */
#define MAX_OPTICAL_PATH 8.0f

/* Windows act between steps, and must get to split the uncollided neutrons too. */
#define OPTICAL_PATH_IN_WINDOWS 1.0f

/* Rounding leaves slivers between cells that touch. A particle gets this many nudges to cross. */
#define MAX_NUDGES 4

KERNEL_FN vmask is_alive(const particles *pack)
{
    return pack->fate == FATE_ALIVE;
}

/* Stages are short loops over the packs, so that the processor sees several packs' work at once. */
KERNEL_FN void draw_flights(const wave *run, particles *packs, flight_plan *flights)
{
    float longest = run->params->windows.set_count ? OPTICAL_PATH_IN_WINDOWS : MAX_OPTICAL_PATH;
    FOR_PACKS (i) {
        end_histories(&packs[i],
                      is_alive(&packs[i]) & (packs[i].step >= run->params->max_history_steps),
                      FATE_ENDLESS);
        packs[i].step += int_if(is_alive(&packs[i]), splat_int(1));
        flights[i].words = draw(&run->params->stream, DRAW_STEP, packs[i].history, packs[i].step);
    }
    FOR_PACKS (i) {
        vfloat optical_path = -log_float(uniform(flights[i].words.a));
        flights[i].collides = is_alive(&packs[i]) & (optical_path < longest);
        flights[i].optical_path = min_float(optical_path, splat(longest));
    }
}

/* Four bands, and four times as far at each further try. */
KERNEL_FN vfloat nudge(const wave *run, const particles *pack)
{
    vfloat growth = float_from_bits((127 + 2 * pack->gaps) << 23);
    return largest_of(bands_at(&run->params->geometry, rounded(pack->at), BAND_FRACTION)) * growth;
}

KERNEL_FN void count_gaps(particles *pack, vmask is_in_gap)
{
    pack->gaps = int_if(is_in_gap, pack->gaps + 1);
    end_histories(pack, pack->gaps > MAX_NUDGES, FATE_LOST);
}

KERNEL_FN void cross_marker(wave *run, particles *pack, const flight_plan *flight, score_keys keys,
                            bool is_precise)
{
    vint record = gather_word(run->tables + 2, flight->marker);
    vrow crossing = gather_row(run->tables, record);
    vint kind = bits_of(crossing.x);
    keys.zone = bits_of(crossing.z);
    score_if_asked(run, EVENT_CROSSING, &keys, pack, pack->weight, keys.zone != 0, is_precise);

    vmask returns = kind > CROSS_VACUUM;
    ray path = make_ray(&run->params->geometry, pack->at, pack->direction, is_precise);
    return_from_boundary(run->tables, flight->marker, record, crossing, flight->words.c,
                         flight->words.d, returns, &path, is_precise);
    pack->at = path.at;
    pack->direction = path.direction;
    /* A vacuum has an albedo of zero. Any other wears a weight down without end. */
    vfloat kept = select_float(kind != CROSS_THROUGH, pack->weight * crossing.y, pack->weight);
    pack->leaked += pack->weight - kept;
    pack->weight = kept;
    end_histories(pack, (kind != CROSS_THROUGH) & (kept < 1e-20f), FATE_ENDED);
}

KERNEL_FN void fly(wave *run, particles *pack, const flight_plan *flight, const score_keys *keys,
                   bool is_precise)
{
    vmask mask = is_alive(pack);
    score_flight(&run->board, keys, &pack->at, pack->direction, flight->length, pack->weight, mask,
                 is_precise);
    pack->at = moved(pack->at, pack->direction, float_if(mask, flight->length), is_precise);
    if (any_lane(flight->marker != 0))
        cross_marker(run, pack, flight, *keys, is_precise);
}

/* ---- Surface tracking: look first, then fly no further than the answer holds ---- */

KERNEL_FN void plan_surface_flight(const wave *run, particles *pack, const geometry_walk *walk,
                                   const zone_contents *rates, flight_plan *flight, bool is_precise)
{
    vfloat to_collision = min_float(flight->optical_path * rates->mean_free_path, splat(FAR));
    vfloat to_surface = walk->distance;
    if (any_lane(pack->gaps > 0))
        to_surface = select_float(pack->gaps > 0, nudge(run, pack), to_surface);

    marker_ahead marker = walk->marker;

    vmask crosses = marker.band_distance <= to_surface;
    to_surface = select_float(crosses, marker.distance, to_surface);
    /* Nothing ahead and nothing to hit: the geometry has no boundary on this side. */
    end_histories(pack, is_alive(pack) & (min_float(to_collision, to_surface) >= FAR), FATE_LOST);
    if (is_precise) {
        /* A distance has one float's digits. Stop short, and measure the rest from near by. */
        vmask is_long = to_surface * BAND_FRACTION > 2.0f * largest_of(walk->path.bands);
        to_surface = select_float(is_long, to_surface * (1.0f - 0x1p-11f), to_surface);
        crosses &= mask_not(is_long);
    }
    vmask is_stopped = to_surface <= to_collision;
    flight->length = min_float(to_collision, to_surface);
    flight->marker = int_if(is_alive(pack) & crosses & is_stopped, marker.node);
    flight->collides &= is_alive(pack) & mask_not(is_stopped);
}

KERNEL_FN void step_by_surfaces(wave *run, particles *packs, bool is_precise)
{
    const geometry_params *geometry = &run->params->geometry;
    flight_plan flights[PACKS];
    geometry_walk walks[PACKS];

    draw_flights(run, packs, flights);
    FOR_PACKS (i) {
        ray path = make_ray(geometry, packs[i].at, packs[i].direction, is_precise);
        marker_ahead hull = no_marker();
        approach_hull(run->tables, geometry, &path, is_alive(&packs[i]), &hull, is_precise);
        walks[i] = start_walk(geometry, path, is_alive(&packs[i]));
        walks[i].marker = hull;
    }
    finish_walks(run->tables, geometry->root, walks, packs_in_use(run),
                 (walk_mode){true, is_precise});
    zone_contents found[PACKS];
    FOR_PACKS (i)
        found[i].zone = zone_reached(&walks[i]);
    enter_zones(run, packs, flights, found);
    FOR_PACKS (i) {
        count_gaps(&packs[i], is_alive(&packs[i]) & (found[i].zone == ZONE_GAP));
        plan_surface_flight(run, &packs[i], &walks[i], &found[i], &flights[i], is_precise);
        packs[i].k_track_length += float_if(
            is_alive(&packs[i]), packs[i].weight * flights[i].length * found[i].nu_fission);
    }
    FOR_PACKS (i) {
        score_keys keys = keys_of(&packs[i], &found[i], &flights[i]);
        if (any_lane(is_alive(&packs[i])))
            fly(run, &packs[i], &flights[i], &keys, is_precise);
    }
    collide_packs(run, packs, flights, found, is_precise);
}

#endif
