/* A collision in continuous energy, and the energies that neutrons are born with. */
#ifndef MOTE_KERNELS_CONTINUOUS_COLLISION_H
#define MOTE_KERNELS_CONTINUOUS_COLLISION_H

#include "kernels/continuous/scattering.h"
#include "kernels/continuous/scores.h"
#include "kernels/transport/weights.h"

KERNEL_FN vint source_group(GLOBAL const float *tables, vrow emitted, vuint choice, vuint word)
{
    return bits_of(within_curves(sample_distribution(tables, bits_of(emitted.z), choice, word)));
}

/* A site has the incident direction in the last byte of each low part, which needs no such digits.
 */
KERNEL_FN float with_direction(vfloat low, vfloat component, int lane)
{
    vfloat both = float_from_bits((bits_of(low) & ~0xff) | to_int(component * 127.0f + 128.5f));
    return LANE(both, lane);
}

KERNEL_FN vfloat take_direction(vfloat *low)
{
    vint bits = bits_of(*low);
    *low = float_from_bits(bits & ~0xff);
    return to_float((bits & 0xff) - 128);
}

KERNEL_FN void describe_fission(GLOBAL fission_site *site, const particles *pack, int lane)
{
    site->state = LANE(pack->state, lane);
    site->position_low[0] = with_direction(pack->at.x.low, pack->direction.x, lane);
    site->position_low[1] = with_direction(pack->at.y.low, pack->direction.y, lane);
    site->position_low[2] = with_direction(pack->at.z.low, pack->direction.z, lane);
}

KERNEL_FN void emit_fission_neutron(GLOBAL const float *tables, const transport_params *params,
                                    vint state, const random_words *words, birth *born)
{
    vec3 incident = {take_direction(&born->at.x.low), take_direction(&born->at.y.low),
                     take_direction(&born->at.z.low)};
    incident = scaled(incident, 1.0f / nonzero(sqrt_float(dot3(incident, incident))));
    emission out = sample_fission(tables, params, state, words, all_lanes());
    born->group = bits_of(out.energy);
    born->direction = deflected(incident, out.mu, uniform(words->d));
}

KERNEL_FN random_words words_for(const wave *run, const particles *pack, int use)
{
    random_words detail = draw(&run->params->stream, DRAW_DETAIL, pack->history, pack->step);
    return further_words(&run->params->stream, &detail, use, 0);
}

/* Tallies by outgoing energy see one sampled neutron from every collision that could fission. */
RARE_FN void score_fission_neutrons(wave *run, const particles *pack, score_keys keys,
                                    vfloat neutrons, bool is_precise)
{
    random_words words = words_for(run, pack, FOR_FISSION);
    keys.outgoing = group_of(
        run, sample_fission(run->tables, run->params, pack->state, &words, neutrons > 0.0f).energy);
    score_if_asked(run, EVENT_FISSION, &keys, pack, neutrons, neutrons > 0.0f, is_precise);
}

/* Returns the lanes that go on to scatter, and leaves `threshold` uniform over that. */
KERNEL_FN vmask absorb(wave *run, particles *pack, const medium_lookup *medium,
                       const score_keys *keys, vfloat *threshold, vmask mask, bool is_precise)
{
    const reaction_rates *barns = &medium->struck.barns;
    vfloat per_barn = float_if(mask, pack->weight / nonzero(barns->total));
    vint code = gather_word(run->tables + TARGET_FISSION_CODE, medium->struck.target);
    pack->state = select_int(mask, fission_state(code, medium->neutron.energy), pack->state);
    if (is_scored(&run->board, EVENT_FISSION))
        score_fission_neutrons(run, pack, *keys, per_barn * barns->nu_fission, is_precise);

    vfloat scattering_barns = barns->total - barns->absorption;
    bool is_biased = run->params->physics.has_survival_biasing != 0;
    *threshold *= is_biased ? scattering_barns : barns->total;
    vmask is_absorbed = mask & (*threshold >= scattering_barns);
    vfloat absorbed = float_if(is_absorbed, pack->weight);
    if (is_biased) {
        absorbed = select_float(is_absorbed, absorbed, per_barn * barns->absorption);
        pack->weight -= absorbed;
        offer_site(run, pack, per_barn * barns->nu_fission, words_for(run, pack, FOR_WEIGHT).a);
    } else {
        pack->production += absorbed * barns->nu_fission / nonzero(barns->absorption);
    }
    end_histories(pack, is_absorbed, FATE_ENDED);
    score_if_asked(run, EVENT_ABSORPTION, keys, pack, absorbed, mask, is_precise);
    return mask & mask_not(is_absorbed);
}

KERNEL_FN void begin_collision(wave *run, particles *pack, const flight_plan *flight,
                               zone_contents *found, scatter_request *request, bool is_precise)
{
    score_keys keys = keys_of(pack, found, flight);
    vfloat flux = float_if(flight->collides, pack->weight * found->mean_free_path);
    pack->k_collision += flux * found->nu_fission;
    score_if_asked(run, EVENT_COLLISION, &keys, pack, flux, flight->collides, is_precise);
    settle_struck_nuclides(run->tables, &found->whole, flight->collides);
    vfloat threshold = uniform(flight->words.c);
    vmask scatters =
        absorb(run, pack, &found->whole, &keys, &threshold, flight->collides, is_precise);
    choose_scattering(run->tables, &found->whole.struck, threshold, scatters, request);
    request->history = pack->history;
    request->step = pack->step;
    request->incident = found->whole.neutron.energy;
}

/* A reaction that gives off several neutrons goes on as one, of that many times the weight. */
KERNEL_FN void end_collision(wave *run, particles *pack, const flight_plan *flight,
                             zone_contents *found, const scattering *result, vmask mask,
                             bool is_precise)
{
    const transport_params *params = run->params;
    if (is_scored(&run->board, EVENT_SCATTER)) {
        score_keys keys = keys_of(pack, found, flight);
        keys.outgoing = group_of(run, result->out.energy);
        found->yield = result->yield;
        score_if_asked(run, EVENT_SCATTER, &keys, pack, pack->weight, mask, is_precise);
    }
    vec3 direction = deflected(pack->direction, result->out.mu, uniform(flight->words.d));
    pack->direction = select_vec3(mask, direction, pack->direction);
    pack->group = select_int(mask, bits_of(result->out.energy), pack->group);
    pack->state = select_int(mask, (vint)spare_word(flight->words), pack->state);
    pack->weight *= result->yield;
    vmask is_spent =
        (result->out.energy < params->continuous.energy_cutoff) | (result->yield <= 0.0f);
    end_histories(pack, mask & is_spent, FATE_ENDED);
    if (params->physics.has_survival_biasing)
        play_roulette(&params->physics, pack, words_for(run, pack, FOR_WEIGHT).b,
                      mask & mask_not(is_spent));
}

RARE_FN void collide_packs(wave *run, particles *packs, const flight_plan *flights,
                           zone_contents *found, bool is_precise)
{
    scatter_request requests[PACKS];
    scattering results[PACKS];
    FOR_PACKS (i)
        begin_collision(run, &packs[i], &flights[i], &found[i], &requests[i], is_precise);
    scatter_all(run->tables, &run->params->stream, requests, packs_in_use(run), results);
    FOR_PACKS (i)
        end_collision(run, &packs[i], &flights[i], &found[i], &results[i], requests[i].target != 0,
                      is_precise);
}

#endif
