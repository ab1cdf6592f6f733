/* Probability tables for the unresolved resonances. One random number picks a band at both ends of
 * an interval, so the two ends' bands are merged, and one search finds both. */
#include "core/base/exact_math.h"
#include "core/transport/continuous/continuous.h"

/* The logarithm that stands for a cross section of zero. */
#define NO_BARNS (-40.0)

static size_t band_at(const probability_tables *tables, int energy, float probability)
{
    size_t band = (size_t)energy * tables->band_count;
    size_t last = band + tables->band_count - 1;
    while (band < last && (float)tables->cumulative[band] <= probability)
        band++;
    return band;
}

static void fill_band(const compilation *job, const probability_tables *tables, int interval,
                      float start, curve_row *lower, curve_row *upper)
{
    const double *parts[3] = {tables->elastic, tables->fission, tables->capture};
    size_t bands[2] = {band_at(tables, interval, start), band_at(tables, interval + 1, start)};
    lower->words[0].real = upper->words[0].real = start;
    for (int part = 0; part < 3; part++) {
        double ends[2] = {parts[part][bands[0]], parts[part][bands[1]]};
        bool has_logarithms = ends[0] > 0.0 && ends[1] > 0.0;
        for (int side = 0; side < 2 && tables->is_log_log; side++)
            ends[side] = has_logarithms ? exact_log(ends[side]) : NO_BARNS;
        lower->words[part + 1].real = packed(job, ends[0]);
        upper->words[part + 1].real = packed(job, ends[1]);
    }
}

static mote_status append_bands(const compilation *job, const probability_tables *tables,
                                int interval, unresolved_record *record)
{
    energy_grid starts = {.memory = job->scratch};
    grid_add(&starts, 0.0);
    for (int i = 0; i < 2 * tables->band_count; i++)
        grid_add(&starts, tables->cumulative[(size_t)interval * tables->band_count + i]);
    MOTE_TRY(grid_finish(&starts, job->error));
    curve_row *lower = NULL;
    curve_row *upper = NULL;
    ARENA_NEW(job->scratch, lower, starts.count, job->error);
    ARENA_NEW(job->scratch, upper, starts.count, job->error);
    for (int i = 0; i < starts.count; i++)
        fill_band(job, tables, interval, starts.energies[i], &lower[i], &upper[i]);
    curve_offsets curve;
    MOTE_TRY(append_curve(job, lower, starts.count, &curve));
    record->bands = curve.curve;
    record->upper = append_beside(job, &curve, upper, starts.count);
    return MOTE_OK;
}

mote_status append_unresolved(const compilation *job, const nuclide_data *nuclide,
                              const probability_tables *tables, int32_t *offset)
{
    int count = tables->energy_count - 1;
    unresolved_record *records = NULL;
    ARENA_NEW(job->scratch, records, count, job->error);
    for (int i = 0; i < count; i++) {
        const double *energies = &tables->energies[i];
        double lower = tables->is_log_log ? exact_log(energies[0]) : energies[0];
        double upper = tables->is_log_log ? exact_log(energies[1]) : energies[1];
        double nu = total_nu(job->model, nuclide, energies[0]);
        records[i] = (unresolved_record){
            .lower = packed(job, lower),
            .per_width = packed(job, upper > lower ? 1.0 / (upper - lower) : 0.0),
            .nu = packed(job, nu),
            .nu_rise = packed(job, total_nu(job->model, nuclide, energies[1]) - nu),
            .is_log_log = tables->is_log_log,
            .multiplies_smooth = tables->multiplies_smooth};
        MOTE_TRY(append_bands(job, tables, i, &records[i]));
    }
    *offset = words_append(job->table, records, count * sizeof *records);
    return MOTE_OK;
}
