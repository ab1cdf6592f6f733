/* Couples Mote's neutrons to the heat solver until the two agree, and shows each step to Catalyst
 * scripts. The last step is left in assembly.h5, and its temperatures in summary.h5. */
#include "heat.h"

#include <mote/catalyst.h>
#include <mote/edit.h>
#include <stdio.h>

/* Ids in model.xml. */
enum { FUEL = 1, COOLANT = 2, PIN_MESH = 1, LAYER_MESH = 2 };
enum { MOST_STEPS = 100, SETTLING_BATCHES = 10 };

static const double POWER = 6e6;   /* W */
static const double TOLERANCE = 7; /* K */

#define TRY(call)                                                                                  \
    do {                                                                                           \
        if ((call) != MOTE_OK)                                                                     \
            return false;                                                                          \
    } while (0)

typedef struct reactor {
    mote_transport *run;
    mote_catalyst *catalyst;
    heat_state heat;
    int averaged_steps;
    mote_error error;
} reactor;

/* One step's power is noisy, so the heat solver gets a mean in which later steps count more. */
static bool follow_neutrons(reactor *core)
{
    static double power[SEGMENTS];
    TRY(mote_transport_finish(core->run, &core->error));
    TRY(mote_transport_mesh_values(core->run, PIN_MESH, MOTE_POWER, power, NULL, SEGMENTS,
                                   &core->error));
    double weight = 2.0 / (++core->averaged_steps + 1);
    for (int i = 0; i < SEGMENTS; i++)
        core->heat.power[i] += weight * (power[i] - core->heat.power[i]);
    return true;
}

/* The last fission source is nearly right, so few inactive batches do. */
static bool feed_back(reactor *core)
{
    mote_run_size size = mote_transport_size(core->run);
    size.batches += SETTLING_BATCHES - size.inactive;
    size.inactive = SETTLING_BATCHES;
    TRY(mote_transport_set_size(core->run, &size, &core->error));
    TRY(mote_transport_set_field(core->run, FUEL, MOTE_TEMPERATURE, PIN_MESH,
                                 core->heat.fuel_temperature, SEGMENTS, &core->error));
    TRY(mote_transport_set_field(core->run, COOLANT, MOTE_DENSITY, LAYER_MESH,
                                 core->heat.coolant_density, LAYERS, &core->error));
    TRY(mote_transport_restart(core->run, MOTE_FROM_LAST_SOURCE, &core->error));
    return true;
}

/* A program's own grid is a mote_dataset that points at its arrays. */
static mote_dataset grid_of(int rows, const mote_array arrays[2])
{
    double pitch = ROWS * PIN_PITCH / rows;
    return (mote_dataset){.kind = MOTE_REGULAR_GRID,
                          .points = {rows + 1, rows + 1, LAYERS + 1},
                          .spacing = {pitch, pitch, LAYER_HEIGHT},
                          .length_unit = "cm",
                          .array_count = 2,
                          .arrays = arrays};
}

static mote_status publish(reactor *core, int step)
{
    const heat_state *heat = &core->heat;
    const mote_array fuel_arrays[] = {
        {"temperature", "K", MOTE_FLOAT64, MOTE_ON_CELLS, 1, heat->fuel_temperature},
        {"power", "W", MOTE_FLOAT64, MOTE_ON_CELLS, 1, heat->power}};
    const mote_array coolant_arrays[] = {
        {"density", "g/cm3", MOTE_FLOAT64, MOTE_ON_CELLS, 1, heat->coolant_density},
        {"temperature", "K", MOTE_FLOAT64, MOTE_ON_CELLS, 1, heat->coolant_temperature}};
    const mote_dataset fuel = grid_of(ROWS, fuel_arrays), coolant = grid_of(1, coolant_arrays);
    const mote_dataset *const *results = NULL;
    int count = 0;
    mote_status status = mote_transport_results(core->run, &results, &count, &core->error);
    if (status != MOTE_OK)
        return status;
    const mote_channel channels[] = {{.name = "neutrons", .dataset = results[0]},
                                     {.name = "fuel", .dataset = &fuel},
                                     {.name = "coolant", .dataset = &coolant}};
    return mote_catalyst_publish(core->catalyst, step, step, channels, 3, &core->error);
}

/* Says whether a script or a user of Catalyst Live has changed the inlet. */
static bool steer(reactor *core)
{
    double before = core->heat.inlet_temperature;
    if (mote_catalyst_steer(core->catalyst, "inlet temperature", 520, 565,
                            &core->heat.inlet_temperature, &core->error))
        fprintf(stderr, "%s\n", core->error.message);
    return core->heat.inlet_temperature != before;
}

static bool iterate(reactor *core)
{
    steer(core);
    for (int step = 0; step < MOST_STEPS; step++) {
        if (!follow_neutrons(core))
            return false;
        double change = solve_heat(&core->heat);
        mote_estimate k = mote_transport_summarize(core->run).k;
        printf("step %2d: k = %.5f +/- %.5f, axial offset %+.3f, fuel changed by %.1f K\n", step,
               k.mean, k.std_dev, axial_offset(core->heat.power), change);
        /* A broken script is no reason to lose a simulation. */
        if (publish(core, step) != MOTE_OK)
            fprintf(stderr, "%s\n", core->error.message);
        if (steer(core))
            core->averaged_steps = 0;
        else if (change < TOLERANCE)
            return mote_transport_write(core->run, "assembly.h5", &core->error) == MOTE_OK;
        if (!feed_back(core))
            return false;
    }
    snprintf(core->error.message, sizeof core->error.message, "no convergence in %d steps",
             MOST_STEPS);
    return false;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs("usage: assembly MODEL [SCRIPT]...\n", stderr);
        return 2;
    }
    static reactor core = {.heat.inlet_temperature = 560};
    mote_transport_settings settings = mote_transport_default_settings();
    settings.power = POWER;
    const char *const *scripts = (const char *const *)argv + 2;
    bool failed = mote_transport_open(argv[1], &settings, NULL, &core.run, &core.error) ||
                  mote_catalyst_start(scripts, argc - 2, NULL, &core.catalyst, &core.error) ||
                  !iterate(&core);
    if (failed)
        fprintf(stderr, "%s\n", core.error.message);
    mote_catalyst_finish(core.catalyst);
    mote_transport_close(core.run);
    return failed;
}
