/* The temperatures and densities of cells, and the loading of the data that they need. */
#include "core/io/openmc/ce.h"
#include "core/io/openmc/mgxs.h"
#include "core/io/openmc/xml.h"

#include <math.h>

/* Reads a list with one value, or one for each instance. */
static mote_status read_by_instance(reader *in, int index, const char *field, number_list *list)
{
    const xmlNode *node = in->cells.nodes[index];
    int instances = in->model->universes[in->model->cells[index].universe].instance_count;
    MOTE_TRY(xml_numbers(in, node, field, list));
    for (int i = 0; i < list->count; i++)
        if (list->values[i] < 0)
            return XML_BAD(in, node, field, "has a negative %s", field);
    if (list->count > 1 && list->count != instances)
        return XML_BAD(in, node, field, "lists %d values of %s for %d instances", list->count,
                       field, instances);
    return MOTE_OK;
}

static double value_for(number_list list, int instance)
{
    return list.count ? list.values[instance % list.count] : NONE;
}

static mote_status read_states(reader *in, int index)
{
    model_cell *cell = &in->model->cells[index];
    number_list temperatures;
    number_list densities;
    MOTE_TRY(read_by_instance(in, index, "temperature", &temperatures));
    MOTE_TRY(read_by_instance(in, index, "density", &densities));
    const int *materials = cell->media;
    int listed = cell->medium_count;
    int most = temperatures.count > densities.count ? temperatures.count : densities.count;
    if (most > listed) {
        cell->medium_count = most;
        MODEL_NEW(in, cell->media, most);
    }
    MODEL_NEW(in, cell->states, cell->medium_count);
    for (int i = 0; i < cell->medium_count; i++)
        cell->states[i] = (cell_state){materials[listed > 1 ? i : 0], value_for(temperatures, i),
                                       value_for(densities, i)};
    return MOTE_OK;
}

/* ---- Loading ---- */

/* Continuous-energy data is only marked here, for ce_load. */
static mote_status use_temperature(reader *in, const temperature_list *list, int index)
{
    library_temperature *temperature = &list->items[index];
    if (in->library && !temperature->is_used) {
        mgxs_entry *entry = NULL;
        MOTE_TRY(mgxs_find(in, in->materials_node, list->name, &entry));
        MOTE_TRY(mgxs_load(in, entry, temperature));
    }
    temperature->is_used = true;
    return MOTE_OK;
}

static mote_status use_list_at(reader *in, const material_recipe *recipe,
                               const temperature_list *list, double kelvin)
{
    temperature_choice choice;
    MOTE_TRY(choose_temperature(recipe, list, kelvin, &choice, in->error));
    MOTE_TRY(use_temperature(in, list, choice.index));
    return use_temperature(in, list, choice.index + (choice.share_above > 0));
}

static mote_status use_material_at(reader *in, const model_material *material, double kelvin)
{
    const material_recipe *recipe = material->recipe;
    for (const recipe_part *part = recipe->parts; part < recipe->parts + material->component_count;
         part++) {
        MOTE_TRY(use_list_at(in, recipe, &part->temperatures, kelvin));
        if (part->thermal != NONE)
            MOTE_TRY(use_list_at(in, recipe, &part->thermal_temperatures, kelvin));
    }
    return MOTE_OK;
}

/* With the temperatures on either side, between which those at its ends lie. */
static void use_range(reader *in, const temperature_list *list, const double range[2])
{
    for (int i = 0; i < list->count; i++)
        if ((i + 1 == list->count || list->items[i + 1].kelvin > range[0]) &&
            (i == 0 || list->items[i - 1].kelvin < range[1]))
            (void)use_temperature(in, list, i);
}

/* Data that only an edit could need. If it is lacking or damaged, that edit is refused. */
static void use_spare_data(reader *in)
{
    static const double everything[2] = {0, INFINITY};
    transport_model *model = in->model;
    bool has_range = model->temperature_range[1] > 0;
    const double *range = has_range ? model->temperature_range : everything;
    uint64_t digest = model->digest;
    for (int i = 0; i < model->material_count; i++) {
        const model_material *material = &model->materials[i];
        (void)use_material_at(in, material, material->temperature);
        for (int j = 0; j < material->component_count && (has_range || in->library); j++) {
            use_range(in, &material->recipe->parts[j].temperatures, range);
            use_range(in, &material->recipe->parts[j].thermal_temperatures, range);
        }
    }
    model->digest = digest;
    in->error->message[0] = '\0';
}

mote_status read_media(reader *in)
{
    transport_model *model = in->model;
    for (int i = 0; i < model->cell_count; i++)
        MOTE_TRY(read_states(in, i));
    MOTE_TRY(list_media(model, in->error));
    for (const model_medium *medium = model->media; medium < model->media + model->medium_count;
         medium++)
        MOTE_TRY(use_material_at(in, &model->materials[medium->material], medium->temperature));
    use_spare_data(in);
    if (model->is_continuous)
        MOTE_TRY(ce_load(in));
    return fill_media(model, in->error);
}
