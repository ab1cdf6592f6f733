/* The settings of a transport run, as every front end sees them. */
#include "mote/transport.h"

mote_transport_settings mote_transport_default_settings(void)
{
    return (mote_transport_settings){
        .inactive = -1, .flux_mesh = true, .window_trials = 8, .checkpoint_interval = 60};
}

static const char *const trackings[] = {"auto", "delta", "surface", NULL};
static const char *const windows[] = {"model", "generate", "off", NULL};

#define FIELD(type, field) MOTE_SETTING_##type, offsetof(mote_transport_settings, field)

static const mote_setting table[] = {
    {"particles", FIELD(INTEGER, particles), 0, 1e15, NULL, NULL,
     "Neutrons in each generation; 0, the default, keeps the model's"},
    {"batches", FIELD(INTEGER, batches), 0, 1e8, NULL, NULL,
     "Batches, the inactive ones included; 0, the default, keeps the model's"},
    {"inactive", FIELD(INTEGER, inactive), -1, 1e8, NULL, NULL,
     "Batches that only converge the fission source; -1, the default, keeps the model's"},
    {"seed", FIELD(INTEGER, seed), 0, 9e18, NULL, NULL,
     "Seed of the random numbers; 0, the default, keeps the model's"},
    {"cross-sections", FIELD(PATH, cross_sections), 0, 0, NULL, NULL,
     "Library to use instead of the one that the model or the environment names"},
    {"power", FIELD(REAL, power), 0, 1e30, NULL, "W",
     "Fission power to scale an eigenvalue run's grids and tables to; by default they are per "
     "source neutron"},
    {"mesh", FIELD(INTEGER, mesh), 0, INT32_MAX, NULL, NULL,
     "Id of the mesh for a file that holds one grid; by default the first that fits"},
    {"flux-mesh", FIELD(FLAG, flux_mesh), 0, 0, NULL, NULL,
     "Tally the flux on a mesh over the geometry if the model has no mesh tally; on by default"},
    {"tracking", FIELD(CHOICE, tracking), 0, 0, trackings, NULL,
     "How flights are followed; auto, the default, chooses from the model"},
    {"weight-windows", FIELD(CHOICE, weight_windows), 0, 0, windows, NULL,
     "Use the model's weight windows (the default), generate them in trial batches, or use none"},
    {"window-trials", FIELD(INTEGER, window_trials), 1, 1000, NULL, NULL,
     "Trial batches that generate weight windows, each reaching deeper; 8 by default"},
    {"window-file", FIELD(PATH, window_file), 0, 0, NULL, NULL,
     "A weight_windows.h5 to use instead of the model's windows"},
    {"checkpoint", FIELD(PATH, checkpoint), 0, 0, NULL, NULL,
     "File or folder in which to keep the run's state, and from which to continue"},
    {"checkpoint-interval", FIELD(REAL, checkpoint_interval), 0, 1e9, NULL, "s",
     "Time between checkpoints; 60 by default"},
    {"fresh", FIELD(FLAG, fresh), 0, 0, NULL, NULL,
     "Start from the first batch even if there is a checkpoint"},
    {"lowest-temperature", FIELD(REAL, lowest_temperature), 0, 1e9, NULL, "K",
     "With highest-temperature, the range for which data is loaded, so that edits can use it"},
    {"highest-temperature", FIELD(REAL, highest_temperature), 0, 1e9, NULL, "K",
     "The top of that range; 0, the default, keeps the model's"},
    {0}};

const mote_setting *mote_transport_setting_table(void)
{
    return table;
}
