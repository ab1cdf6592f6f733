/* The order of work: waves make generations, and generations make batches. */
#include "core/base/float_mode.h"
#include "core/transport/engine_state.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_RETRIES = 4,
    STALL_STEPS = 1 << 14,
    /* A multiplying fixed-source model starts small, to be stopped early if it is supercritical. */
    FIRST_WAVE = 4096
};

static bool is_trial(const transport_engine *engine)
{
    return engine_trials_left(engine) > 0;
}

static bool is_active(const transport_engine *engine)
{
    return !engine->model->run.is_eigenvalue ||
           engine->record.batches_done >= engine->model->run.inactive;
}

/* A power of two, with room in a bin for 2^16 cm from every history. */
static float tally_scale(const transport_engine *engine)
{
    int history_bits = 0;
    (void)frexp((double)engine->model->run.particles * generations_per_batch(engine->model),
                &history_bits);
    return (float)ldexp(1.0, 48 - history_bits - 12 * engine->batch.retries);
}

/* The mean over the active generations so far and the one before them. */
static float recent_k(const transport_engine *engine)
{
    const model_run *run = &engine->model->run;
    int count = engine->record.generation_count;
    int first = run->inactive > 0 ? run->inactive * run->generations_per_batch - 1 : 0;
    double sum = 0.0;
    for (int i = first; i < count; i++)
        sum += engine->record.generations[i].globals[GLOBAL_K_COLLISION];
    return count > first ? (float)(sum / (count - first)) : 1.0f;
}

static mote_status begin_batch(transport_engine *engine, mote_error *error)
{
    tally_params *tallies = &engine->params.tallies;
    engine->batch = (batch_state){.has_begun = true, .retries = engine->batch.retries};
    tallies->scale = tally_scale(engine);
    if (engine->model->is_continuous && engine->model->run.is_eigenvalue)
        tallies->k = recent_k(engine);
    for (int event = 0; event < EVENT_COUNT; event++)
        tallies->scorer_counts[event] = is_active(engine) ? engine->active_scorers[event] : 0;
    if (engine->are_sums_clear || !is_active(engine))
        return MOTE_OK;
    return clear_sums(engine, error);
}

static mote_status repeat_batch(transport_engine *engine, mote_error *error)
{
    engine->batch = (batch_state){.retries = engine->batch.retries + 1};
    if (engine->batch.retries <= MAX_RETRIES)
        return MOTE_OK;
    return MOTE_FAIL(error, MOTE_RUN_FAILED,
                     "%s: the tallies overflow at every scale; scattering multiplies the neutrons' "
                     "weights without bound",
                     engine->model->path);
}

static mote_status start_source_wave(transport_engine *engine, mote_error *error)
{
    const model_run *run = &engine->model->run;
    const run_record *record = &engine->record;
    batch_state *batch = &engine->batch;
    bool is_first = !run->is_eigenvalue && batch->first_history == 0 &&
                    (is_trial(engine) || record->batches_done == 0);
    int64_t room = is_first && engine->source_room > FIRST_WAVE ? FIRST_WAVE : engine->source_room;
    int64_t left = run->particles - batch->first_history;
    batch->source_count = (int)(left < room ? left : room);

    random_stream *stream = &engine->params.stream;
    stream->generation = is_trial(engine)
                             ? ~(uint32_t)engine->trials_done
                             : (uint32_t)(record->generation_count + batch->generation);
    stream->first_history = (uint32_t)batch->first_history;
    stream->branch = 0;
    const fission_site *bank = batch->generation > 0    ? engine->combed
                               : record->site_count > 0 ? record->sites
                                                        : NULL;
    if (bank) {
        batch->sums.source_weight += (fixed_sum)batch->source_count * (uint64_t)FIXED_ONE;
        return start_wave(engine, bank + batch->first_history, batch->source_count, error);
    }
    MOTE_TRY(start_wave(engine, NULL, batch->source_count, error));
    return weigh_births(engine, &batch->sums.source_weight, error);
}

static void note_lost(batch_state *batch, const history_outcome *outcomes, int count)
{
    for (int i = 0; i < count; i++) {
        if (!WAS_LOST(outcomes[i].fate))
            continue;
        for (int axis = 0; axis < 3 && batch->lost_count < MAX_LOST_RECORDS; axis++)
            batch->lost_positions[batch->lost_count][axis] =
                (double)outcomes[i].site.position[axis] + outcomes[i].site.position_low[axis];
        batch->lost_count++;
    }
}

static int64_t lost_so_far(const transport_engine *engine)
{
    return engine->record.lost_particles + engine->batch.lost_count;
}

static bool are_too_many(const transport_engine *engine, int64_t lost)
{
    const model_run *run = &engine->model->run;
    int64_t histories = engine->record.histories + (engine->batch.generation + 1) * run->particles;
    return lost > 0 && lost >= run->max_lost_particles &&
           (double)lost >= run->max_lost_fraction * (double)histories;
}

