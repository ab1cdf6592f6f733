/* Macroscopic cross sections from their parts, by OpenMC's rules. */
#include "core/transport/media/media.h"

#include <string.h>

typedef struct {
    const recipe_part *entry;
    const mgxs_data *data;
    double density; /* times this temperature's share */
} mgxs_part;

typedef struct {
    mgxs_part *parts;
    int count;
    size_t groups;
    const material_recipe *recipe;
    double *spectrum; /* room for one row */
    arena *memory;
    mote_error *error;
} mixture;

static void add_scaled(double *sums, const double *values, double factor, size_t count)
{
    for (size_t i = 0; values && i < count; i++)
        sums[i] += factor * values[i];
}

static void mix_scattering(const mixture *mix, cross_sections *xs)
{
    for (size_t from = 0; from < mix->groups; from++) {
        double row = 0;
        double weighted = 0;
        for (size_t pair = from * mix->groups; pair < (from + 1) * mix->groups; pair++) {
            double neutrons = 0;
            double events = 0;
            for (int i = 0; i < mix->count; i++) {
                const mgxs_data *data = mix->parts[i].data;
                double transfer = mix->parts[i].density * data->nu_scatter[pair];
                neutrons += transfer;
                events +=
                    data->multiplicity[pair] > 0 ? transfer / data->multiplicity[pair] : transfer;
            }
            xs->nu_scatter_matrix[pair] = neutrons;
            xs->multiplicity[pair] = events > 0 ? neutrons / events : 1;
            row += neutrons;
            weighted += neutrons * xs->multiplicity[pair];
        }
        xs->of_score[SCORE_NU_SCATTER][from] = row;
        xs->of_score[SCORE_SCATTER][from] = weighted > 0 ? row / (weighted / row) : 0;
    }
}

/* A part's spectrum counts by its yield summed over all groups, whichever group causes the fission.
 */
static void mix_family(const mixture *mix, size_t family, cross_sections *xs)
{
    double *spectrum = mix->spectrum;
    size_t groups = mix->groups;
    for (size_t from = 0; from < groups; from++) {
        double yield = 0;
        memset(spectrum, 0, groups * sizeof *spectrum);
        for (const mgxs_part *part = mix->parts; part < mix->parts + mix->count; part++) {
            if (!part->entry->is_fissionable)
                continue;
            const double *yields = part->data->yields + family * groups;
            double weight = 0;
            for (size_t group = 0; group < groups; group++)
                weight += part->density * yields[group];
            yield += part->density * yields[from];
            add_scaled(spectrum, part->data->spectra + (family * groups + from) * groups, weight,
                       groups);
        }
        double sum = 0;
        for (size_t to = 0; to < groups; to++)
            sum += spectrum[to];
        if (sum > 0)
            add_scaled(xs->nu_fission_matrix + from * groups, spectrum, yield / sum, groups);
        xs->of_score[SCORE_NU_FISSION][from] += yield;
    }
}

static size_t values_in_cross_sections(size_t groups)
{
    return (SCORE_KAPPA_FISSION - SCORE_TOTAL + 1 + 3 * groups) * groups;
}

/* `room` has zeros for all of the values. */
static void mix_cross_sections(const mixture *mix, double *room, cross_sections *xs)
{
    size_t groups = mix->groups;
    for (int score = SCORE_TOTAL; score <= SCORE_KAPPA_FISSION; score++, room += groups)
        xs->of_score[score] = room;
    xs->nu_scatter_matrix = room;
    xs->multiplicity = room + groups * groups;
    xs->nu_fission_matrix = room + 2 * groups * groups;
    for (const mgxs_part *part = mix->parts; part < mix->parts + mix->count; part++) {
        const mgxs_data *data = part->data;
        add_scaled(xs->of_score[SCORE_TOTAL], data->total, part->density, groups);
        add_scaled(xs->of_score[SCORE_ABSORPTION], data->absorption, part->density, groups);
        add_scaled(xs->of_score[SCORE_FISSION], data->fission, part->density, groups);
        add_scaled(xs->of_score[SCORE_KAPPA_FISSION], data->kappa_fission, part->density, groups);
    }
    mix_scattering(mix, xs);
    for (int family = 0; family < mix->recipe->family_count; family++)
        mix_family(mix, (size_t)family, xs);
}

static mote_status choose_angle_form(const mixture *mix, model_medium *medium)
{
    const recipe_part *first = NULL;
    for (int i = 0; i < mix->count; i++) {
        const recipe_part *entry = mix->parts[i].entry;
        if (entry->angle_count == 0)
            continue;
        if (first && (entry->angle_count != medium->angle_count ||
                      entry->is_angle_histogram != medium->is_angle_histogram))
            return MOTE_FAIL(
                mix->error, MOTE_BAD_INPUT,
                "%smixes \"%s\" and \"%s\", whose scattering angles differ in form or order",
                mix->recipe->subject, first->temperatures.name, entry->temperatures.name);
        first = entry;
        medium->angle_count = entry->angle_count;
        medium->is_angle_histogram = entry->is_angle_histogram;
    }
    return MOTE_OK;
}

