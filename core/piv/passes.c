/* Drives the stages of one iteration: predict, deform, find peaks, replace outliers. */
#include "core/piv/engine.h"

enum { SPLINE_ROWS = 4 /* more than the grid has */ };

static plane_layout lines_layout(const mote_piv *piv, const node_grid *grid)
{
    return guarded_layout(piv->image.width, round_up(grid->nodes.height + SPLINE_ROWS, TILE_HEIGHT),
                          piv->image.span, MAX_LANES, 0);
}

mote_status set_up_passes(mote_piv *piv, mote_error *error)
{
    plane_layout most_lines = {0};
    int most_rows = 0;
    for (int pass = 0; pass < piv->plan.pass_count; pass++) {
        const node_grid *grid = &piv->plan.passes[pass].grid;
        MOTE_TRY(allocate_planes(piv, grid->nodes, NODE_PLANES, &piv->nodes[pass], error));
        const plane_layout lines = lines_layout(piv, grid);
        most_lines = lines.size > most_lines.size ? lines : most_lines;
        most_rows = grid->nodes.height > most_rows ? grid->nodes.height : most_rows;
    }
    const int span = piv->blocks.span;
    piv->strip_layout = guarded_layout(span, most_rows, span, piv->blocks.pitch - span, 1);
    MOTE_TRY(allocate_planes(piv, piv->strip_layout, STRIP_PLANES, &piv->strips, error));
    for (int frame = 0; frame < 2; frame++) {
        MOTE_TRY(allocate_planes(piv, piv->image, 1, &piv->prepared[frame], error));
        MOTE_TRY(allocate_planes(piv, piv->image, 1, &piv->deformed[frame], error));
    }
    MOTE_TRY(allocate_planes(piv, most_lines, 2, &piv->lines, error));
    return allocate_planes(piv, piv->blocks, TERM_PLANES, &piv->terms, error);
}

bool advance_step(const piv_plan *plan, piv_step *step)
{
    if (++step->iteration == plan->passes[step->pass].iterations)
        *step = (piv_step){step->pass + 1, 0};
    return step->pass < plan->pass_count;
}

/* The pass whose field this step improves on. */
static int source_pass(piv_step step)
{
    return step.iteration > 0 ? step.pass : step.pass - 1;
}

/* Whether a step's field goes into the result. */
static bool is_kept(const piv_plan *plan, piv_step step)
{
    const int first_kept = plan->pass_count - (plan->blends ? 2 : 1);
    return step.pass >= first_kept && step.iteration == plan->passes[step.pass].iterations - 1;
}

static deform_params plan_deformation(const mote_piv *piv, piv_step step)
{
    const piv_plan *plan = &piv->plan;
    const node_grid *grid = &plan->passes[source_pass(step)].grid;
    /* What coarser interpolation gets wrong early on, the last iteration puts right. */
    const int enough = is_kept(plan, step) ? plan->taps : step.iteration > 0 ? 4 : 2;
    const int taps = enough < plan->taps ? enough : plan->taps;
    return (deform_params){*grid, piv->image,          piv->inputs.working, lines_layout(piv, grid),
                           taps,  piv->inputs.has_mask};
}

mote_status predict_displacement(mote_piv *piv, piv_step step, mote_error *error)
{
    const node_grid *grid = &piv->plan.passes[step.pass].grid;
    if (is_first_step(step)) {
        const size_t plane = sizeof(float) * grid->nodes.size;
        return device_zero(piv->target, piv->nodes[0], NODE_PREDICTED * plane, 2 * plane, error);
    }
    const deform_params deformation = plan_deformation(piv, step);
    predict_params params = {deformation.grid, *grid, NODE_PREDICTED};
    device_buffer *source = piv->nodes[source_pass(step)];
    kernel_launch launch = {KERNEL_fit_spline, &params, .buffers = {source, piv->nodes[step.pass]}};
    MOTE_TRY(launch_rows(piv, launch, params.from.nodes, SPLINE_ROWS / 2, error));
    launch.kernel = KERNEL_predict_nodes;
    MOTE_TRY(launch_rows(piv, launch, grid->nodes, GHOST_NODES, error));
    params.plane = NODE_COARSE;
    if (piv->plan.blends && step.pass == piv->plan.pass_count - 1 && step.iteration == 0)
        MOTE_TRY(launch_rows(piv, launch, grid->nodes, GHOST_NODES, error));
    launch = (kernel_launch){KERNEL_expand_spline, &deformation, .buffers = {source, piv->lines}};
    return launch_tiles(piv, launch, piv->image.span, deformation.lines.height, TILE_HEIGHT, error);
}

static mote_status classify_nodes(mote_piv *piv, int pass, bool accumulate, mote_error *error)
{
    const frame_inputs *inputs = &piv->inputs;
    const classify_params params = {piv->plan.passes[pass].grid,
                                    piv->blocks,
                                    piv->strip_layout,
                                    inputs->working,
                                    inputs->has_mask,
                                    accumulate};
    const kernel_launch launch = {
        KERNEL_classify_nodes, &params,
        .buffers = {inputs->survey, inputs->mask, piv->strips, piv->nodes[pass]}};
    return launch_rows(piv, launch, params.grid.nodes, 0, error);
}

