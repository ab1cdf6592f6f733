#include "core/transport/media/media.h"

#include <math.h>

mote_status choose_temperature(const material_recipe *recipe, const temperature_list *list,
                               double kelvin, temperature_choice *choice, mote_error *error)
{
    const library_temperature *listed = list->items;
    int at = 0;
    while (at + 1 < list->count && listed[at + 1].kelvin <= kelvin)
        at++;
    if (at + 1 < list->count && kelvin > listed[at].kelvin) {
        double share = (kelvin - listed[at].kelvin) / (listed[at + 1].kelvin - listed[at].kelvin);
        *choice = (temperature_choice){at, share};
        if (recipe->interpolates_temperature)
            return MOTE_OK;
        at += share > 0.5;
    }
    *choice = (temperature_choice){at, 0};
    double nearest = round(listed[at].kelvin);
    if (fabs(nearest - kelvin) < recipe->temperature_tolerance || nearest == kelvin)
        return MOTE_OK;
    return MOTE_FAIL(error, MOTE_BAD_INPUT,
                     "%sis used at %g K, but the nearest data for \"%s\" in %s is at %.0f K; "
                     "change the temperature, temperature_method or temperature_tolerance",
                     recipe->subject, kelvin, list->name, list->path, nearest);
}

mote_status choose_loaded_temperature(const material_recipe *recipe, const temperature_list *list,
                                      double kelvin, temperature_choice *choice, mote_error *error)
{
    MOTE_TRY(choose_temperature(recipe, list, kelvin, choice, error));
    const library_temperature *below = &list->items[choice->index];
    if (below->is_used && below[choice->share_above > 0].is_used)
        return MOTE_OK;
    return MOTE_FAIL(error, MOTE_BAD_SETTING,
                     "%scannot be at %g K, for which the data of \"%s\" is not loaded; open the "
                     "model with a <temperature_range>, or a lowest-temperature and "
                     "highest-temperature, that takes it in",
                     recipe->subject, kelvin, list->name);
}

mote_status check_temperature(const model_material *material, double kelvin, mote_error *error)
{
    const material_recipe *recipe = material->recipe;
    temperature_choice choice;
    for (const recipe_part *part = recipe->parts; part < recipe->parts + material->component_count;
         part++) {
        MOTE_TRY(choose_loaded_temperature(recipe, &part->temperatures, kelvin, &choice, error));
        if (part->thermal != NONE)
            MOTE_TRY(choose_loaded_temperature(recipe, &part->thermal_temperatures, kelvin, &choice,
                                               error));
    }
    return MOTE_OK;
}
