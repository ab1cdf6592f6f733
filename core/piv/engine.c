/* The life of a mote_piv, and the order of work for a pair and for an ensemble. */
#include "core/piv/engine.h"

#include "core/base/float_mode.h"

#include <stdlib.h>

enum {
    /* Wide enough for the margin of a direct correlation, and keeps rows apart in the cache. */
    GUTTER = 80,
    IMAGE_GUARD = FARTHEST_SHIFT + 8,
    BLOCK_GUARD = WIDEST_BLUR + 4,
    TILE_ITEMS = 256,
    ROW_ITEMS = 128
};

mote_status allocate_planes(mote_piv *piv, plane_layout layout, int planes, device_buffer **buffer,
                            mote_error *error)
{
    return device_allocate(piv->target, sizeof(float) * layout.size * planes, buffer, error);
}

mote_status launch_tiles(mote_piv *piv, kernel_launch launch, int span, int rows, int tile_rows,
                         mote_error *error)
{
    launch.groups =
        round_up(span, TILE_WIDTH) / TILE_WIDTH * (round_up(rows, tile_rows) / tile_rows);
    launch.group_size = TILE_ITEMS;
    return device_launch(piv->target, piv->program, &launch, error);
}

mote_status launch_rows(mote_piv *piv, kernel_launch launch, plane_layout nodes, int ghosts,
                        mote_error *error)
{
    launch.groups = nodes.height + 2 * ghosts;
    launch.group_size = ROW_ITEMS;
    return device_launch(piv->target, piv->program, &launch, error);
}

static mote_status set_up(mote_piv *piv, const mote_device_settings *device_settings,
                          mote_error *error)
{
    if (piv->width < 1 || piv->height < 1 || piv->width > LONGEST_SIDE ||
        piv->height > LONGEST_SIDE)
        return MOTE_FAIL(error, MOTE_BAD_INPUT,
                         "an image of %dx%d px cannot be used; each side must be 1 to %d px",
                         piv->width, piv->height, LONGEST_SIDE);
    MOTE_TRY(check_piv_settings(&piv->settings, error));
    MOTE_TRY(calibrate(&piv->settings, piv->width, piv->height, &piv->view, error));
    const int width = piv->view.width;
    const int height = piv->view.height;
    MOTE_TRY(plan_passes(&piv->settings, width, height, &piv->plan, error));
    MOTE_TRY(
        set_up_result(&piv->result, &piv->memory, &piv->settings, &piv->plan, &piv->view, error));

    const int span = round_up(width, BLOCK * MAX_LANES);
    piv->image = guarded_layout(width, height, span, GUTTER, IMAGE_GUARD);
    piv->blocks = guarded_layout(round_up(width, BLOCK) / BLOCK, round_up(height, BLOCK) / BLOCK,
                                 span / BLOCK, GUTTER, BLOCK_GUARD);
    return open_devices(piv, device_settings, error);
}

mote_status mote_piv_create(const mote_piv_settings *settings,
                            const mote_device_settings *device_settings, int width, int height,
                            mote_piv **created, mote_error *error)
{
    *created = NULL;
    mote_piv *piv = calloc(1, sizeof *piv);
    if (!piv)
        return MOTE_FAIL(error, MOTE_NO_MEMORY, "out of memory");
    if (settings)
        piv->settings = *settings;
    else
        mote_piv_default_settings(&piv->settings);
    piv->width = width;
    piv->height = height;
    const fenv_t mode = float_mode_reset();
    const mote_status status = set_up(piv, device_settings, error);
    float_mode_restore(&mode);
    if (status == MOTE_OK)
        *created = piv;
    else
        mote_piv_destroy(piv);
    return status;
}

void mote_piv_destroy(mote_piv *piv)
{
    if (!piv)
        return;
    placement_close(piv->place);
    arena_free(&piv->memory);
    free(piv);
}

const mote_piv_diagnostics *mote_piv_diagnose(const mote_piv *piv)
{
    return &piv->result.diagnostics;
}

