/* Thermal scattering tables, S(alpha, beta). */
#include "core/io/openmc/ce_file.h"

static mote_status read_cross_section(ce_file *data, const char *name, energy_function *xs)
{
    MOTE_TRY(ce_function(data, name, xs));
    if (!xs->x || xs->count < 2)
        return CE_DAMAGED(data, name, "is not a table of two or more energies");
    return ce_check_amounts(data, name, (number_list){xs->count, xs->y});
}

/* ---- Elastic ---- */

static mote_status read_coherent(ce_file *data, const char *name, coherent_elastic *coherent)
{
    number_list table;
    MOTE_TRY(ce_rows(data, name, 2, &table));
    *coherent = (coherent_elastic){table.count, table.values, table.values + table.count};
    MOTE_TRY(ce_check_grid(data, name, table));
    return ce_check_amounts(data, name, (number_list){table.count, coherent->sums});
}

/* `angles` is the group of its distribution. */
static mote_status read_incoherent(ce_file *data, const char *name, const char *angles,
                                   incoherent_elastic *incoherent)
{
    char path[64];
    int is_discrete = 0;
    number_list list;
    (void)snprintf(path, sizeof path, "%s@type", angles);
    MOTE_TRY(ce_choice(data, path, "incoherent_elastic incoherent_elastic_discrete", &is_discrete));
    incoherent->kind = is_discrete ? INCOHERENT_DISCRETE : INCOHERENT_ANALYTIC;
    if (!is_discrete) {
        MOTE_TRY(ce_rows(data, name, 2, &list));
        incoherent->bound_xs = list.values[0];
        incoherent->debye_waller = list.values[1];
        return list.count == 1 && list.values[0] >= 0 && list.values[1] > 0
                   ? MOTE_OK
                   : CE_DAMAGED(data, name, "is not a cross section and a Debye-Waller integral");
    }
    (void)snprintf(path, sizeof path, "%s/mu_out", angles);
    MOTE_TRY(read_cross_section(data, name, &incoherent->xs));
    MOTE_TRY(ce_rows(data, path, incoherent->xs.count, &list));
    incoherent->cosine_count = list.count;
    incoherent->cosines = list.values;
    return ce_check_cosines(data, path,
                            (number_list){list.count * incoherent->xs.count, list.values});
}

static mote_status read_elastic(ce_file *data, thermal_temperature *table)
{
    enum { COHERENT, MIXED };
    int type = 0;
    MOTE_TRY(ce_choice(
        data, "distribution@type",
        "coherent_elastic mixed_elastic incoherent_elastic incoherent_elastic_discrete", &type));
    if (type == COHERENT)
        return read_coherent(data, "xs", &table->coherent);
    if (type != MIXED)
        return read_incoherent(data, "xs", "distribution", &table->incoherent);
    MOTE_TRY(read_coherent(data, "xs/func_1", &table->coherent));
    return read_incoherent(data, "xs/func_2", "distribution/incoherent", &table->incoherent);
}

/* ---- Inelastic ---- */

static mote_status read_discrete(ce_file *data, thermal_inelastic *inelastic)
{
    int count = inelastic->spectrum_count = inelastic->xs.count;
    int is_skewed = 0;
    number_list energies;
    number_list cosines;
    MOTE_TRY(ce_int(data, "skewed", 0, 1, &is_skewed));
    MOTE_TRY(ce_rows(data, "energy_out", count, &energies));
    if (is_skewed && energies.count < 4)
        return CE_DAMAGED(data, "energy_out", "has too few energies to be skewed");
    int pairs = count * energies.count;
    MOTE_TRY(ce_check_amounts(data, "energy_out", (number_list){pairs, energies.values}));
    MOTE_TRY(ce_rows(data, "mu_out", pairs, &cosines));
    MOTE_TRY(
        ce_check_cosines(data, "mu_out", (number_list){pairs * cosines.count, cosines.values}));
    inelastic->kind = is_skewed ? THERMAL_SKEWED : THERMAL_EQUAL;
    inelastic->incident = inelastic->xs.x;
    inelastic->cosine_count = cosines.count;
    MODEL_NEW(data->in, inelastic->spectra, count);
    for (int i = 0; i < count; i++)
        inelastic->spectra[i] =
            (thermal_spectrum){{.count = energies.count, .x = energies.values + i * energies.count},
                               cosines.values + i * energies.count * cosines.count};
    return MOTE_OK;
}

static mote_status read_continuous(ce_file *data, thermal_inelastic *inelastic)
{
    secondary_law law = {0};
    MOTE_TRY(ce_read_correlated(data, true, &law));
    if (law.spectrum_count < 2)
        return CE_DAMAGED(data, "energy", "needs two or more energies");
    inelastic->kind = THERMAL_CONTINUOUS;
    inelastic->spectrum_count = law.spectrum_count;
    inelastic->incident = law.incident;
    inelastic->cosine_count = law.spectra[0].cosines[0].count;
    MODEL_NEW(data->in, inelastic->spectra, law.spectrum_count);
    for (int i = 0; i < law.spectrum_count; i++) {
        const outgoing_spectrum *spectrum = &law.spectra[i];
        inelastic->spectra[i] = (thermal_spectrum){spectrum->energies, spectrum->cosines[0].x};
        for (int j = 0; j < spectrum->energies.count; j++)
            if (spectrum->cosines[j].count != inelastic->cosine_count)
                return CE_DAMAGED(data, "mu", "has sets of cosines that differ in size");
    }
    return MOTE_OK;
}

static mote_status read_inelastic(ce_file *data, thermal_inelastic *inelastic)
{
    group_path here = ce_here(data);
    int is_discrete = 0;
    MOTE_TRY(read_cross_section(data, "xs", &inelastic->xs));
    MOTE_TRY(ce_enter(data, &here, "distribution"));
    MOTE_TRY(ce_choice(data, "@type", "incoherent_inelastic incoherent_inelastic_discrete",
                       &is_discrete));
    return is_discrete ? read_discrete(data, inelastic) : read_continuous(data, inelastic);
}

mote_status ce_read_thermal(ce_file *data, const ce_entry *entry, thermal_data *thermal)
{
    group_path root = ce_here(data);
    temperature_list used;
    MOTE_TRY(ce_used_temperatures(data->in, entry, &used));
    *thermal = (thermal_data){.name = entry->name, .temperature_count = used.count};
    MOTE_TRY(ce_number(data, "@energy_max", &thermal->max_energy));
    if (thermal->max_energy <= 0)
        return CE_DAMAGED(data, "@energy_max", "is not positive");
    MODEL_NEW(data->in, thermal->temperatures, used.count);
    for (int i = 0; i < used.count; i++) {
        thermal_temperature *table = &thermal->temperatures[i];
        table->kt = used.items[i].kt;
        bool has_elastic = false;
        MOTE_TRY(ce_enter(data, &root, "%s", used.items[i].group));
        group_path here = ce_here(data);
        MOTE_TRY(ce_enter_optional(data, &here, "elastic", &has_elastic));
        if (has_elastic)
            MOTE_TRY(read_elastic(data, table));
        MOTE_TRY(ce_enter(data, &here, "inelastic"));
        MOTE_TRY(read_inelastic(data, &table->inelastic));
    }
    return MOTE_OK;
}
