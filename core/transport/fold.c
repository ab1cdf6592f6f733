/* From a batch's integer sums to the run's sums and sums of squares. */
#include "core/transport/engine_state.h"

#include <string.h>

enum { PART_VALUES = 1024 };

typedef struct {
    uint64_t *counts;
    const tally_params *params;
    bool has_overflowed;

    const tally_layout *layout;
    double per_count;
    double *sums; /* NULL to clear the tally's counts unused */
} folding;

static int parts_of(size_t values)
{
    return (int)((values + PART_VALUES - 1) / PART_VALUES);
}

static size_t part_size(int part, size_t values)
{
    size_t left = values - (size_t)part * PART_VALUES;
    return left < PART_VALUES ? left : PART_VALUES;
}

/* The carries are in the top bits, so that the loop vectorises. */
bool add_counts_to(uint64_t *restrict to, const uint64_t *restrict from, size_t count)
{
    uint64_t carries = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t sum = to[i] + from[i];
        carries |= (to[i] & from[i]) | ((to[i] | from[i]) & ~sum);
        to[i] = sum;
    }
    return carries >> 63;
}

static bool move_counts(uint64_t *from, uint64_t *to, size_t count)
{
    bool has_overflowed = add_counts_to(to, from, count);
    memset(from, 0, count * sizeof *from);
    return has_overflowed;
}

/* Leaves the total in the first copy, and zeros in the others. */
static void merge_copies(void *context, int thread, int first, int end)
{
    (void)thread;
    folding *job = context;
    size_t size = (size_t)job->params->copy_size;
    for (int part = first; part < end; part++) {
        uint64_t *total = job->counts + (size_t)part * PART_VALUES;
        for (size_t copy = 1; copy < (size_t)job->params->copies; copy++)
            if (move_counts(total + copy * size, total, part_size(part, size)))
                __atomic_store_n(&job->has_overflowed, true, __ATOMIC_RELAXED);
    }
}

static void find_saturated(void *context, int thread, int first, int end)
{
    (void)thread;
    folding *job = context;
    for (int part = first; part < end; part++) {
        const uint64_t *counts = job->counts + (size_t)part * PART_VALUES;
        uint64_t wraps = 0;
        for (size_t i = 0, count = part_size(part, (size_t)job->params->copy_size); i < count; i++)
            wraps |= counts[i] & ~(counts[i] + 1);
        if (wraps >> 63)
            __atomic_store_n(&job->has_overflowed, true, __ATOMIC_RELAXED);
    }
}

/* Moves counts of both tiers into `values`. */
static void take_counts(uint64_t *counts, size_t fine, size_t count, double *values)
{
    for (size_t i = 0; i < count; i++)
        values[i] = (double)counts[i];
    memset(counts, 0, count * sizeof *counts);
    if (!fine)
        return;
    for (size_t i = 0; i < count; i++)
        values[i] += (double)counts[fine + i] / FINE_COUNTS;
    memset(counts + fine, 0, count * sizeof *counts);
}

static void fold_part(const folding *job, size_t first, size_t count)
{
    const tally_layout *layout = job->layout;
    uint64_t *counts = job->counts + layout->first + first;
    size_t fine = (size_t)job->params->fine_sums;
    double values[PART_VALUES];
    take_counts(counts, fine, count, values);
    if (layout->is_signed) {
        double against[PART_VALUES];
        take_counts(counts + layout->value_count, fine, count, against);
        for (size_t i = 0; i < count; i++)
            values[i] -= against[i];
    }
    if (!job->sums)
        return;
    double *sums = job->sums + 2 * first;
    const double per_count = job->per_count;
    size_t columns = (size_t)layout->column_count;
    for (size_t i = 0, column = first % columns; i < count; i++) {
        double value = values[i] * per_count * layout->units[column];
        sums[2 * i] += value;
        sums[2 * i + 1] += value * value;
        column = column + 1 < columns ? column + 1 : 0;
    }
}

static void fold_parts(void *context, int thread, int first, int end)
{
    (void)thread;
    const folding *job = context;
    for (int part = first; part < end; part++)
        fold_part(job, (size_t)part * PART_VALUES, part_size(part, job->layout->value_count));
}

/* Leaves the sums of all threads and ranks in the first copy. */
static void add_up(const transport_engine *engine, folding *job)
{
    size_t size = (size_t)job->params->copy_size;
    if (job->params->copies > 1)
        thread_pool_run(host_threads(engine), parts_of(size), merge_copies, job);
    if (rank_count(engine->ranks) == 1)
        return;
    /* Any saturated sum tells the others. */
    if (job->has_overflowed)
        job->counts[0] = UINT64_MAX;
    ranks_sum(engine->ranks, job->counts, size);
    thread_pool_run(host_threads(engine), parts_of(size), find_saturated, job);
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

    folding job = {.params = params,
                   .has_overflowed = engine->travel.has_overflowed,
                   .per_count = strength / (histories * params->scale)};
    size_t bytes = (size_t)params->copy_size * (size_t)params->copies * sizeof *job.counts;
    MOTE_TRY(device_map(engine->home.target, engine->home.sums, bytes, MAP_UPDATE,
                        (void **)&job.counts, error));
    add_up(engine, &job);
    *has_overflowed = job.has_overflowed;
    for (int i = 0; i < model->tally_count && !*has_overflowed; i++) {
        job.layout = &engine->layouts[i];
        job.sums = tallies[i].sums;
        thread_pool_run(host_threads(engine), parts_of(job.layout->value_count), fold_parts, &job);
    }
    return device_unmap(engine->home.target, engine->home.sums, error);
}