static mote_status sum_terms(mote_piv *piv, piv_step step, bool accumulate, mote_error *error)
{
    /* Until the last step, broad peaks are easier to follow. */
    const float sharpening = is_kept(&piv->plan, step) ? piv->plan.sharpening : 0;
    const term_params params = {piv->image, piv->blocks, accumulate, sharpening};
    const kernel_launch launch = {KERNEL_sum_terms,
                                  &params,
                                  {piv->deformed[0], piv->deformed[1], piv->terms},
                                  .local_bytes = sizeof(float) * (TERM_PLANES + 1) * TILE_WIDTH};
    return launch_tiles(piv, launch, piv->image.span, piv->image.height, TILE_HEIGHT, error);
}

static mote_status deform_frames(mote_piv *piv, piv_step step, mote_error *error)
{
    const deform_params params = plan_deformation(piv, step);
    const int across = round_up(piv->image.span, DEFORMED_WIDTH) / DEFORMED_WIDTH;
    const int down = round_up(piv->image.height, DEFORMED_HEIGHT) / DEFORMED_HEIGHT;
    const kernel_launch launch = {.kernel = KERNEL_deform_frames,
                                  .params = &params,
                                  .buffers = {piv->lines, piv->inputs.mask, piv->prepared[0],
                                              piv->prepared[1], piv->deformed[0], piv->deformed[1]},
                                  .groups = across * down,
                                  .group_size = DEFORMED_WIDTH,
                                  .local_bytes = sizeof(float) * 3 * DEFORMED_WIDTH};
    return device_launch(piv->target, piv->program, &launch, error);
}

mote_status deform_pair(mote_piv *piv, piv_step step, bool accumulate, mote_error *error)
{
    if (step.iteration == 0)
        MOTE_TRY(classify_nodes(piv, step.pass, accumulate, error));
    if (is_first_step(step))
        return piv->settings.prefilter > 0 ? prefilter_frames(piv, error) : MOTE_OK;
    MOTE_TRY(deform_frames(piv, step, error));
    return step.iteration > 0 ? sum_terms(piv, step, accumulate, error) : MOTE_OK;
}

static mote_status weigh_terms(mote_piv *piv, int kernel, int pass, mote_error *error)
{
    const piv_pass *plan = &piv->plan.passes[pass];
    const track_params params = {plan->grid,    piv->blocks,   piv->strip_layout,
                                 plan->taper_x, plan->taper_y, piv->plan.noise_gain,
                                 piv->plan.bias};
    const kernel_launch launch = {kernel, &params,
                                  .buffers = {piv->terms, piv->strips, piv->nodes[pass]}};
    return launch_rows(piv, launch, plan->grid.nodes, 0, error);
}

mote_status find_peaks(mote_piv *piv, piv_step step, int search_mode, mote_error *error)
{
    if (step.iteration > 0)
        MOTE_TRY(weigh_terms(piv, KERNEL_track_peaks, step.pass, error));
    return run_search(piv, step, search_mode, error);
}

mote_status replace_outliers(mote_piv *piv, piv_step step, mote_error *error)
{
    const plane_layout nodes = piv->plan.passes[step.pass].grid.nodes;
    const validate_params limits = {
        nodes, (float)piv->settings.median_limit, (float)piv->settings.median_noise,
        (float)piv->settings.median_share, (float)piv->settings.peak_ratio};
    kernel_launch launch = {KERNEL_validate_vectors, &limits, .buffers = {piv->nodes[step.pass]}};
    MOTE_TRY(launch_rows(piv, launch, nodes, GHOST_NODES, error));
    const fill_params sweeps[] = {{nodes, NODE_FIELD, NODE_SPARE}, {nodes, NODE_SPARE, NODE_FIELD}};
    launch.kernel = KERNEL_fill_gaps;
    for (int sweep = 0; sweep < GHOST_NODES; sweep++) {
        launch.params = &sweeps[sweep % 2];
        MOTE_TRY(launch_rows(piv, launch, nodes, GHOST_NODES, error));
    }
    return MOTE_OK;
}

static mote_status blend_passes(mote_piv *piv, mote_error *error)
{
    const int last = piv->plan.pass_count - 1;
    const node_grid *fine = &piv->plan.passes[last].grid;
    const node_grid *coarse = &piv->plan.passes[last - 1].grid;
    const float areas =
        (float)(fine->x.window * fine->y.window) / (float)(coarse->x.window * coarse->y.window);
    const blend_params params = {fine->nodes, areas};
    kernel_launch launch = {KERNEL_compare_scales, &params, .buffers = {piv->nodes[last]}};
    MOTE_TRY(launch_rows(piv, launch, fine->nodes, 0, error));
    launch.kernel = KERNEL_blend_scales;
    return launch_rows(piv, launch, fine->nodes, 0, error);
}

mote_status publish_result(mote_piv *piv, mote_error *error)
{
    const int pass = piv->plan.pass_count - 1;
    const size_t plane = sizeof(float) * piv->plan.passes[pass].grid.nodes.size;
    MOTE_TRY(weigh_terms(piv, KERNEL_estimate_uncertainty, pass, error));
    if (piv->plan.blends)
        MOTE_TRY(blend_passes(piv, error));
    MOTE_TRY(device_read(piv->target, piv->nodes[pass], NODE_KIND * plane, RESULT_PLANES * plane,
                         piv->result.planes, error));
    finish_result(&piv->result, host_threads(piv));
    return MOTE_OK;
}