static mote_status check_lost(const transport_engine *engine, mote_error *error)
{
    const run_record *record = &engine->record;
    int64_t lost = lost_so_far(engine);
    if (!are_too_many(engine, lost))
        return MOTE_OK;
    const double *at =
        record->lost_particles ? record->lost_positions[0] : engine->batch.lost_positions[0];
    return MOTE_FAIL(
        error, MOTE_RUN_FAILED,
        "%s: %lld particles were lost, the first at (%.7g, %.7g, %.7g): there is a gap "
        "between cells, or no boundary beyond; try `mote check`",
        engine->model->path, (long long)lost, at[0], at[1], at[2]);
}

static mote_status fail_endless(const transport_engine *engine, const history_outcome *outcomes,
                                mote_error *error)
{
    const history_outcome *endless = outcomes;
    while (endless->fate != FATE_ENDLESS && endless + 1 < outcomes + engine->params.count)
        endless++;
    const float *at = endless->site.position;
    return MOTE_FAIL(
        error, MOTE_RUN_FAILED,
        "%s: a history cannot end: after %d steps it is at (%g, %g, %g); a boundary is missing, or "
        "nothing there absorbs it (max_particle_events raises the limit)",
        engine->model->path, engine->params.max_history_steps, at[0], at[1], at[2]);
}

static mote_status collect_wave(transport_engine *engine, bool is_endless, mote_error *error)
{
    batch_state *batch = &engine->batch;
    int count = engine->params.count;
    history_outcome *outcomes = NULL;
    MOTE_TRY(device_map(engine->here->target, engine->here->outcomes, count * sizeof *outcomes,
                        MAP_READ, (void **)&outcomes, error));
    mote_status status = is_endless ? fail_endless(engine, outcomes, error) : MOTE_OK;
    if (!is_endless && gather_outcomes(outcomes, count, &batch->sums, engine->produced) > 0)
        note_lost(batch, outcomes, count);
    note_splits(engine, outcomes);
    MOTE_TRY(device_unmap(engine->here->target, engine->here->outcomes, error));
    MOTE_TRY(status);
    return check_lost(engine, error);
}

static mote_status end_generation(transport_engine *engine, mote_error *error)
{
    const model_run *run = &engine->model->run;
    batch_state *batch = &engine->batch;
    int index = engine->record.generation_count + batch->generation;
    generation_record *generation = &engine->record.generations[index];
    *generation = (generation_record){0};
    double source_weight = fmax(fixed_value(batch->sums.source_weight), fixed_value(1));
    for (int score = run->is_eigenvalue ? 0 : GLOBAL_LEAKAGE; score < GLOBAL_COUNT; score++)
        generation->globals[score] = fixed_value(batch->sums.globals[score]) / source_weight;
    generation->globals[GLOBAL_LEAKAGE] +=
        fixed_value(batch->sums.leakage_remainder) / FIXED_ONE / source_weight;
    if (run->is_eigenvalue) {
        if (batch->sums.site_weight == 0)
            return MOTE_FAIL(error, MOTE_RUN_FAILED,
                             "%s: the population died out: no neutron of generation %d caused a "
                             "fission; put the source in the fuel, or use more particles",
                             engine->model->path, index + 1);
        comb_sites(engine->produced, &batch->sums, comb_uniform(&engine->params.stream, 0),
                   run->particles, 1.0f, engine->combed);
        generation->entropy = source_entropy(&engine->entropy, engine->combed, run->particles);
    }
    batch->generation++;
    batch->first_history = 0;
    batch->sums = (generation_sums){0};
    return MOTE_OK;
}

static mote_status end_batch(transport_engine *engine, mote_error *error)
{
    const model_run *run = &engine->model->run;
    run_record *record = &engine->record;
    const batch_state *batch = &engine->batch;
    if (is_active(engine)) {
        bool has_overflowed = false;
        MOTE_TRY(fold_tallies(engine, is_trial(engine) ? engine->trial_tallies : record->tallies,
                              &has_overflowed, error));
        engine->are_sums_clear = true;
        if (has_overflowed)
            return repeat_batch(engine, error);
    }
    if (is_trial(engine)) {
        engine->batch = (batch_state){0};
        return end_trial_batch(engine, error);
    }
    for (int i = 0; i < batch->lost_count && record->lost_particles + i < MAX_LOST_RECORDS; i++)
        memcpy(record->lost_positions[record->lost_particles + i], batch->lost_positions[i],
               sizeof batch->lost_positions[i]);
    record->lost_particles += batch->lost_count;
    record->histories += batch->generation * run->particles;
    record->generation_count += batch->generation;
    record->batches_done++;
    if (run->is_eigenvalue) {
        fission_site *spent = record->sites;
        record->sites = engine->combed;
        record->site_count = run->particles;
        engine->combed = spent;
    }
    engine->batch = (batch_state){0};
    return MOTE_OK;
}

