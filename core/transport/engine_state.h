/* The engine's parts, and the steps that its files share. */
#ifndef MOTE_TRANSPORT_ENGINE_STATE_H
#define MOTE_TRANSPORT_ENGINE_STATE_H

#include "core/transport/bank.h"
#include "core/transport/compile/compile.h"
#include "core/transport/compile/graph.h"
#include "core/transport/stations.h"

enum { MULTIGROUP_KERNELS(KERNEL_ENUMERATOR) };

/* How many points one launch locates. */
enum { LOCATED_POINTS = 4096 };

/* The batch in progress. Its generations run as waves, each of as many histories as fit on the
 * device. In a fixed-source run, further waves follow the fission neutrons of each. */
typedef struct {
    bool has_begun;
    bool is_dry; /* it has stopped scoring, to find out sooner whether its histories end */
    int64_t stalled_steps; /* since a history last ended */
    int retries;           /* after an overflow, each with a coarser scale */
    int generation;
    int64_t first_history; /* of the wave */
    int source_count;      /* histories in the wave that came from the source */
    double first_yield;    /* their fission neutrons */
    bool is_wave_running;
    int finished, last_finished; /* in the wave from the source, and in this one */
    int64_t copy_count;          /* that the last wave's splits ask for */
    generation_sums sums;
    int64_t lost_count;
    double lost_positions[MAX_LOST_RECORDS][3];
} batch_state;

typedef struct {
    double *flux, *lower;
    float *packed;
} generated_windows;

struct transport_engine {
    const transport_model *model;
    arena memory;
    zone_map zones;
    tally_layout *layouts;
    tracking_method tracking;
    entropy_grid entropy;

    station home, *here;
    transport_params params;
    int32_t active_scorers[EVENT_COUNT];
    int source_room; /* for a wave from the source; its copies need the rest */

    run_record record;
    batch_state batch;
    bool are_sums_clear;
    bool has_long_histories; /* that do end */
    fission_site *produced, *combed;

    window_record *window_records;
    int32_t *copies; /* by history */
    word *reborn;
    generated_windows *generated; /* by set */
    tally_record *trial_tallies;  /* only the generator's have sums */
    int trial_count, trials_done;
};

static inline int generations_per_batch(const transport_model *model)
{
    return model->run.is_eigenvalue ? model->run.generations_per_batch : 1;
}

/* setup.c */
mote_status set_up_engine(transport_engine *engine, tracking_method tracking,
                          const mote_device_settings *device_settings, mote_error *error);

/* survey.c */
typedef struct {
    double majorant_excess; /* over the usual total cross section */
    box fissionable;        /* of no width along an axis on which nothing depends */
} model_survey;

mote_status survey_model(transport_engine *engine, int varying_axes, const double *majorants,
                         model_survey *survey, mote_error *error);

/* waves.c. With no sites, the neutrons come from the model's sources. */
mote_status start_wave(transport_engine *engine, const fission_site *sites, int count,
                       mote_error *error);
mote_status weigh_births(transport_engine *engine, fixed_sum *weight, mote_error *error);
mote_status advance_wave(transport_engine *engine, wave_status *status, mote_error *error);

/* Launches a kernel that has one item for each of `params.count` points or histories. */
mote_status launch_over_items(transport_engine *engine, int kernel, device_buffer *input,
                              device_buffer *output, mote_error *error);

/* offspring.c. start_offspring leaves `is_wave_running` false if there are none. */
void note_splits(transport_engine *engine, const history_outcome *outcomes);
mote_status start_offspring(transport_engine *engine, mote_error *error);

/* generator.c */
mote_status allocate_generator(transport_engine *engine, mote_error *error);
mote_status end_trial_batch(transport_engine *engine, mote_error *error);

/* fold.c. Adds the batch's integer sums to the tallies and clears them, unless they overflow. */
mote_status fold_tallies(transport_engine *engine, const tally_record *tallies,
                         bool *has_overflowed, mote_error *error);

#endif
