/* From a batch's integer sums to the run's sums and sums of squares. */
#include "core/transport/engine_state.h"

#include <string.h>

/* Leaves the total in the first copy, and zeros in the others. */
static bool merge_copies(uint64_t *sums, const tally_params *params)
{
    bool has_overflowed = false;
    for (size_t copy = 1; copy < (size_t)params->copies; copy++) {
        uint64_t *other = sums + copy * (size_t)params->copy_size;
        for (int i = 0; i < params->copy_size; i++) {
            sums[i] += other[i];
            has_overflowed |= sums[i] < other[i];
            other[i] = 0;
        }
    }
    return has_overflowed;
}

static double both_tiers(const uint64_t *count, size_t fine)
{
    return (double)count[0] + (fine ? (double)count[fine] / FINE_COUNTS : 0.0);
}

static void fold_tally(const tally_layout *layout, const uint64_t *counts, size_t fine,
                       double per_count, double *sums)
{
    size_t columns = (size_t)layout->column_count;
    for (size_t bin = 0; bin < layout->value_count; bin += columns)
        for (size_t column = 0; column < columns; column++) {
            size_t i = bin + column;
            double against =
                layout->is_signed ? both_tiers(counts + layout->value_count + i, fine) : 0.0;
            double value =
                (both_tiers(counts + i, fine) - against) * per_count * layout->units[column];
            sums[2 * i] += value;
            sums[2 * i + 1] += value * value;
        }
}

mote_status fold_tallies(transport_engine *engine, const tally_record *tallies,
                         bool *has_overflowed, mote_error *error)
{
    const transport_model *model = engine->model;
    const tally_params *params = &engine->params.tallies;
    double strength = model->run.is_eigenvalue ? 1.0 : 0.0;
    for (int i = 0; i < model->source_count && !model->run.is_eigenvalue; i++)
        strength += model->sources[i].strength;
    double histories = (double)model->run.particles * generations_per_batch(model);

    uint64_t *counts = NULL;
    size_t copy_bytes = (size_t)params->copy_size * sizeof *counts;
    MOTE_TRY(device_map(engine->home.target, engine->home.sums, copy_bytes * (size_t)params->copies,
                        MAP_UPDATE, (void **)&counts, error));
    *has_overflowed = merge_copies(counts, params);
    for (int i = 0; i < model->tally_count && !*has_overflowed; i++)
        if (tallies[i].sums)
            fold_tally(&engine->layouts[i], counts + engine->layouts[i].first,
                       (size_t)params->fine_sums, strength / (histories * params->scale),
                       tallies[i].sums);
    memset(counts, 0, copy_bytes);
    return device_unmap(engine->home.target, engine->home.sums, error);
}
