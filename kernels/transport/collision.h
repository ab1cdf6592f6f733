/* A multigroup collision: fission, absorption and scattering. */
#ifndef MOTE_KERNELS_TRANSPORT_COLLISION_H
#define MOTE_KERNELS_TRANSPORT_COLLISION_H

#include "kernels/transport/history.h"
#include "kernels/transport/sampling.h"

typedef struct {
    vint zone;
    vfloat total, mean_free_path, absorption, nu_fission;
} zone_contents;

/* Looks up the zone's medium in the particle's group. */
KERNEL_FN zone_contents enter_zone(const wave *run, particles *pack, vint zone)
{
    pack->state = gather_word(run->tables + run->params->geometry.zone_media, zone) + pack->group;
    vrow row = gather_row(run->tables + run->params->physics.rates, pack->state * 4);
    return (zone_contents){zone, row.x, row.y, row.z, row.w};
}

KERNEL_FN vint sample_group(GLOBAL const float *tables, const physics_params *physics, int aliases,
                            vint state, vuint word)
{
    return sample_alias(tables + aliases, state * (physics->alias_mask + 1),
                        splat_int(physics->alias_mask), word);
}

/* Keeps one of a history's fissions, each with a chance in proportion to its neutrons. */
KERNEL_FN void offer_site(wave *run, particles *pack, vfloat neutrons, vuint word)
{
    pack->production += neutrons;
    FOR_SET_LANES (lane, uniform(word) * pack->production < neutrons)
        record_site(&run->outcomes[LANE(pack->history, lane)].site, pack, lane);
}

KERNEL_FN void play_roulette(const physics_params *physics, particles *pack, vuint word, vmask mask)
{
    vmask is_light = mask & (pack->weight < physics->weight_cutoff);
    vmask survives = uniform(word) * physics->weight_survive < pack->weight;
    pack->weight = select_float(is_light, splat(physics->weight_survive), pack->weight);
    end_histories(pack, is_light & mask_not(survives), FATE_ENDED);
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

KERNEL_FN void score_if_asked(wave *run, int event, const score_keys *keys, const particles *pack,
                              vfloat weight, vmask mask, bool is_precise)
{
    if (is_scored(&run->board, event))
        score_rare_point(&run->board, event, *keys, pack->at, weight, mask, is_precise);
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

#endif
