/* In a fixed-source run, the wave that follows another: its fission neutrons, and the copies of
 * its particles that were split. If there are too many for a wave, fewer carry the same weight. */
#include "core/transport/engine_state.h"

#include <math.h>

enum { MAX_CHAIN = 100000 };

/* A chain may grow for a while, as its source moves into the fuel, but not this much or long. */
static bool is_supercritical(const transport_engine *engine, double yield)
{
    uint32_t length = engine->params.stream.branch;
    /* With windows, the first wave is only the first stretch of the source's histories. */
    double least = engine->model->window_count ? engine->batch.source_count : 0.0;
    double first = fmax(fmax(engine->batch.first_yield, least), 1000.0);
    return yield > 64.0 * first || (length >= 500 && yield > 0.5 * first) || length > MAX_CHAIN;
}

/* Returns how many sites it has put in `engine->combed`. */
static int choose_fission_sites(transport_engine *engine, double yield, int room)
{
    const generation_sums *sums = &engine->batch.sums;
    const random_stream *stream = &engine->params.stream;
    /* Windows want deep, light neutrons followed, so there each site keeps its own weight. */
    if (engine->model->window_count && sums->site_count <= room) {
        for (int i = 0; i < sums->site_count; i++)
            engine->combed[i] = engine->produced[i];
        return (int)sums->site_count;
    }
    double neutrons = engine->model->window_count ? yield : floor(yield + comb_uniform(stream, 1));
    int count = engine->model->window_count ? room : (int)fmin(neutrons, room);
    if (neutrons == 0.0)
        return 0;
    comb_sites(engine->produced, sums, comb_uniform(stream, 0), count, (float)(neutrons / count),
               engine->combed);
    return count;
}

void note_splits(transport_engine *engine, const history_outcome *outcomes)
{
    engine->batch.copy_count = 0;
    for (int i = 0; i < engine->params.count && engine->model->window_count; i++) {
        engine->copies[i] = outcomes[i].fate > FATE_SPLIT ? outcomes[i].fate - FATE_SPLIT : 0;
        engine->batch.copy_count += engine->copies[i];
    }
}

/* Takes `count` of the copies, evenly spaced, into `engine->reborn`. */
static void take_copies(transport_engine *engine, const word *births, int count)
{
    size_t stride = (size_t)engine->params.stride;
    int64_t total = engine->batch.copy_count;
    double share = (double)total / count;
    int64_t tooth = (int64_t)(comb_uniform(&engine->params.stream, 2) * (double)total);
    int64_t passed = 0;
    word *copy = engine->reborn;
    for (size_t parent = 0, taken = 0; taken < (size_t)count; parent++) {
        passed += (int64_t)engine->copies[parent] * count;
        for (; tooth < passed; tooth += total, taken++) {
            for (size_t field = 0; field < BIRTH_FIELDS; field++)
                copy[field * stride + taken] = births[field * stride + parent];
            float *weight = &copy[BIRTH_WEIGHT * stride + taken].real;
            *weight = (float)(*weight * share / engine->copies[parent]);
        }
    }
}

static mote_status gather_copies(transport_engine *engine, int count, mote_error *error)
{
    word *births = NULL;
    size_t bytes = (size_t)engine->params.stride * BIRTH_FIELDS * sizeof *births;
    MOTE_TRY(device_map(engine->here->target, engine->here->births, bytes, MAP_READ,
                        (void **)&births, error));
    take_copies(engine, births, count);
    return device_unmap(engine->here->target, engine->here->births, error);
}

static mote_status append_copies(transport_engine *engine, int count, mote_error *error)
{
    size_t stride = (size_t)engine->params.stride;
    for (size_t field = 0; field < BIRTH_FIELDS; field++)
        MOTE_TRY(device_write(engine->here->target, engine->here->births,
                              (field * stride + (size_t)engine->params.count) * sizeof(word),
                              count * sizeof(word), engine->reborn + field * stride, error));
    engine->params.count += count;
    return MOTE_OK;
}

mote_status start_offspring(transport_engine *engine, mote_error *error)
{
    const transport_model *model = engine->model;
    batch_state *batch = &engine->batch;
    bool multiplies = model->run.creates_fission_neutrons;
    double yield = multiplies ? fixed_value(batch->sums.site_weight) : 0.0;
    if (engine->params.stream.branch == 0)
        batch->first_yield = yield;
    if (is_supercritical(engine, yield))
        return MOTE_FAIL(error, MOTE_RUN_FAILED,
                         "%s: the fission chains do not die out, so the model is critical or "
                         "supercritical and has no steady state with a fixed source; run it as an "
                         "eigenvalue problem",
                         model->path);
    int room = model->window_count ? engine->params.stride / 2 : batch->source_count;
    int sites = multiplies ? choose_fission_sites(engine, yield, room) : 0;
    int copies = (int)fmin((double)batch->copy_count, engine->params.stride - sites);
    if (copies > 0)
        MOTE_TRY(gather_copies(engine, copies, error));
    batch->sums.site_count = 0;
    batch->sums.site_weight = 0;
    batch->is_wave_running = sites + copies > 0;
    engine->params.stream.branch++;
    if (batch->is_wave_running)
        MOTE_TRY(start_wave(engine, engine->combed, sites, error));
    return copies > 0 ? append_copies(engine, copies, error) : MOTE_OK;
}
