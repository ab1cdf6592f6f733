/* The run's size and control, from <settings> and the caller's overrides. */
#include "core/base/digest.h"
#include "core/io/openmc/model_limits.h"
#include "core/io/openmc/xml.h"

#include <limits.h>
#include <strings.h>

#define SETTINGS_READ                                                                              \
    "run_mode energy_mode particles batches inactive generations_per_batch seed source mesh "      \
    "surf_source_read entropy_mesh survival_biasing cutoff create_fission_neutrons trigger "       \
    "keff_trigger max_lost_particles rel_max_lost_particles max_particle_events output "           \
    "max_order tabular_legendre temperature_default temperature_method temperature_tolerance "     \
    "cross_sections photon_transport create_delayed_neutrons weight_windows_on "                   \
    "temperature_range temperature_multipole ptables resonance_scattering free_gas_threshold "     \
    "weight_windows weight_windows_file weight_window_generators "

/* These tune OpenMC's own workings and outputs, or apply to photons only. */
#define SETTINGS_WITHOUT_EFFECT                                                                    \
    "verbosity state_point source_point confidence_intervals no_reduce trace track max_tracks "    \
    "plot_seed stride event_based max_particles_in_flight material_cell_offsets volume_calc "      \
    "write_initial_source max_write_lost_particles shared_secondary_bank max_secondaries "         \
    "max_history_splits weight_window_checkpoints source_rejection_fraction ufs_mesh "             \
    "uniform_source_sampling surface_grazing_cutoff surface_grazing_ratio ifp_n_generation "       \
    "log_grid_bins "                                                                               \
    "electron_treatment atomic_relaxation delayed_photon_scaling "                                 \
    "use_decay_photons"

enum { DEFAULT_LEGENDRE_POINTS = 33, FINE_LEGENDRE_POINTS = 257 };

static mote_status refuse_flag(reader *in, const xmlNode *node, const char *field, bool supported,
                               const char *what)
{
    bool value = supported;
    MOTE_TRY(xml_flag(in, node, field, &value));
    if (value != supported)
        return XML_REFUSE(in, node, field, "asks for %s, which is not supported; remove <%s>", what,
                          field);
    return MOTE_OK;
}

static mote_status read_continuous_physics(reader *in, const xmlNode *node, model_run *run)
{
    const xmlNode *resonance = xml_child(node, "resonance_scattering");
    bool has_upscatter = resonance != NULL;
    MOTE_TRY(xml_flag(in, resonance, "enable", &has_upscatter));
    if (has_upscatter)
        return XML_REFUSE(in, node, "resonance_scattering",
                          "asks for resonance upscattering, which is not supported; remove "
                          "<resonance_scattering>");
    MOTE_TRY(refuse_flag(in, node, "temperature_multipole", false, "multipole data"));
    MOTE_TRY(xml_flag(in, node, "ptables", &run->uses_probability_tables));
    MOTE_TRY(xml_flag(in, node, "create_delayed_neutrons", &run->creates_delayed_neutrons));
    MOTE_TRY(xml_amount(in, node, "free_gas_threshold", &run->free_gas_threshold));
    return xml_amount(in, xml_child(node, "cutoff"), "energy_neutron", &run->energy_cutoff);
}

static mote_status read_modes(reader *in, const xmlNode *node, model_run *run)
{
    int energy = 0;
    MOTE_TRY(xml_choice(in, node, "energy_mode", "continuous-energy ce multi-group mg", &energy));
    in->model->is_continuous = energy < 2;
    const char *mode = xml_text(node, "run_mode");
    run->is_eigenvalue = !mode || strcasecmp(mode, "eigenvalue") == 0;
    if (!run->is_eigenvalue && strcasecmp(mode, "fixed source") != 0)
        return XML_REFUSE(in, node, "run_mode",
                          "has run_mode \"%.60s\", which is not supported; use \"eigenvalue\" or "
                          "\"fixed source\"",
                          mode);
    MOTE_TRY(refuse_flag(in, node, "photon_transport", false, "photon transport"));
    if (in->model->is_continuous)
        return read_continuous_physics(in, node, run);
    return refuse_flag(in, node, "create_delayed_neutrons", true, "prompt neutrons alone");
}

