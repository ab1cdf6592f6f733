#include "core/transport/media/media.h"

#include <stdlib.h>

cell_state resolve_state(const transport_model *model, cell_state state)
{
    if (state.material == NONE)
        return (cell_state){NONE, 0, 0};
    const model_material *material = &model->materials[state.material];
    state.temperature = state.temperature < 0 ? material->temperature : state.temperature;
    state.density = state.density < 0 ? material->density : state.density;
    return state;
}

/* ---- Listing ---- */

/* A cell instance's wish for a medium. */
typedef struct {
    cell_state state;
    int *medium;
} medium_request;

static int compare_requests(const void *first, const void *second)
{
    const cell_state *a = &((const medium_request *)first)->state;
    const cell_state *b = &((const medium_request *)second)->state;
    if (a->material != b->material)
        return a->material - b->material;
    if (a->temperature != b->temperature)
        return a->temperature < b->temperature ? -1 : 1;
    return (a->density > b->density) - (a->density < b->density);
}

static mote_status grant_requests(transport_model *model, arena *scratch, mote_error *error)
{
    size_t room = 0;
    for (int i = 0; i < model->cell_count; i++)
        room += (size_t)model->cells[i].medium_count;
    medium_request *requests = NULL;
    ARENA_NEW(scratch, requests, room, error);
    size_t count = 0;
    for (const model_cell *cell = model->cells; cell < model->cells + model->cell_count; cell++)
        for (int i = 0; i < cell->medium_count; i++) {
            cell->media[i] = NONE;
            if (cell->states[i].material != NONE)
                requests[count++] =
                    (medium_request){resolve_state(model, cell->states[i]), &cell->media[i]};
        }
    qsort(requests, count, sizeof *requests, compare_requests);
    model->medium_count = 0;
    for (size_t i = 0; i < count; i++) {
        model->medium_count += i == 0 || compare_requests(&requests[i - 1], &requests[i]) != 0;
        *requests[i].medium = model->medium_count - 1;
    }
    ARENA_NEW(&model->memory, model->media, model->medium_count, error);
    for (const medium_request *request = requests; request < requests + count; request++) {
        model_medium *medium = &model->media[*request->medium];
        medium->material = request->state.material;
        medium->temperature = request->state.temperature;
        medium->density = request->state.density;
    }
    return MOTE_OK;
}

mote_status list_media(transport_model *model, mote_error *error)
{
    arena scratch = {0};
    mote_status status = grant_requests(model, &scratch, error);
    arena_free(&scratch);
    return status;
}

/* ---- Continuous energy ---- */

/* The model holds only the temperatures that were loaded. */
static mote_status choose_among_loaded(const material_recipe *recipe, const temperature_list *list,
                                       double kelvin, temperature_choice *choice, mote_error *error)
{
    MOTE_TRY(choose_loaded_temperature(recipe, list, kelvin, choice, error));
    for (int i = choice->index - 1; i >= 0; i--)
        choice->index -= !list->items[i].is_used;
    return MOTE_OK;
}

static mote_status add_nuclide(const material_recipe *recipe, const recipe_part *part,
                               double density, model_medium *medium, mote_error *error)
{
    for (int i = 0; i < medium->nuclide_count; i++)
        if (medium->nuclides[i].nuclide == part->nuclide) {
            medium->nuclides[i].density += density;
            return MOTE_OK;
        }
    medium_nuclide *added = &medium->nuclides[medium->nuclide_count++];
    *added = (medium_nuclide){.nuclide = part->nuclide,
                              .density = density,
                              .thermal = part->thermal,
                              .thermal_fraction = part->thermal_fraction};
    MOTE_TRY(choose_among_loaded(recipe, &part->temperatures, medium->temperature,
                                 &added->temperature, error));
    return part->thermal == NONE
               ? MOTE_OK
               : choose_among_loaded(recipe, &part->thermal_temperatures, medium->temperature,
                                     &added->thermal_temperature, error);
}

mote_status fill_continuous_medium(const transport_model *model, arena *memory,
                                   model_medium *medium, mote_error *error)
{
    const model_material *material = &model->materials[medium->material];
    const material_recipe *recipe = material->recipe;
    ARENA_NEW(memory, medium->nuclides, material->component_count, error);
    for (const recipe_part *part = recipe->parts; part < recipe->parts + material->component_count;
         part++) {
        double density = part->fraction * (medium->density * recipe->atoms_per_unit);
        if (density <= 0)
            continue;
        MOTE_TRY(add_nuclide(recipe, part, density, medium, error));
        medium->is_fissionable |= model->nuclides[part->nuclide].first_fission != NONE;
    }
    return MOTE_OK;
}

mote_status fill_media(transport_model *model, mote_error *error)
{
    if (!model->is_continuous)
        return fill_multigroup_media(model, error);
    for (int i = 0; i < model->medium_count; i++)
        MOTE_TRY(fill_continuous_medium(model, &model->memory, &model->media[i], error));
    return MOTE_OK;
}
