/* A contribution holds the correlations. Then come the block terms; or in the first iteration of a
 * pass, two planes that count whether each node was open, and whether it was at least blank. */
#include "core/piv/contributions.h"

#include "core/base/float_mode.h"
#include "core/piv/engine.h"

typedef struct {
    mote_image frames[2];
    float *values;
    const mote_dataset **result;
} sweep_job;

/* What the device adds up besides correlations. */
typedef struct {
    device_buffer *buffer;
    size_t first, count;
} side_sums;

static bool classifies(const mote_piv *piv)
{
    return piv->ensemble_step.iteration == 0;
}

static side_sums side_sums_of(const mote_piv *piv)
{
    const int pass = piv->ensemble_step.pass;
    const size_t plane = (size_t)piv->plan.passes[pass].grid.nodes.size;
    return classifies(piv) ? (side_sums){piv->nodes[pass], NODE_KIND * plane, plane}
                           : (side_sums){piv->terms, 0, TERM_PLANES * (size_t)piv->blocks.size};
}

static size_t correlation_count(const mote_piv *piv)
{
    return search_sum_bytes(piv, piv->ensemble_step) / sizeof(float);
}

size_t contribution_size(const mote_piv *piv)
{
    return correlation_count(piv) + side_sums_of(piv).count * (classifies(piv) ? 2 : 1);
}

static mote_status contribute(mote_piv *piv, void *context, mote_error *error)
{
    sweep_job *job = context;
    MOTE_TRY(add_to_sweep(piv, job->frames, error));
    piv->ensemble_pairs = 0;
    const size_t correlations = correlation_count(piv);
    const side_sums side = side_sums_of(piv);
    float *rest = job->values + correlations;
    MOTE_TRY(device_read(piv->target, piv->search.sums, 0, sizeof(float) * correlations,
                         job->values, error));
    MOTE_TRY(device_read(piv->target, side.buffer, sizeof(float) * side.first,
                         sizeof(float) * side.count, rest, error));
    for (size_t i = 0; classifies(piv) && i < side.count; i++) {
        rest[side.count + i] = rest[i] >= KIND_BLANK ? 1.0f : 0.0f;
        rest[i] = rest[i] >= KIND_OPEN ? 1.0f : 0.0f;
    }
    return MOTE_OK;
}

mote_status take_contribution(mote_piv *piv, const mote_image *first, const mote_image *second,
                              float *contribution, mote_error *error)
{
    MOTE_TRY(check_image(piv, first, "first frame", error));
    MOTE_TRY(check_image(piv, second, "second frame", error));
    sweep_job job = {.frames = {*first, *second}};
    job.values = contribution;
    const fenv_t mode = float_mode_reset();
    const mote_status status = place_pair(piv, contribute, &job, error);
    float_mode_restore(&mode);
    return status;
}

static mote_status finish_with_sums(mote_piv *piv, void *context, mote_error *error)
{
    const sweep_job *job = context;
    /* This rank may have had no pair, or may have moved to another device since. */
    MOTE_TRY(clear_search_sums(piv, piv->ensemble_step, error));
    MOTE_TRY(predict_displacement(piv, piv->ensemble_step, error));
    const size_t correlations = correlation_count(piv);
    const side_sums side = side_sums_of(piv);
    MOTE_TRY(device_write(piv->target, piv->search.sums, 0, sizeof(float) * correlations,
                          job->values, error));
    MOTE_TRY(device_write(piv->target, side.buffer, sizeof(float) * side.first,
                          sizeof(float) * side.count, job->values + correlations, error));
    return finish_sweep(piv, (void *)job->result, error);
}

mote_status end_sweep_with_sums(mote_piv *piv, float *sums, const mote_dataset **result,
                                mote_error *error)
{
    *result = NULL;
    const size_t nodes = classifies(piv) ? side_sums_of(piv).count : 0;
    float *kinds = sums + correlation_count(piv);
    for (size_t i = 0; i < nodes; i++)
        kinds[i] = kinds[i] > 0 ? KIND_OPEN : kinds[nodes + i] > 0 ? KIND_BLANK : KIND_MASKED;
    const fenv_t mode = float_mode_reset();
    const mote_status status =
        with_recovery(piv, finish_with_sums, &(sweep_job){.values = sums, .result = result}, error);
    float_mode_restore(&mode);
    return status;
}
