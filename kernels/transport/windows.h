/* Weight windows. A particle below its window plays roulette. One above it ends here and leaves
 * its state where it was born, and the host starts its copies as histories of a later wave. So no
 * lane needs a stack, and every copy has random numbers of its own at any depth. */
#ifndef MOTE_KERNELS_TRANSPORT_WINDOWS_H
#define MOTE_KERNELS_TRANSPORT_WINDOWS_H

#include "kernels/transport/history.h"
#include "kernels/transport/random.h"

typedef struct {
    vfloat lower, upper, survival, most_copies;
} weight_window;

/* The first set of windows that has one here. Elsewhere, the model's own roulette. */
KERNEL_FN weight_window find_window(const wave *run, const particles *pack, const score_keys *keys,
                                    vmask mask, bool is_precise)
{
    const window_params *params = &run->params->windows;
    GLOBAL const window_record *sets = (GLOBAL const window_record *)(run->tables + params->sets);
    weight_window window = {splat(params->cutoff), splat(FAR), splat(params->survival),
                            splat(1.0f)};
    for (int i = 0; i < params->set_count; i++) {
        vmask matches = mask;
        vint bin = point_bin(run->tables, &sets[i].bins, keys, &pack->at, &matches, is_precise);
        bin = int_if(matches, bin);
        vfloat lower = gather_float(run->tables + sets[i].lower, bin);
        vfloat upper = gather_float(run->tables + sets[i].upper, bin);
        matches &= lower > 0.0f;
        window.lower = select_float(matches, lower, window.lower);
        window.upper = select_float(matches, upper, window.upper);
        window.survival = select_float(matches, lower * sets[i].survival_ratio, window.survival);
        window.most_copies = select_float(matches, splat(sets[i].most_copies), window.most_copies);
        mask &= mask_not(matches);
    }
    return window;
}

RARE_FN void apply_windows(wave *run, particles *pack, score_keys keys, bool is_precise)
{
    vmask mask = pack->fate == FATE_ALIVE;
    weight_window window = find_window(run, pack, &keys, mask, is_precise);
    vmask is_heavy = mask & (pack->weight > window.upper) & (window.most_copies > 1.0f);
    vfloat copies = min_float(floor_float(pack->weight / window.upper) + 1.0f, window.most_copies);
    pack->fate = select_int(is_heavy, FATE_SPLIT + to_int(float_if(is_heavy, copies)), pack->fate);
    FOR_SET_LANES (lane, is_heavy)
        leave_for_rebirth(run, pack, lane);

    vmask is_light = mask & (pack->weight < window.lower);
    if (!any_lane(is_light))
        return;
    /* A bounded gain keeps the chance of surviving far above a uniform's resolution. */
    vfloat survival = min_float(window.survival, pack->weight * MAX_ROULETTE_GAIN);
    vuint word = draw(&run->params->stream, DRAW_ROULETTE, pack->history, pack->step).a;
    end_histories(pack, is_light & (uniform(word) * survival >= pack->weight), FATE_ENDED);
    pack->weight = select_float(is_light, survival, pack->weight);
}

#endif
