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

KERNEL_FN vint fission_group(GLOBAL const float *tables, const transport_params *params, vint state,
                             const random_words *words)
{
    return bits_of(fission_energy(tables, params, state, words, all_lanes()));
}

/* Tallies by outgoing energy see one sampled neutron from every collision that could fission. */
RARE_FN vint group_of_fission_neutron(const wave *run, vint state, const random_words *words,
                                      vmask mask)
{
    return group_of(run, fission_energy(run->tables, run->params, state, words, mask));
}

/* Returns the lanes that go on to scatter, and leaves `threshold` uniform over that. */
KERNEL_FN vmask absorb(wave *run, particles *pack, const zone_contents *found, score_keys keys,
                       const random_words *detail, vfloat *threshold, vmask mask, bool is_precise)
{
    const reaction_rates *barns = &found->struck.barns;
    vfloat per_barn = float_if(mask, pack->weight / nonzero(barns->total));
    vmask can_fission = mask & (barns->nu_fission > 0.0f);
    vint code = gather_word(run->tables + TARGET_FISSION_CODE, found->struck.target);
    pack->state = select_int(mask, fission_state(code, found->neutron.energy), pack->state);
    if (is_scored(&run->board, EVENT_FISSION) && any_lane(can_fission)) {
        keys.outgoing = group_of_fission_neutron(run, pack->state, detail, can_fission);
        score_if_asked(run, EVENT_FISSION, &keys, pack, per_barn * barns->nu_fission, can_fission,
                       is_precise);
    }

    vfloat scattering_barns = barns->total - barns->absorption;
    bool is_biased = run->params->physics.has_survival_biasing != 0;
    *threshold *= is_biased ? scattering_barns : barns->total;
    vmask is_absorbed = mask & (*threshold >= scattering_barns);
    vfloat absorbed = float_if(is_absorbed, pack->weight);
    if (is_biased) {
        absorbed = select_float(is_absorbed, absorbed, per_barn * barns->absorption);
        pack->weight -= absorbed;
        offer_site(run, pack, per_barn * barns->nu_fission,
                   further_words(&run->params->stream, detail, FOR_WEIGHT, 0).a);
    } else {
        pack->production += absorbed * barns->nu_fission / nonzero(barns->absorption);
    }
    end_histories(pack, is_absorbed, FATE_ENDED);
    score_if_asked(run, EVENT_ABSORPTION, &keys, pack, absorbed, mask, is_precise);
    return mask & mask_not(is_absorbed);
}

/* A reaction that gives off several neutrons goes on as one, of that many times the weight. */
KERNEL_FN void collide(wave *run, particles *pack, zone_contents *found, score_keys keys,
                       const random_words *words, vmask mask, bool is_precise)
{
    const transport_params *params = run->params;
    vfloat flux = float_if(mask, pack->weight * found->mean_free_path);
    pack->k_collision += flux * found->nu_fission;
    score_if_asked(run, EVENT_COLLISION, &keys, pack, flux, mask, is_precise);
    vmask is_summed = mask & (found->struck.target == 0);
    if (any_lane(is_summed))
        find_struck_nuclide(run->tables, params->continuous.media + found->medium, &found->neutron,
                            uniform(words->b) * found->rates.total, is_summed, &found->struck);

    random_words detail = draw(&params->stream, DRAW_DETAIL, pack->history, pack->step);
    vfloat threshold = uniform(words->c);
    mask = absorb(run, pack, found, keys, &detail, &threshold, mask, is_precise);
    scattering result = scatter_off(run->tables, &params->stream, &found->struck,
                                    found->neutron.energy, threshold, &detail, mask);
    if (is_scored(&run->board, EVENT_SCATTER)) {
        keys.outgoing = group_of(run, result.out.energy);
        found->yield = result.yield;
        score_if_asked(run, EVENT_SCATTER, &keys, pack, pack->weight, mask, is_precise);
    }
    pack->direction = select_vec3(
        mask, deflected(pack->direction, result.out.mu, uniform(words->d)), pack->direction);
    pack->group = select_int(mask, bits_of(result.out.energy), pack->group);
    pack->weight *= result.yield;
    vmask is_spent =
        (result.out.energy < params->continuous.energy_cutoff) | (result.yield <= 0.0f);
    end_histories(pack, mask & is_spent, FATE_ENDED);
    if (params->physics.has_survival_biasing)
        play_roulette(&params->physics, pack,
                      further_words(&params->stream, &detail, FOR_WEIGHT, 1).a,
                      mask & mask_not(is_spent));
}

#endif
