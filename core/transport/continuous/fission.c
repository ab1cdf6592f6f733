/* A nuclide's fission neutrons as one law: prompt by each chance of fission, or delayed by group.
 */
#include "core/transport/continuous/continuous.h"

#include <math.h>

double total_nu(const transport_model *model, const nuclide_data *nuclide, double energy)
{
    if (nuclide->first_fission == NONE)
        return 0.0;
    bool has_total = nuclide->total_nu.count > 0 && model->run.creates_delayed_neutrons;
    const neutron_product *prompt = nuclide->reactions[nuclide->first_fission].products;
    return fmax(function_at(has_total ? &nuclide->total_nu : &prompt->yield, energy), 0.0);
}

typedef struct {
    const transport_model *model;
    const nuclide_data *nuclide;
    const nuclear_reaction **chances;
} fission_data;

/* The later chances open far above the resonances, where temperature makes no difference. */
static double chance_weight(const void *context, int chance, double energy)
{
    const fission_data *data = context;
    return reaction_at(data->nuclide->temperatures, data->chances[chance]->xs, energy);
}

static mote_status append_prompt_law(const compilation *job, fission_data *data, int32_t *offset)
{
    const nuclide_data *nuclide = data->nuclide;
    int32_t *laws = NULL;
    ARENA_NEW(job->scratch, laws, nuclide->reaction_count, job->error);
    ARENA_NEW(job->scratch, data->chances, nuclide->reaction_count, job->error);
    law_choice choice = {0, laws, chance_weight, data, {.memory = job->scratch}};
    int first_point = nuclide->temperatures->point_count;
    for (int i = 0; i < nuclide->reaction_count; i++) {
        const nuclear_reaction *reaction = &nuclide->reactions[i];
        if (reaction->role != REACTION_FISSION)
            continue;
        if (choice.count > 0 && reaction->xs->first <= first_point)
            first_point = reaction->xs->first - (reaction->xs->first > 0);
        data->chances[choice.count] = reaction;
        MOTE_TRY(append_product(job, reaction->products, &laws[choice.count++]));
    }
    for (int point = first_point; point < nuclide->temperatures->point_count; point++)
        grid_add(&choice.grid, nuclide->temperatures->energies[point]);
    return append_choice(job, &choice, offset);
}

/* The prompt neutrons are what the delayed ones leave of the total. */
static double group_weight(const void *context, int group, double energy)
{
    const fission_data *data = context;
    const nuclear_reaction *first = &data->nuclide->reactions[data->nuclide->first_fission];
    if (group > 0)
        return function_at(&first->products[group].yield, energy);
    double prompt = total_nu(data->model, data->nuclide, energy);
    for (int delayed = 1; delayed < first->product_count; delayed++)
        prompt -= function_at(&first->products[delayed].yield, energy);
    return prompt;
}

mote_status append_fission_law(const compilation *job, const nuclide_data *nuclide, int32_t *offset)
{
    const transport_model *model = job->model;
    const nuclear_reaction *first = &nuclide->reactions[nuclide->first_fission];
    fission_data data = {model, nuclide, NULL};
    int32_t *laws = NULL;
    ARENA_NEW(job->scratch, laws, first->product_count, job->error);
    law_choice choice = {model->run.creates_delayed_neutrons ? first->product_count : 1,
                         laws,
                         group_weight,
                         &data,
                         {.memory = job->scratch}};
    MOTE_TRY(append_prompt_law(job, &data, &laws[0]));
    grid_add_function(&choice.grid, &nuclide->total_nu, model->energy_range);
    for (int group = 0; group < choice.count; group++) {
        grid_add_function(&choice.grid, &first->products[group].yield, model->energy_range);
        if (group > 0)
            MOTE_TRY(append_product(job, &first->products[group], &laws[group]));
    }
    return append_choice(job, &choice, offset);
}
