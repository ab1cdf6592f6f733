/* Sets up and drives the search for peaks in whole correlations. */
#include "core/base/exact_math.h"
#include "core/piv/engine.h"

#include <math.h>

enum {
    GPU_LOCAL_BYTES = 32 << 10, /* what every OpenCL device offers */
    SCRATCH_BYTES = 64 << 20,
    WINDOW_ITEMS = 32,
    TALLEST_STACK = 8,
    GROUPS_PER_THREAD = 4, /* at least, so that threads finish together */
    LONGEST_TRANSFORM = 256
};

static const int transforms[] = {8, 12, 16, 24, 32, 48, 64, 96, 128, 192, LONGEST_TRANSFORM};
enum { TRANSFORMS = sizeof transforms / sizeof *transforms };

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

/* A window of any size is padded with zeros to the next transform. Direct correlation pads the
 * first frame's window and widens the second's, so that no product wraps around. */
static transform_axis plan_axis(int window, int limit, bool is_first, bool is_direct)
{
    const int usual = is_first ? window : window / 3;
    const int reach = smaller(limit ? limit : usual, window / 2 - (is_direct ? 1 : 2));
    const int margin = is_direct ? reach + 1 : 0;
    int index = 0;
    while (transforms[index] < window + 2 * margin)
        index++;
    int last_radix = transforms[index];
    while (last_radix > FIRST_RADIX(last_radix))
        last_radix /= FIRST_RADIX(last_radix);
    return (transform_axis){transforms[index], last_radix, index * (LONGEST_TRANSFORM + 1), margin,
                            reach};
}

static size_t lanes_of(const mote_piv *piv)
{
    return device_describe(piv->target)->is_native ? MAX_LANES : 1;
}

static size_t workspace_bytes(const mote_piv *piv, const search_params *params)
{
    const size_t lanes = lanes_of(piv);
    const int rows = params->stack > 1 ? 2 * params->y.size : params->y.size;
    return sizeof(float) * lanes * WORKSPACE_PITCH(params->x.size, lanes) * rows;
}

static int fixed_side(const search_params *params)
{
    const int side = params->grid.x.window;
    const bool is_filled_square =
        params->grid.y.window == side && params->x.size == side && params->y.size == side;
    return is_filled_square && (side == 16 || side == 32 || side == 64) ? side : 0;
}

/* Stacking changes no bit, so it may follow the number of threads. */
static int plan_stack(const device_traits *traits, const search_params *params)
{
    const node_grid *grid = &params->grid;
    if (!traits->is_native || params->mode != SEARCH_PAIR ||
        params->fixed_side != 2 * grid->y.spacing)
        return 1;
    const int groups = grid->nodes.width * grid->nodes.height / MAX_LANES;
    const int tallest =
        smaller(groups / (GROUPS_PER_THREAD * traits->compute_units), TALLEST_STACK);
    return tallest > 1 ? tallest : 1;
}

static int count_stacks(const search_params *params)
{
    const plane_layout nodes = params->grid.nodes;
    return nodes.width * (round_up(nodes.height, params->stack) / params->stack);
}

static search_params plan_search(const mote_piv *piv, piv_step step, int mode)
{
    const piv_pass *pass = &piv->plan.passes[step.pass];
    const bool is_first = is_first_step(step);
    const bool is_direct = is_first && piv->settings.direct;
    search_params params = {.grid = pass->grid,
                            .image = piv->image,
                            .x = plan_axis(pass->grid.x.window, pass->reach_x, is_first, is_direct),
                            .y = plan_axis(pass->grid.y.window, pass->reach_y, is_first, is_direct),
                            .mode = mode,
                            .only_lost = step.iteration > 0};
    const device_traits *traits = device_describe(piv->target);
    params.fixed_side = fixed_side(&params);
    params.stack = plan_stack(traits, &params);
    const size_t bytes = workspace_bytes(piv, &params);
    params.is_outside =
        bytes > traits->local_bytes || (!traits->is_native && bytes > GPU_LOCAL_BYTES);
    return params;
}

static int count_groups(const mote_piv *piv, const search_params *params)
{
    const int lanes = (int)lanes_of(piv);
    const int groups = round_up(count_stacks(params), lanes) / lanes;
    if (!params->is_outside)
        return groups;
    const device_traits *traits = device_describe(piv->target);
    const double room =
        fmin(SCRATCH_BYTES, fmin((double)traits->buffer_bytes, (double)traits->memory_bytes / 4));
    return smaller(groups, (int)fmax(room / (double)workspace_bytes(piv, params), 1));
}

