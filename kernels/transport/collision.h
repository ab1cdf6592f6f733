/* Multigroup physics: fission, absorption and scattering. */
#ifndef MOTE_KERNELS_TRANSPORT_COLLISION_H
#define MOTE_KERNELS_TRANSPORT_COLLISION_H

#include "kernels/transport/sampling.h"
#include "kernels/transport/weights.h"

struct zone_contents {
    vint zone;
    vfloat total, mean_free_path, absorption, nu_fission;
};

/* Looks up the zone's medium in the particle's group. */
KERNEL_FN zone_contents enter_zone(const wave *run, particles *pack, vint zone)
{
    pack->state =
        gather_short_word(run->tables + run->params->geometry.zone_media, zone) + pack->group;
    vrow row = gather_row(run->tables + run->params->physics.rates, pack->state * 4);
    return (zone_contents){zone, row.x, row.y, row.z, row.w};
}

KERNEL_FN void enter_zones(const wave *run, particles *packs, const flight_plan *flights,
                           zone_contents *found)
{
    (void)flights;
    FOR_PACKS (i)
        found[i] = enter_zone(run, &packs[i], found[i].zone);
}

KERNEL_FN score_keys keys_of(const particles *pack, zone_contents *found, const flight_plan *flight)
{
    return (score_keys){found->zone,  pack->state,         pack->group,
                        splat_int(0), rounding_of(flight), 0};
}

KERNEL_FN vint filter_group(const wave *run, const particles *pack)
{
    (void)run;
    return pack->group;
}

KERNEL_FN vfloat column_value(const scoreboard *board, GLOBAL const column_record *column,
                              const score_keys *keys)
{
    vint key = column->is_by_outgoing ? keys->state * board->groups + keys->outgoing : keys->state;
    return gather_short(board->tables + column->values, key);
}

KERNEL_FN vint sample_group(GLOBAL const float *tables, const physics_params *physics, int aliases,
                            vint state, vuint word)
{
    return sample_alias(tables + aliases, state * (physics->alias_mask + 1),
                        splat_int(physics->alias_mask), word);
}

KERNEL_FN vint source_group(GLOBAL const float *tables, vrow emitted, vuint choice, vuint word)
{
    (void)word;
    return sample_alias(tables, bits_of(emitted.z), bits_of(emitted.w), choice);
}

KERNEL_FN void describe_fission(GLOBAL fission_site *site, const particles *pack, int lane)
{
    site->state = LANE(pack->state, lane);
}

KERNEL_FN void emit_fission_neutron(GLOBAL const float *tables, const transport_params *params,
                                    vint state, const random_words *words, birth *born)
{
    born->group = sample_group(tables, &params->physics, params->physics.spectra, state, words->a);
    born->direction = isotropic_direction(words->b, words->c);
}

KERNEL_FN void scatter(const wave *run, particles *pack, vint outgoing, const random_words *words,
                       vuint detail, vmask mask)
{
    const physics_params *physics = &run->params->physics;
    vint transfer = pack->state * physics->groups + outgoing;
    vec3 direction;
    if (physics->angles) {
        /* The low bits of c have gone into the spare word. */
        vuint choice = (words->c & ~0x1ffU) | (detail & 0x1ffU);
        vint cosines = gather_word(run->tables + physics->angles, transfer);
        vfloat mu = sample_distribution(run->tables, cosines, choice, detail);
        direction = deflected(pack->direction, mu, uniform(words->d));
    } else {
        direction = isotropic_direction(words->c, words->d);
    }
    pack->direction = select_vec3(mask, direction, pack->direction);
    pack->group = select_int(mask, outgoing, pack->group);
    if (physics->multiplicity) {
        vfloat multiplicity = gather_float(run->tables + physics->multiplicity, transfer);
        pack->weight = select_float(mask, pack->weight * multiplicity, pack->weight);
    }
}

KERNEL_FN void collide(wave *run, particles *pack, const zone_contents *rates, score_keys keys,
                       const random_words *words, vmask mask, bool is_precise)
{
    const physics_params *physics = &run->params->physics;
    bool is_biased = physics->has_survival_biasing != 0;
    bool scores_fission = is_scored(&run->board, EVENT_FISSION);
    random_words detail = *words;
    if (is_biased || physics->angles || scores_fission)
        detail = draw(&run->params->stream, DRAW_DETAIL, pack->history, pack->step);

    vfloat flux = float_if(mask, pack->weight * rates->mean_free_path);
    pack->k_collision += flux * rates->nu_fission;
    score_if_asked(run, EVENT_COLLISION, &keys, pack, flux, mask, is_precise);
    if (scores_fission) {
        keys.outgoing = sample_group(run->tables, physics, physics->spectra, pack->state, detail.d);
        score_if_asked(run, EVENT_FISSION, &keys, pack, flux, mask, is_precise);
    }

    vint outcome = sample_group(run->tables, physics, physics->outcomes, pack->state, words->b);
    vmask is_absorbed = mask & (outcome == physics->groups);
    vmask scatters = mask & (outcome != physics->groups);
    vfloat absorbed = float_if(is_absorbed, pack->weight);
    if (is_biased) {
        absorbed = select_float(scatters, flux * rates->absorption, absorbed);
        pack->weight -= absorbed;
        offer_site(run, pack, flux * rates->nu_fission, detail.a);
    } else {
        pack->production += absorbed * rates->nu_fission / nonzero(rates->absorption);
    }
    end_histories(pack, is_absorbed, FATE_ENDED);
    keys.outgoing = int_if(scatters, outcome);
    score_if_asked(run, EVENT_ABSORPTION, &keys, pack, absorbed, mask, is_precise);
    score_if_asked(run, EVENT_SCATTER, &keys, pack, pack->weight, scatters, is_precise);

    scatter(run, pack, keys.outgoing, words, detail.b, scatters);
    if (is_biased)
        play_roulette(physics, pack, detail.c, scatters);
}

KERNEL_FN void collide_packs(wave *run, particles *packs, const flight_plan *flights,
                             zone_contents *found, bool is_precise)
{
    FOR_PACKS (i) {
        score_keys keys = keys_of(&packs[i], &found[i], &flights[i]);
        if (any_lane(flights[i].collides))
            collide(run, &packs[i], &found[i], keys, &flights[i].words, flights[i].collides,
                    is_precise);
    }
}

#endif
