/* Thermal scattering tables as a cross section and one law. */
#include "core/base/exact_math.h"
#include "core/transport/continuous/continuous.h"

#include <math.h>

enum { PART_INELASTIC, PART_COHERENT, PART_INCOHERENT, PART_COUNT };

static double coherent_xs(const coherent_elastic *bragg, double energy)
{
    if (bragg->edge_count == 0 || energy < bragg->edges[0])
        return 0.0;
    return bragg->sums[index_below(bragg->edges, bragg->edge_count, energy)] / energy;
}

static double incoherent_xs(const incoherent_elastic *elastic, double energy)
{
    if (elastic->kind != INCOHERENT_ANALYTIC)
        return elastic->kind == INCOHERENT_NONE ? 0.0 : function_at(&elastic->xs, energy);
    double exponent = 4.0 * energy * elastic->debye_waller;
    return elastic->bound_xs * (exponent > 1e-8 ? (1.0 - exact_exp(-exponent)) / exponent : 1.0);
}

static double part_xs(const thermal_temperature *thermal, int part, double energy)
{
    return fmax(part == PART_INELASTIC  ? function_at(&thermal->inelastic.xs, energy)
                : part == PART_COHERENT ? coherent_xs(&thermal->coherent, energy)
                                        : incoherent_xs(&thermal->incoherent, energy),
                0.0);
}

double thermal_xs(const void *temperature, double energy)
{
    double sum = 0.0;
    for (int part = 0; part < PART_COUNT; part++)
        sum += part_xs(temperature, part, energy);
    return sum;
}

void grid_add_thermal(energy_grid *grid, const thermal_temperature *thermal, double max_energy)
{
    energy_grid own = {.memory = grid->memory};
    double range[2] = {0.0, max_energy};
    grid_add(&own, 0.0);
    grid_add_step(&own, max_energy);
    grid_add_function(&own, &thermal->inelastic.xs, range);
    grid_add_function(&own, &thermal->incoherent.xs, range);
    for (int i = 0; i < thermal->coherent.edge_count; i++)
        grid_add_step(&own, thermal->coherent.edges[i]);
    grid_refine(&own, thermal_xs, thermal, 0.0);
    for (int i = 0; i < own.count; i++)
        grid_add(grid, own.energies[i]);
    grid->has_failed |= own.has_failed;
}

/* ---- Laws ---- */

/* Lists of `length` cosines, each between its mirror images in -1 and 1. The last comes twice. */
static mote_status append_smeared_lists(const compilation *job, const double *cosines, int lists,
                                        int length, int32_t *offset)
{
    size_t stride = (size_t)length + 2;
    float *words = NULL;
    ARENA_NEW(job->scratch, words, (lists + 1) * stride, job->error);
    for (int list = 0; list <= lists; list++) {
        const double *from = cosines + (size_t)(list - (list == lists)) * length;
        float *to = words + list * stride;
        to[0] = packed(job, -2.0 - from[0]);
        for (int i = 0; i < length; i++)
            to[i + 1] = packed(job, from[i]);
        to[length + 1] = packed(job, 2.0 - from[length - 1]);
    }
    *offset = words_append(job->table, words, (lists + 1) * stride * sizeof *words);
    return MOTE_OK;
}

static mote_status append_continuous_spectrum(const compilation *job,
                                              const thermal_spectrum *spectrum, int cosine_count,
                                              curve_row *row)
{
    int count = spectrum->energies.count;
    int32_t *lists = NULL;
    ARENA_NEW(job->scratch, lists, count, job->error);
    MOTE_TRY(append_smeared_lists(job, spectrum->cosines, count, cosine_count, &lists[0]));
    for (int i = 1; i < count; i++)
        lists[i] = lists[i - 1] + cosine_count + 2;
    row->words[2] = row->words[0];
    return append_density(job, &spectrum->energies, 0.0, 1.0, lists, &row->words[1].whole);
}

static mote_status append_discrete_spectrum(const compilation *job,
                                            const thermal_spectrum *spectrum, int cosine_count,
                                            curve_row *row)
{
    int count = spectrum->energies.count;
    size_t size = (size_t)count * ((size_t)cosine_count + 1);
    float *words = NULL;
    ARENA_NEW(job->scratch, words, size, job->error);
    float *to = words;
    for (int i = 0; i < count; i++) {
        *to++ = packed(job, spectrum->energies.x[i]);
        for (int j = 0; j < cosine_count; j++)
            *to++ = packed(job, spectrum->cosines[(size_t)i * cosine_count + j]);
    }
    row->words[1].whole = words_append(job->table, words, size * sizeof *words);
    row->words[2].whole = alias_mask(count);
    return MOTE_OK;
}

static mote_status append_discrete_weights(const compilation *job, const thermal_inelastic *data,
                                           int32_t *offset)
{
    int count = data->spectra->energies.count;
    double *weights = NULL;
    ARENA_NEW(job->scratch, weights, count, job->error);
    for (int i = 0; i < count; i++) {
        int from_end = i < count - 1 - i ? i : count - 1 - i;
        weights[i] = data->kind == THERMAL_EQUAL || from_end > 1 ? 10.0 : from_end ? 4.0 : 1.0;
    }
    return words_append_alias(job->table, weights, count, offset, job->error);
}

