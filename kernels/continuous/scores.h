/* What a neutron finds in a zone, and what that adds to each column of a tally. */
#ifndef MOTE_KERNELS_CONTINUOUS_SCORES_H
#define MOTE_KERNELS_CONTINUOUS_SCORES_H

#include "kernels/continuous/cross_sections.h"
#include "kernels/transport/history.h"

struct zone_contents {
    vint zone;
    vint medium; /* its record's offset from the first */
    vint group;  /* among the edges of all energy filters and weight windows */
    neutron_energy neutron;
    vfloat mean_free_path, nu_fission;
    reaction_rates rates;
    nuclide_rates struck;
    vfloat yield; /* of the scattering being scored */

    /* The last that a column asked for, since the next one is likely to ask for the same. */
    reaction_rates other_rates;
    vfloat function_value;
    int other_media, other_row, function;
};

KERNEL_FN vint group_of(const wave *run, vfloat energy)
{
    int curve = run->params->continuous.groups;
    return curve ? gather_word(run->tables + 1, find_row(run->tables, splat_int(curve), energy))
                 : splat_int(0);
}

KERNEL_FN vfloat energy_of(const particles *pack)
{
    return within_curves(float_from_bits(pack->group));
}

KERNEL_FN vint filter_group(const wave *run, const particles *pack)
{
    return group_of(run, energy_of(pack));
}

/* Stands for the mean free path of void: FAR for the shortest optical path that can be drawn. */
#define VOID_TOTAL 1e-25f

RARE_FN void look_into_zone(const wave *run, const particles *pack, vuint word,
                            zone_contents *found)
{
    const continuous_params *params = &run->params->continuous;
    found->medium = gather_word(run->tables + run->params->geometry.zone_media, found->zone);
    found->neutron = (neutron_energy){energy_of(pack), splat_uint(0), splat_uint(0)};
    found->group = group_of(run, found->neutron.energy);
    if (params->has_random_data) {
        random_words words = draw(&run->params->stream, DRAW_DATA, pack->history, pack->group);
        found->neutron.band_word = words.a;
        found->neutron.temperature_word = words.b;
    }
    bool is_scoring =
        is_scored(&run->board, EVENT_FLIGHT) || is_scored(&run->board, EVENT_COLLISION);
    found->rates =
        medium_rates(run->tables, params->media + found->medium, &found->neutron,
                     is_scoring && params->has_responses ? 0 : NO_RESPONSES, word, &found->struck);
    found->mean_free_path = 1.0f / max_float(found->rates.total, splat(VOID_TOTAL));
    found->nu_fission = found->rates.nu_fission;
    found->other_media = 0;
    found->function = 0;
}

KERNEL_FN void enter_zone(const wave *run, particles *pack, vint zone, const random_words *words,
                          zone_contents *found)
{
    found->zone = zone;
    look_into_zone(run, pack, words->b, found);
}

KERNEL_FN score_keys keys_in(const particles *pack, zone_contents *found, vfloat rounding)
{
    return (score_keys){found->zone, pack->state, found->group, splat_int(0), rounding, found};
}

/* With the row of responses that holds the one asked for. */
KERNEL_FN const reaction_rates *rates_for(GLOBAL const float *tables,
                                          GLOBAL const quantity_record *quantity, int row,
                                          zone_contents *found)
{
    if (quantity->nuclide < 0 && row <= 0)
        return &found->rates;
    if (found->other_media != quantity->media || (row != NO_RESPONSES && row != found->other_row)) {
        nuclide_rates struck;
        found->other_rates = medium_rates(tables, quantity->media + found->medium, &found->neutron,
                                          row, splat_uint(0), &struck);
        found->other_media = quantity->media;
        found->other_row = row;
    }
    return &found->other_rates;
}

KERNEL_FN vfloat response_of(GLOBAL const float *tables, GLOBAL const quantity_record *quantity,
                             int response, zone_contents *found)
{
    const vrow *row = &rates_for(tables, quantity, response / 4, found)->responses;
    return response % 4 < 2 ? (response % 4 == 0 ? row->x : row->y)
                            : (response % 4 == 2 ? row->z : row->w);
}

KERNEL_FN vfloat quantity_of(const scoreboard *board, GLOBAL const quantity_record *quantity,
                             zone_contents *found)
{
    if (quantity->kind >= QUANTITY_RESPONSE) {
        vfloat value = response_of(board->tables, quantity, quantity->response, found);
        if (quantity->kind == QUANTITY_RESPONSE)
            return value;
        return board->params->k * value +
               response_of(board->tables, quantity, quantity->response + 1, found);
    }
    if (quantity->kind >= QUANTITY_TOTAL) {
        const reaction_rates *rates = rates_for(board->tables, quantity, NO_RESPONSES, found);
        return quantity->kind == QUANTITY_TOTAL        ? rates->total
               : quantity->kind == QUANTITY_ABSORPTION ? rates->absorption
               : quantity->kind == QUANTITY_NU_FISSION ? rates->nu_fission
                                                       : rates->total - rates->absorption;
    }
    vfloat count = quantity->kind == QUANTITY_NEUTRONS_OUT ? found->yield : splat(1.0f);
    return quantity->nuclide < 0 ? count
                                 : float_if(found->struck.nuclide == quantity->nuclide, count);
}

RARE_FN vfloat evaluate_quantity(const scoreboard *board, int offset, zone_contents *found)
{
    GLOBAL const quantity_record *quantity =
        (GLOBAL const quantity_record *)(board->tables + offset);
    vfloat value = quantity->factor * quantity_of(board, quantity, found);
    if (!quantity->function)
        return value;
    if (found->function != quantity->function) {
        curve_point point =
            look_up(board->tables, splat_int(quantity->function), found->neutron.energy);
        found->function_value = first_value(&point);
        found->function = quantity->function;
    }
    return value * found->function_value;
}

KERNEL_FN vfloat column_value(const scoreboard *board, GLOBAL const column_record *column,
                              const score_keys *keys)
{
    return evaluate_quantity(board, column->values, keys->contents);
}

#endif