static mote_status end_wave(transport_engine *engine, mote_error *error)
{
    const model_run *run = &engine->model->run;
    batch_state *batch = &engine->batch;
    batch->is_wave_running = false;
    if (!run->is_eigenvalue)
        MOTE_TRY(start_offspring(engine, error));
    if (batch->is_wave_running)
        return MOTE_OK;
    batch->finished = 0;
    batch->first_history += batch->source_count;
    if (batch->first_history < run->particles)
        return MOTE_OK;
    MOTE_TRY(end_generation(engine, error));
    return batch->generation < generations_per_batch(engine->model) ? MOTE_OK
                                                                    : end_batch(engine, error);
}

/* Scoring trapped histories all the way to the step limit would take long. */
static void watch_for_stall(transport_engine *engine, const wave_status *status)
{
    batch_state *batch = &engine->batch;
    bool has_stalled =
        status->finished == batch->last_finished && status->finished < engine->params.count;
    batch->stalled_steps = has_stalled ? batch->stalled_steps + engine->params.steps : 0;
    batch->last_finished = status->finished;
    if (batch->stalled_steps < STALL_STEPS || engine->has_long_histories)
        return;
    batch->is_dry = true;
    memset(engine->params.tallies.scorer_counts, 0, sizeof engine->params.tallies.scorer_counts);
}

static mote_status advance(transport_engine *engine, mote_error *error)
{
    batch_state *batch = &engine->batch;
    if (!batch->has_begun)
        MOTE_TRY(begin_batch(engine, error));
    if (!batch->is_wave_running)
        MOTE_TRY(start_source_wave(engine, error));
    batch->is_wave_running = true;
    engine->are_sums_clear &= !is_active(engine);

    wave_status status;
    MOTE_TRY(advance_wave(engine, &status, error));
    watch_for_stall(engine, &status);
    if (engine->params.stream.branch == 0)
        batch->finished = status.finished;

    if (status.endless > 0 && are_too_many(engine, lost_so_far(engine) + status.endless))
        return collect_wave(engine, true, error);
    if (status.faults & FAULT_OVERFLOW)
        return repeat_batch(engine, error);
    if (status.finished < engine->params.count)
        return MOTE_OK;
    if (batch->is_dry) {
        engine->has_long_histories = true;
        *batch = (batch_state){.retries = batch->retries};
        return MOTE_OK;
    }
    MOTE_TRY(collect_wave(engine, false, error));
    return end_wave(engine, error);
}

mote_status engine_advance(transport_engine *engine, mote_error *error)
{
    fenv_t host_mode = float_mode_reset();
    mote_status status = advance(engine, error);
    /* Another call starts the batch afresh. */
    if (status != MOTE_OK)
        engine->batch = (batch_state){0};
    float_mode_restore(&host_mode);
    return status;
}

mote_status engine_create(const transport_model *model, tracking_method tracking,
                          const mote_device_settings *device_settings, transport_engine **engine,
                          mote_error *error)
{
    *engine = calloc(1, sizeof **engine);
    if (!*engine)
        return MOTE_FAIL(error, MOTE_NO_MEMORY, "out of memory");
    (*engine)->model = model;
    (*engine)->are_sums_clear = true;
    fenv_t host_mode = float_mode_reset();
    mote_status status = set_up_engine(*engine, tracking, device_settings, error);
    float_mode_restore(&host_mode);
    if (status != MOTE_OK) {
        engine_destroy(*engine);
        *engine = NULL;
    }
    return status;
}

void engine_destroy(transport_engine *engine)
{
    if (!engine)
        return;
    close_stations(engine);
    arena_free(&engine->memory);
    free(engine);
}

void engine_reset(transport_engine *engine)
{
    run_record *record = &engine->record;
    for (int i = 0; i < engine->model->tally_count; i++)
        memset(record->tallies[i].sums, 0, 2 * record->tallies[i].value_count * sizeof(double));
    *record = (run_record){
        .generations = record->generations, .tallies = record->tallies, .sites = record->sites};
    engine->batch = (batch_state){0};
}

double engine_batch_progress(const transport_engine *engine)
{
    const batch_state *batch = &engine->batch;
    if (is_trial(engine))
        return 0.0;
    double begun = (double)(batch->first_history + batch->finished);
    return (batch->generation + begun / (double)engine->model->run.particles) /
           generations_per_batch(engine->model);
}

run_record *engine_record(transport_engine *engine)
{
    return &engine->record;
}

tracking_method engine_tracking(const transport_engine *engine)
{
    return engine->tracking;
}

const char *engine_device_name(const transport_engine *engine)
{
    return device_describe(engine->here->target)->name;
}

bool engine_is_exact(const transport_engine *engine)
{
    return device_describe(engine->here->target)->is_exact;
}