static void apply_overrides(const mote_transport_settings *overrides, model_run *run)
{
    if (overrides->particles > 0)
        run->particles = overrides->particles;
    if (overrides->batches > 0)
        run->batches = (int)overrides->batches;
    if (overrides->inactive >= 0)
        run->inactive = (int)overrides->inactive;
    if (overrides->seed > 0)
        run->seed = (uint64_t)overrides->seed;
}

static mote_status read_size(reader *in, const xmlNode *node,
                             const mote_transport_settings *overrides, model_run *run)
{
    int64_t seed = 1;
    MOTE_TRY(xml_int64(in, node, "particles", 1, &run->particles));
    MOTE_TRY(xml_int(in, node, "batches", 1, &run->batches));
    MOTE_TRY(xml_int(in, node, "inactive", 0, &run->inactive));
    MOTE_TRY(xml_int(in, node, "generations_per_batch", 1, &run->generations_per_batch));
    MOTE_TRY(xml_int64(in, node, "seed", 0, &seed));
    run->seed = (uint64_t)seed;
    if (overrides)
        apply_overrides(overrides, run);
    if (!run->is_eigenvalue) {
        run->inactive = 0;
        run->generations_per_batch = 1;
    }
    if (run->particles == 0 || run->batches == 0)
        return XML_BAD(in, node, NULL, "lacks \"%s\"", run->particles ? "batches" : "particles");
    if (run->inactive >= run->batches)
        return XML_BAD(in, node, "inactive",
                       "leaves no active batch: %d of the %d batches are inactive", run->inactive,
                       run->batches);
    const int64_t size[] = {run->particles, run->inactive, (int64_t)run->seed};
    digest_bytes(&in->model->digest, size, sizeof size);
    return MOTE_OK;
}

static mote_status read_cutoffs(reader *in, const xmlNode *node, model_run *run)
{
    MOTE_TRY(xml_allow(in, node,
                       "weight weight_avg survival_normalization energy_neutron energy_photon "
                       "energy_electron energy_positron time_photon time_electron time_positron"));
    if (!in->model->is_continuous && xml_text(node, "energy_neutron"))
        return XML_REFUSE(in, node, "energy_neutron",
                          "has energy_neutron, which needs continuous energy");
    MOTE_TRY(refuse_flag(in, node, "survival_normalization", false, "normalised weight cutoffs"));
    MOTE_TRY(xml_amount(in, node, "weight", &run->weight_cutoff));
    MOTE_TRY(xml_amount(in, node, "weight_avg", &run->weight_survive));
    if (run->weight_survive <= 0 || run->weight_survive < run->weight_cutoff)
        return XML_BAD(in, node, NULL, "needs a positive weight_avg that is no less than weight");
    return MOTE_OK;
}

mote_status read_trigger_limit(reader *in, const xmlNode *node, model_trigger *trigger)
{
    int metric = 0;
    MOTE_TRY(xml_require(in, node, "type threshold"));
    MOTE_TRY(xml_choice(in, node, "type", "rel_err std_dev variance", &metric));
    trigger->metric = (trigger_metric)metric;
    MOTE_TRY(xml_doubles(in, node, "threshold", 1, &trigger->threshold));
    if (trigger->threshold <= 0)
        return XML_BAD(in, node, "threshold", "needs a positive threshold");
    return MOTE_OK;
}

static mote_status read_triggers(reader *in, const xmlNode *settings, model_run *run)
{
    const xmlNode *node = xml_child(settings, "trigger");
    run->max_batches = run->batches;
    MOTE_TRY(xml_allow(in, node, "active max_batches batch_interval"));
    MOTE_TRY(xml_flag(in, node, "active", &run->has_triggers));
    if (!run->has_triggers)
        return MOTE_OK;
    MOTE_TRY(xml_require(in, node, "max_batches"));
    MOTE_TRY(xml_int(in, node, "max_batches", 1, &run->max_batches));
    MOTE_TRY(xml_int(in, node, "batch_interval", 1, &run->trigger_interval));
    if (run->max_batches < run->batches)
        run->max_batches = run->batches;
    node = xml_child(settings, "keff_trigger");
    MOTE_TRY(xml_allow(in, node, "type threshold"));
    return node && run->is_eigenvalue ? read_trigger_limit(in, node, &run->k_trigger) : MOTE_OK;
}