static size_t scratch_bytes(const mote_piv *piv, const search_params *params)
{
    return params->is_outside ? count_groups(piv, params) * workspace_bytes(piv, params) : 0;
}

static size_t sum_bytes(const mote_piv *piv, const search_params *params)
{
    (void)piv;
    const size_t windows =
        round_up(params->grid.nodes.width * params->grid.nodes.height, MAX_LANES);
    return sizeof(float) * windows * ((2 * params->x.reach + 3) * (2 * params->y.reach + 3) + 2);
}

static size_t most_of_any_step(const mote_piv *piv,
                               size_t (*bytes_of)(const mote_piv *, const search_params *))
{
    size_t most = 0;
    piv_step step = {0, 0};
    do {
        const search_params params = plan_search(piv, step, SEARCH_SUMS);
        const size_t bytes = bytes_of(piv, &params);
        most = bytes > most ? bytes : most;
    } while (advance_step(&piv->plan, &step));
    return most;
}

/* A transform leaves frequency k at the slot whose digits are those of k in reverse. */
static int slot_of(int size, int frequency)
{
    int slot = 0;
    while (size > 1) {
        const int radix = FIRST_RADIX(size);
        slot = slot * radix + frequency % radix;
        frequency /= radix;
        size /= radix;
    }
    return slot;
}

static mote_status upload_table(mote_piv *piv, const void *table, size_t bytes,
                                device_buffer **buffer, mote_error *error)
{
    MOTE_TRY(device_allocate(piv->target, bytes, buffer, error));
    return device_write(piv->target, *buffer, 0, bytes, table, error);
}

mote_status set_up_search(mote_piv *piv, mote_error *error)
{
    search_buffers *buffers = &piv->search;
    float roots[ROOTS_OF_UNITY][2];
    for (int k = 0; k < ROOTS_OF_UNITY; k++) {
        roots[k][0] = (float)exact_cos_turns((double)k / ROOTS_OF_UNITY);
        roots[k][1] = (float)-exact_sin_turns((double)k / ROOTS_OF_UNITY);
    }
    int32_t slots[TRANSFORMS][LONGEST_TRANSFORM + 1] = {{0}};
    for (int i = 0; i < TRANSFORMS; i++)
        for (int k = 0; k < transforms[i]; k++)
            slots[i][k] = slot_of(transforms[i], k);
    MOTE_TRY(upload_table(piv, roots, sizeof roots, &buffers->roots, error));
    MOTE_TRY(upload_table(piv, slots, sizeof slots, &buffers->slots, error));
    buffers->sums = buffers->scratch = piv->unused;
    const size_t bytes = most_of_any_step(piv, scratch_bytes);
    return bytes ? device_allocate(piv->target, bytes, &buffers->scratch, error) : MOTE_OK;
}

size_t search_sum_bytes(const mote_piv *piv, piv_step step)
{
    const search_params params = plan_search(piv, step, SEARCH_SUMS);
    return sum_bytes(piv, &params);
}

mote_status clear_search_sums(mote_piv *piv, piv_step step, mote_error *error)
{
    device_buffer *sums = piv->search.sums;
    if (sums == piv->unused)
        MOTE_TRY(device_allocate(piv->target, most_of_any_step(piv, sum_bytes), &sums, error));
    piv->search.sums = sums;
    return device_zero(piv->target, sums, 0, search_sum_bytes(piv, step), error);
}

mote_status run_search(mote_piv *piv, piv_step step, int mode, mote_error *error)
{
    const search_params params = plan_search(piv, step, mode);
    const bool is_untouched = is_first_step(step) && piv->settings.prefilter == 0;
    device_buffer *const *frames = is_untouched ? piv->prepared : piv->deformed;
    const search_buffers *buffers = &piv->search;
    const kernel_launch launch = {
        .kernel = KERNEL_search_windows,
        .params = &params,
        .buffers = {frames[0], frames[1], buffers->roots, buffers->slots, buffers->scratch,
                    buffers->sums, piv->nodes[step.pass]},
        .groups = count_groups(piv, &params),
        .group_size = WINDOW_ITEMS,
        .local_bytes = params.is_outside ? 0 : workspace_bytes(piv, &params)};
    return device_launch(piv->target, piv->program, &launch, error);
}