static mote_status append_inelastic(const compilation *job, const thermal_inelastic *data,
                                    int32_t *offset)
{
    bool is_continuous = data->kind == THERMAL_CONTINUOUS;
    curve_row *rows = NULL;
    ARENA_NEW(job->scratch, rows, data->spectrum_count, job->error);
    for (int i = 0; i < data->spectrum_count; i++) {
        rows[i].words[0].real = packed(job, data->incident[i]);
        MOTE_TRY((is_continuous ? append_continuous_spectrum : append_discrete_spectrum)(
            job, &data->spectra[i], data->cosine_count, &rows[i]));
    }
    word weights = {0};
    if (!is_continuous)
        MOTE_TRY(append_discrete_weights(job, data, &weights.whole));
    curve_offsets curve;
    MOTE_TRY(append_curve(job, rows, data->spectrum_count, &curve));
    *offset = append_law_row(job, is_continuous ? EMIT_THERMAL_CONTINUOUS : EMIT_THERMAL_DISCRETE,
                             curve.curve, weights, (word){.whole = data->cosine_count});
    return MOTE_OK;
}

/* One curve leads from an energy to the share of the edges below it, and one back to an edge. */
static mote_status append_coherent(const compilation *job, const coherent_elastic *bragg,
                                   int32_t *offset)
{
    curve_row *shares = NULL;
    curve_row *edges = NULL;
    ARENA_NEW(job->scratch, shares, bragg->edge_count, job->error);
    ARENA_NEW(job->scratch, edges, bragg->edge_count, job->error);
    double whole = 0.0;
    for (int i = 0; i < bragg->edge_count; i++)
        whole = fmax(whole, bragg->sums[i]);
    float passed = 0.0f;
    for (int i = 0; i < bragg->edge_count; i++) {
        float edge = packed(job, bragg->edges[i]);
        edges[i] = (curve_row){{{passed}, {edge}}};
        passed = fmaxf(passed, packed(job, whole > 0.0 ? bragg->sums[i] / whole : 0.0));
        shares[i] = (curve_row){{{edge}, {passed}}};
    }
    curve_offsets to_share;
    curve_offsets to_edge;
    MOTE_TRY(append_curve(job, shares, bragg->edge_count, &to_share));
    MOTE_TRY(append_curve(job, edges, bragg->edge_count, &to_edge));
    *offset = append_law_row(job, EMIT_COHERENT, to_share.curve, (word){.whole = to_edge.curve},
                             (word){0});
    return MOTE_OK;
}

static mote_status append_incoherent(const compilation *job, const incoherent_elastic *data,
                                     int32_t *offset)
{
    if (data->kind == INCOHERENT_ANALYTIC) {
        *offset = append_law_row(job, EMIT_INCOHERENT, 0, (word){0},
                                 (word){packed(job, data->debye_waller)});
        return MOTE_OK;
    }
    int32_t lists = 0;
    curve_row *rows = NULL;
    ARENA_NEW(job->scratch, rows, data->xs.count, job->error);
    MOTE_TRY(append_smeared_lists(job, data->cosines, data->xs.count, data->cosine_count, &lists));
    for (int i = 0; i < data->xs.count; i++)
        rows[i] = (curve_row){
            {{packed(job, data->xs.x[i])}, {.whole = lists + i * (data->cosine_count + 2)}}};
    curve_offsets curve;
    MOTE_TRY(append_curve(job, rows, data->xs.count, &curve));
    *offset = append_law_row(job, EMIT_INCOHERENT_DISCRETE, curve.curve, (word){0},
                             (word){.whole = data->cosine_count});
    return MOTE_OK;
}

typedef struct {
    const thermal_temperature *thermal;
    int parts[PART_COUNT];
} present_parts;

static double part_weight(const void *context, int law, double energy)
{
    const present_parts *present = context;
    return part_xs(present->thermal, present->parts[law], energy);
}

mote_status append_thermal_law(const compilation *job, const thermal_temperature *thermal,
                               double max_energy, int32_t *offset)
{
    present_parts present = {thermal, {PART_INELASTIC}};
    int32_t laws[PART_COUNT];
    law_choice choice = {1, laws, part_weight, &present, {.memory = job->scratch}};
    MOTE_TRY(append_inelastic(job, &thermal->inelastic, &laws[0]));
    if (thermal->coherent.edge_count > 0) {
        present.parts[choice.count] = PART_COHERENT;
        MOTE_TRY(append_coherent(job, &thermal->coherent, &laws[choice.count++]));
    }
    if (thermal->incoherent.kind != INCOHERENT_NONE) {
        present.parts[choice.count] = PART_INCOHERENT;
        MOTE_TRY(append_incoherent(job, &thermal->incoherent, &laws[choice.count++]));
    }
    grid_add_thermal(&choice.grid, thermal, max_energy);
    return append_choice(job, &choice, offset);
}