static mote_status mix_angles(const mixture *mix, model_medium *medium)
{
    size_t count = (size_t)medium->angle_count;
    ARENA_NEW(mix->memory, medium->angles, mix->groups * mix->groups * count, mix->error);
    for (const mgxs_part *part = mix->parts; part < mix->parts + mix->count; part++)
        for (size_t pair = 0; pair < mix->groups * mix->groups; pair++) {
            const double *angles = part->data->angles;
            double transfer = part->density * part->data->nu_scatter[pair];
            for (size_t i = pair * count; i < (pair + 1) * count; i++)
                medium->angles[i] += angles ? transfer * angles[i] : transfer;
        }
    return MOTE_OK;
}

/* The mixture has room for as many parts again. */
static mote_status mix_constituents(const mixture *whole, int nuclide_count, model_medium *medium)
{
    ARENA_NEW(whole->memory, medium->constituents,
              nuclide_count < whole->count ? nuclide_count : whole->count, whole->error);
    mixture share = *whole;
    share.parts += whole->count;
    for (int nuclide = 0; nuclide < nuclide_count; nuclide++) {
        share.count = 0;
        for (int i = 0; i < whole->count; i++)
            if (whole->parts[i].entry->nuclide == nuclide)
                share.parts[share.count++] = whole->parts[i];
        if (share.count == 0)
            continue;
        model_constituent *constituent = &medium->constituents[medium->constituent_count++];
        constituent->nuclide = nuclide;
        double *room = NULL;
        ARENA_NEW(whole->memory, room, values_in_cross_sections(whole->groups), whole->error);
        mix_cross_sections(&share, room, &constituent->xs);
    }
    return MOTE_OK;
}

static mote_status list_parts(const model_material *material, model_medium *medium, mixture *mix)
{
    const material_recipe *recipe = mix->recipe = material->recipe;
    mix->count = 0;
    for (const recipe_part *entry = recipe->parts;
         entry < recipe->parts + material->component_count; entry++) {
        temperature_choice choice;
        MOTE_TRY(choose_loaded_temperature(recipe, &entry->temperatures, medium->temperature,
                                           &choice, mix->error));
        double density = entry->fraction * (medium->density * recipe->atoms_per_unit);
        for (int side = 0; side <= (choice.share_above > 0); side++)
            mix->parts[mix->count++] =
                (mgxs_part){entry, entry->temperatures.items[choice.index + side].data,
                            density * (side ? choice.share_above : 1 - choice.share_above)};
        medium->is_fissionable |= entry->is_fissionable;
    }
    return MOTE_OK;
}

static mote_status mix_medium(const transport_model *model, mixture *mix, double *room,
                              model_medium *medium)
{
    MOTE_TRY(list_parts(&model->materials[medium->material], medium, mix));
    mix_cross_sections(mix, room, &medium->xs);
    for (size_t group = 0; group < mix->groups; group++)
        if (medium->xs.of_score[SCORE_ABSORPTION][group] < 0)
            return MOTE_FAIL(mix->error, MOTE_UNSUPPORTED,
                             "%shas a negative absorption cross section in group %zu",
                             mix->recipe->subject, group + 1);
    MOTE_TRY(choose_angle_form(mix, medium));
    if (medium->angle_count)
        MOTE_TRY(mix_angles(mix, medium));
    return model->nuclide_count ? mix_constituents(mix, model->nuclide_count, medium) : MOTE_OK;
}

mote_status fill_multigroup_media(transport_model *model, mote_error *error)
{
    mixture mix = {.groups = (size_t)model->group_count, .memory = &model->memory, .error = error};
    int most_components = 0;
    for (int i = 0; i < model->material_count; i++)
        if (most_components < model->materials[i].component_count)
            most_components = model->materials[i].component_count;
    size_t stride = values_in_cross_sections(mix.groups);
    double *values = NULL;
    ARENA_NEW(mix.memory, mix.parts, 4 * (size_t)most_components, error);
    ARENA_NEW(mix.memory, mix.spectrum, mix.groups, error);
    ARENA_NEW(mix.memory, values, stride * (size_t)model->medium_count, error);
    for (int i = 0; i < model->medium_count; i++)
        MOTE_TRY(mix_medium(model, &mix, values + stride * (size_t)i, &model->media[i]));
    return MOTE_OK;
}
