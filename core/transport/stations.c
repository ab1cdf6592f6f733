/* The engine's side on a device: its program, and the buffers for tables, waves and tallies. */
#include "core/transport/engine_state.h"

#include <string.h>

extern const kernel_program transport_program, continuous_program;

enum { DEVICE_GROUP_SIZE = 64, DEVICE_GROUPS_PER_UNIT = 16, MAX_TALLY_COPIES = 64 };

/* Private copies of the tallies spare atomic adds, as long as they are small. */
#define TALLY_COPY_BYTES ((size_t)256 << 20)

static mote_status allocate_waves(station *place, size_t stride, mote_error *error)
{
    device *target = place->target;
    const device_traits *traits = device_describe(target);
    place->group_size = traits->is_native ? MAX_LANES_PER_THREAD : DEVICE_GROUP_SIZE;
    size_t groups =
        (size_t)traits->compute_units * (traits->is_native ? 1 : DEVICE_GROUPS_PER_UNIT);
    size_t useful = (stride + (size_t)place->group_size - 1) / (size_t)place->group_size;
    place->worker_groups = (int)(groups < useful ? groups : useful);
    place->pool_bytes = (size_t)place->worker_groups * place->group_size * POOL_BYTES_PER_LANE;

    size_t sites = stride > LOCATED_POINTS ? stride : LOCATED_POINTS;
    MOTE_TRY(device_allocate(target, sites * sizeof(fission_site), &place->sites, error));
    MOTE_TRY(device_allocate(target, LOCATED_POINTS * sizeof(int32_t), &place->located, error));
    MOTE_TRY(device_allocate(target, stride * BIRTH_FIELDS * sizeof(float), &place->births, error));
    MOTE_TRY(device_allocate(target, stride * sizeof(history_outcome), &place->outcomes, error));
    MOTE_TRY(device_allocate(target, place->pool_bytes, &place->pools, error));
    return device_allocate(target, sizeof(wave_status), &place->status, error);
}

mote_status open_stations(transport_engine *engine, const mote_device_settings *settings,
                          mote_error *error)
{
    station *home = engine->here = &engine->home;
    size_rounds(engine);
    MOTE_TRY(device_open(settings, &home->target, error));
    MOTE_TRY(device_load(home->target,
                         engine->model->is_continuous ? &continuous_program : &transport_program,
                         &home->program, error));
    return allocate_waves(home, (size_t)engine->params.stride, error);
}

void close_stations(transport_engine *engine)
{
    device_close(engine->home.target);
}

mote_status upload_tables(transport_engine *engine, word_table *table, mote_error *error)
{
    /* A row may be read from a little past the last record. */
    static const word padding[LEADING_ZEROS];
    words_append(table, padding, sizeof padding);
    MOTE_TRY(words_status(table, error));
    size_t bytes = table->count * sizeof(word);
    MOTE_TRY(device_replace(engine->home.target, bytes, &engine->home.tables, error));
    return patch_tables(engine, 0, table->words, bytes, error);
}

mote_status patch_tables(transport_engine *engine, int32_t offset, const void *data, size_t bytes,
                         mote_error *error)
{
    return device_write(engine->home.target, engine->home.tables, (size_t)offset * sizeof(word),
                        bytes, data, error);
}

mote_status allocate_sums(transport_engine *engine, mote_error *error)
{
    station *place = &engine->home;
    const device_traits *traits = device_describe(place->target);
    tally_params *tallies = &engine->params.tallies;
    if (engine->model->window_count) {
        tallies->fine_sums = tallies->copy_size;
        tallies->copy_size *= 2;
    }
    size_t bytes = (size_t)tallies->copy_size * sizeof(uint64_t);
    size_t room = traits->is_native ? TALLY_COPY_BYTES : TALLY_COPY_BYTES / 32;
    size_t fitting = room / bytes;
    size_t wanted = traits->is_native || place->worker_groups < MAX_TALLY_COPIES
                        ? (size_t)place->worker_groups
                        : MAX_TALLY_COPIES;
    tallies->copies = (int32_t)(fitting >= wanted               ? wanted
                                : traits->is_native || !fitting ? 1
                                                                : fitting);
    tallies->is_shared = tallies->copies < place->worker_groups;
    memcpy(engine->active_scorers, tallies->scorer_counts, sizeof engine->active_scorers);
    return device_replace(place->target, bytes * (size_t)tallies->copies, &place->sums, error);
}

mote_status clear_sums(transport_engine *engine, mote_error *error)
{
    const tally_params *tallies = &engine->params.tallies;
    size_t bytes = (size_t)tallies->copies * (size_t)tallies->copy_size * sizeof(uint64_t);
    return device_zero(engine->home.target, engine->home.sums, 0, bytes, error);
}
