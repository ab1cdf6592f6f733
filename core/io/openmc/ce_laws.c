/* The energies and angles of the neutrons that leave a reaction. */
#include "core/io/openmc/ce_file.h"

static mote_status read_angle(ce_file *data, angle_law *angle)
{
    number_list incident;
    number_list table;
    MOTE_TRY(ce_grid(data, "energy", &incident));
    *angle = (angle_law){.count = incident.count, .incident = incident.values};
    MOTE_TRY(ce_densities(data, "mu", 3, incident.count, &table, &angle->cosines));
    return ce_check_cosines(data, "mu", table);
}

static mote_status read_spectra(ce_file *data, const char *name, int rows, secondary_law *law,
                                number_list *table)
{
    number_list incident;
    tabulated_density *densities = NULL;
    MOTE_TRY(ce_grid(data, "energy", &incident));
    MOTE_TRY(ce_densities(data, name, rows, incident.count, table, &densities));
    MOTE_TRY(ce_check_amounts(data, name, *table));
    law->spectrum_count = incident.count;
    law->incident = incident.values;
    MODEL_NEW(data->in, law->spectra, incident.count);
    for (int i = 0; i < incident.count; i++)
        law->spectra[i].energies = densities[i];
    return MOTE_OK;
}

static mote_status read_tabular(ce_file *data, secondary_law *law)
{
    number_list table;
    number_list regions;
    MOTE_TRY(ce_rows(data, "energy@interpolation", 2, &regions));
    law->is_incident_histogram = regions.count == 1 && regions.values[1] == INTERPOLATE_HISTOGRAM;
    return read_spectra(data, "distribution", 3, law, &table);
}

static mote_status read_kalbach_mann(ce_file *data, secondary_law *law)
{
    number_list table;
    law->kind = LAW_KALBACH_MANN;
    MOTE_TRY(read_spectra(data, "distribution", 5, law, &table));
    for (int i = 0; i < law->spectrum_count; i++) {
        outgoing_spectrum *spectrum = &law->spectra[i];
        spectrum->precompound = spectrum->energies.cumulative + table.count;
        spectrum->slope = spectrum->precompound + table.count;
    }
    return MOTE_OK;
}

mote_status ce_read_correlated(ce_file *data, bool is_thermal, secondary_law *law)
{
    number_list table;
    tabulated_density *cosines = NULL;
    law->kind = LAW_CORRELATED;
    MOTE_TRY(read_spectra(data, "energy_out", 5, law, &table));
    MOTE_TRY(ce_cosines_by_energy(data, table, is_thermal, &cosines));
    for (int i = 0; i < law->spectrum_count; i++)
        law->spectra[i].cosines = cosines + (law->spectra[i].energies.x - table.values);
    return MOTE_OK;
}

static mote_status read_n_body(ce_file *data, secondary_law *law)
{
    law->kind = LAW_N_BODY;
    MOTE_TRY(ce_int(data, "@n_particles", 3, 5, &law->body_count));
    MOTE_TRY(ce_number(data, "@total_mass", &law->total_mass));
    MOTE_TRY(ce_number(data, "@atomic_weight_ratio", &law->target_mass));
    if (law->total_mass <= 1 || law->target_mass <= 0)
        return CE_DAMAGED(data, "@total_mass", "or the target's mass is too small");
    return ce_number(data, "@q_value", &law->q_value);
}

static mote_status read_parameter(ce_file *data, const char *name, energy_function *function)
{
    MOTE_TRY(ce_function(data, name, function));
    return function->x ? ce_check_amounts(data, name, (number_list){function->count, function->y})
                       : MOTE_OK;
}

static mote_status read_energy(ce_file *data, secondary_law *law)
{
    int choice = 0;
    MOTE_TRY(ce_choice(data, "@type", "level continuous maxwell evaporation watt", &choice));
    law->kind = (secondary_kind)(LAW_LEVEL + choice);
    if (law->kind == LAW_TABULAR)
        return read_tabular(data, law);
    if (law->kind == LAW_LEVEL) {
        MOTE_TRY(ce_number(data, "@threshold", &law->threshold));
        MOTE_TRY(ce_number(data, "@mass_ratio", &law->mass_ratio));
        return law->mass_ratio > 0 ? MOTE_OK : CE_DAMAGED(data, "@mass_ratio", "is not positive");
    }
    MOTE_TRY(ce_number(data, "@u", &law->restriction));
    if (law->kind != LAW_WATT)
        return read_parameter(data, "theta", &law->theta);
    MOTE_TRY(read_parameter(data, "a", &law->watt_a));
    return read_parameter(data, "b", &law->watt_b);
}

static mote_status read_uncorrelated(ce_file *data, bool is_elastic, secondary_law *law)
{
    group_path here = ce_here(data);
    if (hdf5_has(&data->file, "angle")) {
        MOTE_TRY(ce_enter(data, &here, "angle"));
        MOTE_TRY(read_angle(data, &law->angle));
    }
    if (is_elastic)
        return MOTE_OK;
    MOTE_TRY(ce_enter(data, &here, "energy"));
    return read_energy(data, law);
}

mote_status ce_read_law(ce_file *data, bool is_elastic, secondary_law *law)
{
    enum { UNCORRELATED, CORRELATED, KALBACH_MANN };
    int type = 0;
    MOTE_TRY(ce_choice(data, "@type",
                       is_elastic ? "uncorrelated" : "uncorrelated correlated kalbach-mann nbody",
                       &type));
    switch (type) {
    case UNCORRELATED:
        return read_uncorrelated(data, is_elastic, law);
    case CORRELATED:
        return ce_read_correlated(data, false, law);
    case KALBACH_MANN:
        return read_kalbach_mann(data, law);
    default:
        return read_n_body(data, law);
    }
}
