/* Macroscopic cross sections from their parts, by OpenMC's rules. */
#include "core/io/openmc/mgxs.h"
#include "core/io/openmc/xml.h"

#include <string.h>

typedef struct {
    const mgxs_part *parts;
    int count;
    size_t groups;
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
 * `spectrum` is room for one row. */
static void mix_family(const mixture *mix, size_t family, double *spectrum, cross_sections *xs)
{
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

static mote_status mix_cross_sections(reader *in, const mixture *mix, cross_sections *xs)
{
    size_t groups = mix->groups;
    for (int score = SCORE_TOTAL; score <= SCORE_KAPPA_FISSION; score++)
        MODEL_NEW(in, xs->of_score[score], groups);
    MODEL_NEW(in, xs->nu_scatter_matrix, groups * groups);
    MODEL_NEW(in, xs->multiplicity, groups * groups);
    MODEL_NEW(in, xs->nu_fission_matrix, groups * groups);
    for (const mgxs_part *part = mix->parts; part < mix->parts + mix->count; part++) {
        const mgxs_data *data = part->data;
        add_scaled(xs->of_score[SCORE_TOTAL], data->total, part->density, groups);
        add_scaled(xs->of_score[SCORE_ABSORPTION], data->absorption, part->density, groups);
        add_scaled(xs->of_score[SCORE_FISSION], data->fission, part->density, groups);
        add_scaled(xs->of_score[SCORE_KAPPA_FISSION], data->kappa_fission, part->density, groups);
    }
    mix_scattering(mix, xs);
    double *spectrum = NULL;
    SCRATCH_NEW(in, spectrum, groups);
    for (int family = 0; family < in->library->family_count; family++)
        mix_family(mix, (size_t)family, spectrum, xs);
    return MOTE_OK;
}

static mote_status choose_angle_form(reader *in, const xmlNode *node, const mixture *mix,
                                     model_medium *medium)
{
    const mgxs_entry *first = NULL;
    for (int i = 0; i < mix->count; i++) {
        const mgxs_entry *entry = mix->parts[i].entry;
        bool is_histogram = entry->format == SCATTER_HISTOGRAM;
        if (entry->angle_count == 0)
            continue;
        if (first && (entry->angle_count != medium->angle_count ||
                      is_histogram != medium->is_angle_histogram))
            return XML_BAD(
                in, node, NULL,
                "mixes \"%s\" and \"%s\", whose scattering angles differ in form or order",
                first->name, entry->name);
        first = entry;
        medium->angle_count = entry->angle_count;
        medium->is_angle_histogram = is_histogram;
    }
    return MOTE_OK;
}

static mote_status mix_angles(reader *in, const mixture *mix, model_medium *medium)
{
    size_t count = (size_t)medium->angle_count;
    MODEL_NEW(in, medium->angles, mix->groups * mix->groups * count);
    for (const mgxs_part *part = mix->parts; part < mix->parts + mix->count; part++)
        for (size_t pair = 0; pair < mix->groups * mix->groups; pair++) {
            const double *angles = part->data->angles;
            double transfer = part->density * part->data->nu_scatter[pair];
            for (size_t i = pair * count; i < (pair + 1) * count; i++)
                medium->angles[i] += angles ? transfer * angles[i] : transfer;
        }
    return MOTE_OK;
}

static mote_status mix_constituents(reader *in, const mixture *whole, model_medium *medium)
{
    int nuclide_count = in->model->nuclide_count;
    mgxs_part *parts = NULL;
    SCRATCH_NEW(in, parts, whole->count);
    MODEL_NEW(in, medium->constituents,
              nuclide_count < whole->count ? nuclide_count : whole->count);
    for (int nuclide = 0; nuclide < nuclide_count; nuclide++) {
        mixture share = {.parts = parts, .groups = whole->groups};
        for (int i = 0; i < whole->count; i++)
            if (whole->parts[i].entry->tallied_index == nuclide)
                parts[share.count++] = whole->parts[i];
        if (share.count == 0)
            continue;
        model_constituent *constituent = &medium->constituents[medium->constituent_count++];
        constituent->nuclide = nuclide;
        MOTE_TRY(mix_cross_sections(in, &share, &constituent->xs));
    }
    return MOTE_OK;
}

mote_status mgxs_mix(reader *in, const xmlNode *node, const mgxs_part *parts, int part_count,
                     model_medium *medium)
{
    mixture mix = {parts, part_count, (size_t)in->model->group_count};
    MOTE_TRY(mix_cross_sections(in, &mix, &medium->xs));
    for (int i = 0; i < part_count; i++)
        medium->is_fissionable |= parts[i].entry->is_fissionable;
    for (size_t group = 0; group < mix.groups; group++)
        if (medium->xs.of_score[SCORE_ABSORPTION][group] < 0)
            return XML_REFUSE(in, node, NULL,
                              "has a negative absorption cross section in group %zu", group + 1);
    MOTE_TRY(choose_angle_form(in, node, &mix, medium));
    if (medium->angle_count)
        MOTE_TRY(mix_angles(in, &mix, medium));
    return in->model->nuclide_count ? mix_constituents(in, &mix, medium) : MOTE_OK;
}