static mote_status take_pair(mote_piv *piv, piv_work *work, const mote_image *first,
                             const mote_image *second, mote_error *error)
{
    MOTE_TRY(check_image(piv, first, "first frame", error));
    MOTE_TRY(check_image(piv, second, "second frame", error));
    if (piv->is_sweep_spoiled)
        return MOTE_OK;
    mote_image frames[] = {*first, *second};
    const fenv_t mode = float_mode_reset();
    const mote_status status = place_pair(piv, work, frames, error);
    float_mode_restore(&mode);
    return status;
}

static mote_status process_pair(mote_piv *piv, void *pair, mote_error *error)
{
    const mote_image *frames = pair;
    MOTE_TRY(prepare_frames(piv, &frames[0], &frames[1], error));
    piv_step step = {0, 0};
    do {
        MOTE_TRY(predict_displacement(piv, step, error));
        MOTE_TRY(deform_pair(piv, step, false, error));
        MOTE_TRY(find_peaks(piv, step, SEARCH_PAIR, error));
        MOTE_TRY(replace_outliers(piv, step, error));
    } while (advance_step(&piv->plan, &step));
    return publish_result(piv, error);
}

mote_status mote_piv_process(mote_piv *piv, const mote_image *first, const mote_image *second,
                             const mote_dataset **result, mote_error *error)
{
    piv->ensemble_step = (piv_step){0, 0};
    piv->ensemble_pairs = 0;
    piv->is_sweep_spoiled = false;
    const mote_status status = take_pair(piv, process_pair, first, second, error);
    *result = status == MOTE_OK ? &piv->result.dataset : NULL;
    return status;
}

int mote_piv_ensemble_sweeps(const mote_piv *piv)
{
    int sweeps = 0;
    for (int pass = 0; pass < piv->plan.pass_count; pass++)
        sweeps += piv->plan.passes[pass].iterations;
    return sweeps;
}

mote_status add_to_sweep(mote_piv *piv, void *pair, mote_error *error)
{
    const mote_image *frames = pair;
    const piv_step step = piv->ensemble_step;
    if (piv->is_sweep_spoiled)
        return MOTE_OK;
    MOTE_TRY(prepare_frames(piv, &frames[0], &frames[1], error));
    if (piv->ensemble_pairs == 0) {
        MOTE_TRY(clear_search_sums(piv, step, error));
        MOTE_TRY(predict_displacement(piv, step, error));
    }
    MOTE_TRY(deform_pair(piv, step, piv->ensemble_pairs > 0, error));
    MOTE_TRY(run_search(piv, step, SEARCH_ADD_TO_SUMS, error));
    MOTE_TRY(device_finish(piv->target, error));
    piv->ensemble_pairs++;
    return MOTE_OK;
}

mote_status mote_piv_ensemble_add(mote_piv *piv, const mote_image *first, const mote_image *second,
                                  mote_error *error)
{
    return take_pair(piv, add_to_sweep, first, second, error);
}

mote_status finish_sweep(mote_piv *piv, void *result, mote_error *error)
{
    piv_step step = piv->ensemble_step;
    if (piv->is_sweep_spoiled)
        return MOTE_OK;
    MOTE_TRY(find_peaks(piv, step, SEARCH_SUMS, error));
    MOTE_TRY(replace_outliers(piv, step, error));
    if (advance_step(&piv->plan, &step)) {
        MOTE_TRY(save_field(piv, piv->ensemble_step.pass, error));
        piv->ensemble_step = step;
        return MOTE_OK;
    }
    MOTE_TRY(publish_result(piv, error));
    piv->ensemble_step = (piv_step){0, 0};
    *(const mote_dataset **)result = &piv->result.dataset;
    return MOTE_OK;
}

mote_status mote_piv_ensemble_end_sweep(mote_piv *piv, const mote_dataset **result,
                                        mote_error *error)
{
    *result = NULL;
    if (piv->ensemble_pairs == 0)
        return MOTE_FAIL(error, MOTE_BAD_INPUT, "the ensemble has no image pairs");
    const fenv_t mode = float_mode_reset();
    const mote_status status = with_recovery(piv, finish_sweep, (void *)result, error);
    float_mode_restore(&mode);
    piv->ensemble_pairs = 0;
    piv->is_sweep_spoiled = false;
    return status;
}
