/* Compiles a model, chooses how to track it, and allocates all that a run will need. */
#include "core/transport/continuous/continuous.h"
#include "core/transport/engine_state.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum { MAX_TALLY_SUMS = 1 << 28, MIN_HISTORY_STEPS = 1 << 20 };

/* Details finer than these fractions of the model need two floats under each way of tracking. */
#define FINEST_FOR_SURFACES 0x1p-13
#define FINEST_FOR_DELTA 0x1p-16

/* Beyond this, delta tracking spends longer on virtual collisions than it saves on surfaces. */
#define MAX_MAJORANT_EXCESS 3.5

static mote_status check_size(const transport_model *model, const mote_ranks *ranks,
                              mote_error *error)
{
    double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    double sites =
        model->run.is_eigenvalue ? 3.0 * (double)model->run.particles / rank_count(ranks) : 0.0;
    double bytes = sites * sizeof(fission_site);
    if (model->run.particles > INT32_MAX || bytes > memory)
        return MOTE_FAIL(error, MOTE_NO_MEMORY,
                         "%s: %lld particles in a batch are too many; use fewer, and more batches",
                         model->path, (long long)model->run.particles);
    double sums = 0.0;
    for (const model_tally *tally = model->tallies; tally < model->tallies + model->tally_count;
         tally++) {
        double values = tally_value_count(model, tally);
        sums += values;
        bytes += values * (sizeof(uint64_t) + 2 * sizeof(double));
        if (bytes > memory || sums > MAX_TALLY_SUMS)
            return MOTE_FAIL(
                error, MOTE_NO_MEMORY,
                "%s: tally %d is too large for memory: with its %.0f values the tallies "
                "need %.1f GiB, of %.1f here, and may have %d values in all",
                model->path, tally->id, values, bytes / 0x1p30, memory / 0x1p30, MAX_TALLY_SUMS);
    }
    return MOTE_OK;
}

static mote_status check_fission(const transport_engine *engine, mote_error *error)
{
    const transport_model *model = engine->model;
    for (int zone = 0; zone < engine->zones.count; zone++)
        if (engine->zones.media[zone] != NONE &&
            model->media[engine->zones.media[zone]].is_fissionable)
            return MOTE_OK;
    if (!model->run.is_eigenvalue)
        return MOTE_OK;
    return MOTE_FAIL(
        error, MOTE_BAD_INPUT,
        "%s: no cell holds a fissionable material, so the population would die out; an "
        "eigenvalue run needs one",
        model->path);
}

static mote_status check_endings(const transport_engine *engine, const compiled_geometry *geometry,
                                 mote_error *error)
{
    const transport_model *model = engine->model;
    bool can_end = geometry->leaks;
    for (int zone = 0; zone < engine->zones.count && !can_end; zone++) {
        int medium = engine->zones.media[zone];
        can_end |= medium != NONE && model->media[medium].nuclide_count > 0;
        for (int group = 0; group < model->group_count && medium != NONE; group++)
            can_end |= model->media[medium].xs.of_score[SCORE_ABSORPTION][group] > 0.0;
    }
    if (can_end)
        return MOTE_OK;
    return MOTE_FAIL(
        error, MOTE_BAD_INPUT,
        "%s: a history cannot end: no material absorbs, and no boundary lets neutrons leak",
        model->path);
}

static const char *why_not_delta(const transport_model *model, const compiled_geometry *geometry,
                                 const double *majorants, bool by_default)
{
    if (model->is_continuous)
        return "it is for multigroup data only";
    if (geometry->has_markers)
        return "it would fly past a boundary or tallied surface that does not enclose the model";
    if (geometry->finest_detail < FINEST_FOR_DELTA)
        return "the model has details too fine for it";
    for (int i = 0; i < model->tally_count; i++)
        if (needs_cell_tracks(model, &model->tallies[i], by_default))
            return "a tally asks for track lengths in cells";
    for (int group = 0; group < model->group_count; group++)
        if (majorants[group] <= 0.0)
            return "nothing collides in one of the groups";
    return NULL;
}

/* From the model alone, never from a timing, so that results can be reproduced. */
static mote_status choose_tracking(transport_engine *engine, tracking_method asked,
                                   const compiled_geometry *geometry, const double *majorants,
                                   const model_survey *survey, mote_error *error)
{
    const char *obstacle =
        why_not_delta(engine->model, geometry, majorants, asked == TRACKING_AUTO);
    if (asked == TRACKING_DELTA && obstacle)
        return MOTE_FAIL(error, MOTE_UNSUPPORTED, "%s: delta tracking cannot be used: %s",
                         engine->model->path, obstacle);
    bool favours_delta = !obstacle && survey->majorant_excess <= MAX_MAJORANT_EXCESS;
    engine->tracking = asked != TRACKING_AUTO ? asked
                       : favours_delta        ? TRACKING_DELTA
                                              : TRACKING_SURFACE;
    engine->params.is_precise &= engine->tracking == TRACKING_SURFACE;
    return MOTE_OK;
}