static mote_status read_limits(reader *in, const xmlNode *node, model_run *run)
{
    MOTE_TRY(xml_int(in, node, "max_lost_particles", 1, &run->max_lost_particles));
    MOTE_TRY(xml_amount(in, node, "rel_max_lost_particles", &run->max_lost_fraction));
    MOTE_TRY(xml_int64(in, node, "max_particle_events", 1, &run->max_particle_events));
    if ((int64_t)run->max_batches * run->generations_per_batch > MAX_GENERATIONS)
        return XML_REFUSE(in, node, "batches", "asks for more than %d generations",
                          MAX_GENERATIONS);
    return MOTE_OK;
}

static mote_status read_data_options(reader *in, const xmlNode *node, data_options *data)
{
    *data = (data_options){.default_temperature = 293.6,
                           .temperature_tolerance = 10,
                           .max_order = INT_MAX,
                           .legendre_points = DEFAULT_LEGENDRE_POINTS};
    int method = 0;
    MOTE_TRY(xml_amount(in, node, "temperature_default", &data->default_temperature));
    MOTE_TRY(xml_amount(in, node, "temperature_tolerance", &data->temperature_tolerance));
    MOTE_TRY(xml_choice(in, node, "temperature_method", "nearest interpolation", &method));
    data->interpolates_temperature = method == 1;
    MOTE_TRY(xml_int(in, node, "max_order", 0, &data->max_order));
    const xmlNode *tabular = xml_child(node, "tabular_legendre");
    bool is_tabular = true;
    MOTE_TRY(xml_allow(in, tabular, "enable num_points"));
    MOTE_TRY(xml_flag(in, tabular, "enable", &is_tabular));
    MOTE_TRY(xml_int(in, tabular, "num_points", 2, &data->legendre_points));
    if (data->legendre_points > MAX_ANGLE_POINTS)
        return XML_REFUSE(in, tabular, "num_points", "has more than the limit of %d points",
                          MAX_ANGLE_POINTS);
    /* OpenMC then samples the series itself, for which a fine table stands in. */
    if (!is_tabular)
        data->legendre_points = FINE_LEGENDRE_POINTS;
    return MOTE_OK;
}

static mote_status read_temperature_range(reader *in, const xmlNode *node,
                                          const mote_transport_settings *overrides)
{
    double *range = in->model->temperature_range;
    MOTE_TRY(xml_doubles(in, node, "temperature_range", 2, range));
    if (range[0] < 0 || range[1] < range[0])
        return XML_BAD(in, node, "temperature_range", "needs two rising temperatures as its range");
    if (overrides && overrides->highest_temperature > 0) {
        range[0] = overrides->lowest_temperature;
        range[1] = overrides->highest_temperature;
    }
    return MOTE_OK;
}

mote_status read_settings(reader *in, const mote_transport_settings *overrides)
{
    const xmlNode *node = in->settings_node;
    model_run *run = &in->model->run;
    *run = (model_run){.generations_per_batch = 1,
                       .creates_fission_neutrons = true,
                       .weight_cutoff = 0.25,
                       .weight_survive = 1,
                       .uses_probability_tables = true,
                       .creates_delayed_neutrons = true,
                       .free_gas_threshold = 400,
                       .entropy_mesh = NONE,
                       .trigger_interval = 1,
                       .max_lost_particles = 10,
                       .max_lost_fraction = 1e-6,
                       .max_particle_events = 1000000,
                       .writes_summary = true};
    MOTE_TRY(read_modes(in, node, run));
    MOTE_TRY(xml_allow(in, node, SETTINGS_READ SETTINGS_WITHOUT_EFFECT));
    MOTE_TRY(read_size(in, node, overrides, run));
    MOTE_TRY(xml_flag(in, node, "create_fission_neutrons", &run->creates_fission_neutrons));
    MOTE_TRY(xml_flag(in, node, "survival_biasing", &run->has_survival_biasing));
    MOTE_TRY(xml_flag(in, xml_child(node, "output"), "summary", &run->writes_summary));
    MOTE_TRY(read_cutoffs(in, xml_child(node, "cutoff"), run));
    MOTE_TRY(read_triggers(in, node, run));
    MOTE_TRY(read_limits(in, node, run));
    MOTE_TRY(read_temperature_range(in, node, overrides));
    return read_data_options(in, node, &in->data);
}
