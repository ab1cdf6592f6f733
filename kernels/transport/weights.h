/* What a collision does with a particle's weight, whatever the physics. */
#ifndef MOTE_KERNELS_TRANSPORT_WEIGHTS_H
#define MOTE_KERNELS_TRANSPORT_WEIGHTS_H

#include "kernels/transport/history.h"
#include "kernels/transport/random.h"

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

KERNEL_FN void score_if_asked(wave *run, int event, const score_keys *keys, const particles *pack,
                              vfloat weight, vmask mask, bool is_precise)
{
    if (is_scored(&run->board, event))
        score_rare_point(&run->board, event, *keys, pack->at, weight, mask, is_precise);
}

#endif