static mote_status allocate_record(transport_engine *engine, mote_error *error)
{
    const transport_model *model = engine->model;
    const model_run *run = &model->run;
    run_record *record = &engine->record;
    size_t batches = (size_t)(run->max_batches > run->batches ? run->max_batches : run->batches);
    ARENA_NEW(&engine->memory, record->generations, batches * (size_t)generations_per_batch(model),
              error);
    MOTE_TRY(allocate_rounds(engine, error));
    ARENA_NEW(&engine->memory, record->tallies, model->tally_count, error);
    for (int i = 0; i < model->tally_count; i++) {
        record->tallies[i].estimator = engine->layouts[i].estimator;
        record->tallies[i].value_count = engine->layouts[i].value_count;
        ARENA_NEW(&engine->memory, record->tallies[i].sums, 2 * engine->layouts[i].value_count,
                  error);
    }
    return MOTE_OK;
}

static void set_run_params(transport_engine *engine, const compiled_geometry *geometry)
{
    const model_run *run = &engine->model->run;
    transport_params *params = &engine->params;
    params->geometry = geometry->params;
    params->is_precise = geometry->finest_detail < FINEST_FOR_SURFACES;
    params->stream.key[0] = (uint32_t)run->seed;
    params->stream.key[1] = (uint32_t)(run->seed >> 32);
    params->max_history_steps =
        (int32_t)fmin(fmax((double)run->max_particle_events, MIN_HISTORY_STEPS), 0x1p30);
}

static mote_status compile_and_load(transport_engine *engine, tracking_method tracking,
                                    const compilation *job)
{
    static const word zeros[LEADING_ZEROS];
    const transport_model *model = engine->model;
    mote_error *error = job->error;
    words_append(job->table, zeros, sizeof zeros);
    compiled_geometry geometry = {0};
    MOTE_TRY(compile_geometry(model, &engine->zones, job->table, &geometry, error));
    MOTE_TRY(check_endings(engine, &geometry, error));
    set_run_params(engine, &geometry);

    /* The tallies depend on the way of tracking, which depends on a look at the geometry. */
    model_survey survey;
    double *majorants = NULL;
    ARENA_NEW(job->scratch, majorants, model->group_count, error);
    MOTE_TRY(upload_tables(engine, job->table, error));
    MOTE_TRY(model->is_continuous ? compile_continuous_physics(job, &engine->params)
                                  : compile_physics(job, &engine->params, majorants));
    MOTE_TRY(survey_model(engine, geometry.varying_axes, majorants, &survey, error));
    MOTE_TRY(choose_tracking(engine, tracking, &geometry, majorants, &survey, error));
    lay_entropy_grid(model, &survey.fissionable, &engine->entropy);

    MOTE_TRY(compile_sources(job, &engine->params));
    ARENA_NEW(&engine->memory, engine->window_records, model->window_count, error);
    MOTE_TRY(compile_windows(job, engine->window_records, &engine->params));
    ARENA_NEW(&engine->memory, engine->layouts, model->tally_count, error);
    MOTE_TRY(compile_tallies(job, engine->tracking, &engine->memory, engine->layouts,
                             &engine->params.tallies));
    return upload_tables(engine, job->table, error);
}

mote_status set_up_engine(transport_engine *engine, tracking_method tracking,
                          const mote_device_settings *device_settings, mote_error *error)
{
    MOTE_TRY(check_size(engine->model, engine->ranks, error));
    MOTE_TRY(map_zones(engine->model, &engine->memory, &engine->zones, error));
    MOTE_TRY(check_fission(engine, error));
    MOTE_TRY(open_stations(engine, device_settings, error));

    arena scratch = {0};
    word_table table = {0};
    continuous_tables continuous = {0};
    compilation job = {engine->model, &engine->zones,
                       &table,        &scratch,
                       error,         engine->model->is_continuous ? &continuous : NULL};
    mote_status status = compile_and_load(engine, tracking, &job);
    words_free(&table);
    arena_free(&scratch);
    MOTE_TRY(status);
    MOTE_TRY(allocate_sums(engine, error));
    MOTE_TRY(allocate_generator(engine, error));
    return allocate_record(engine, error);
}
