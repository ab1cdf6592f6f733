/* Turns a raw frame into one that is ready to correlate: no background, no local mean, and exact
 * zeros where it is masked. Local means are smooth, so they are worked out on blocks of pixels. */
#ifndef MOTE_KERNELS_PIV_PREPARE_H
#define MOTE_KERNELS_PIV_PREPARE_H

#include "kernels/piv/planes.h"

/* Less than one step in 16 bits, and more than rectification adds to a flat region. */
#define ROUNDING_OF_PIXELS 2e-6f

typedef struct {
    raw_frame raw;
    bool is_whole;
    GLOBAL const void *pixels;
    GLOBAL const float *background;
    GLOBAL const uint8_t *mask;
} raw_tile;

/* How many of a tile's first columns are whole: integers with no mask, background or edge. On a
 * CPU they get code of their own, in which nothing is left to decide. */
KERNEL_FN int whole_columns(raw_frame raw, tile part)
{
    if (LANES == 1 || raw.type == PIXELS_FLOAT || raw.has_mask || raw.has_background ||
        part.top + TILE_HEIGHT > raw.layout.height)
        return 0;
    const int inside = (raw.layout.width - part.left) / LANES * LANES;
    return inside < part.width ? inside : part.width;
}

KERNEL_FN raw_tile whole_tile(raw_tile source, int type)
{
    source.raw.type = type;
    source.raw.has_background = false;
    source.is_whole = true;
    return source;
}

KERNEL_FN vmask is_usable(raw_tile source, int x, int y)
{
    const plane_layout layout = source.raw.layout;
    if (source.is_whole)
        return all_lanes();
    vmask inside = lane_items(x) < (y < layout.height ? layout.width : 0);
    if (!source.raw.has_mask)
        return inside;
    return inside & (load_uint8(source.mask + index_at(layout, 0, x, y)) < (float)PIXEL_MASKED);
}

KERNEL_FN void survey_column(raw_tile source, tile part, int column, LOCAL float *columns)
{
    vfloat sum = splat(0.0f);
    vfloat count = splat(0.0f);
    vfloat lowest = splat(1e38f);
    vfloat highest = splat(-1e38f);
    UNROLLED
    for (int row = 0; row < BLOCK; row++) {
        int index = index_at(source.raw.layout, 0, part.left + column, part.top + row);
        vmask usable = is_usable(source, part.left + column, part.top + row);
        vfloat pixel = load_raw(source.pixels, source.raw.type, index);
        sum += float_if(usable, grey_level(source.raw, pixel, source.background, index));
        count += float_if(usable, splat(1.0f));
        lowest = select_float(usable, min_float(lowest, pixel), lowest);
        highest = select_float(usable, max_float(highest, pixel), highest);
    }
    store_float(columns + column, sum);
    store_float(columns + TILE_WIDTH + column, count);
    vmask varies = highest - lowest > ROUNDING_OF_PIXELS * abs_float(highest);
    store_float(columns + 2 * TILE_WIDTH + column, float_if(varies, count));
}

/* Sums each block's usable pixels, counts them, and notes whether they vary at all. */
KERNEL void survey_frame(KERNEL_PARAMS(prepare_params), GLOBAL const void *pixels,
                         GLOBAL const float *background, GLOBAL const uint8_t *mask,
                         GLOBAL float *survey)
{
    const tile part = tile_of_group(GROUP_INDEX, params.image.span, TILE_HEIGHT);
    const raw_tile source = {params.raw, false, pixels, background, mask};
    const int whole = whole_columns(params.raw, part);
    FOR_ITEMS (column, params.raw.type == PIXELS_UINT8 ? whole : 0)
        survey_column(whole_tile(source, PIXELS_UINT8), part, column, local_memory);
    FOR_ITEMS (column, params.raw.type == PIXELS_UINT16 ? whole : 0)
        survey_column(whole_tile(source, PIXELS_UINT16), part, column, local_memory);
    FOR_ITEMS (column, part.width - whole)
        survey_column(source, part, whole + column, local_memory);
    group_barrier();
    GLOBAL float *blocks = survey + index_at(params.blocks, 0, part.left / BLOCK, part.top / BLOCK);
    FOR_ITEMS (block, part.width / BLOCK) {
        store_node(blocks + block, params.blocks, SURVEY_SUM, sum_block(local_memory, 0, block));
        store_node(blocks + block, params.blocks, SURVEY_COUNT, sum_block(local_memory, 1, block));
        store_node(blocks + block, params.blocks, SURVEY_TEXTURE + params.frame,
                   sum_block(local_memory, 2, block));
    }
}

/* Sums `centre` and its neighbours `step` apart with Gaussian weights, into `sum`. A macro,
 * because it reads global memory in one direction and local memory in the other. */
#define GAUSSIAN_SUM(sum, blur, centre, step)                                                      \
    do {                                                                                           \
        float weight_ = 1.0f;                                                                      \
        float fall_ = (blur).decay;                                                                \
        (sum) = load_float(centre);                                                                \
        for (int tap_ = 1; tap_ <= (blur).radius; tap_++) {                                        \
            weight_ *= fall_;                                                                      \
            fall_ *= (blur).decay * (blur).decay;                                                  \
            (sum) += weight_ *                                                                     \
                     (load_float((centre)-tap_ * (step)) + load_float((centre) + tap_ * (step)));  \
        }                                                                                          \
    } while (0)

enum { BLUR_LINE = TILE_WIDTH + 2 * WIDEST_BLUR };

/* Blurs down the columns of one row and of its margins, and keeps the result in `line`. */
KERNEL_FN void blur_down(blur_params blur, GLOBAL const float *row, int width, LOCAL float *line)
{
    FOR_ITEMS (column, width + 2 * WIDEST_BLUR) {
        vfloat sum;
        GAUSSIAN_SUM(sum, blur, row + column - WIDEST_BLUR, blur.layout.pitch);
        store_float(line + column, sum);
    }
}

KERNEL_FN vfloat blur_across(blur_params blur, LOCAL const float *line, int column)
{
    vfloat sum;
    GAUSSIAN_SUM(sum, blur, line + WIDEST_BLUR + column, 1);
    return sum;
}

/* The mean of the usable pixels around each block, and around the ring of blocks outside. */
KERNEL void average_survey(KERNEL_PARAMS(blur_params), GLOBAL float *survey)
{
    tile part = tile_of_group(GROUP_INDEX, params.layout.span + MAX_LANES, 1);
    GLOBAL float *row = survey + index_at(params.layout, 0, part.left - 1, part.top - 1);
    LOCAL float *counts = local_memory + BLUR_LINE;
    blur_down(params, row + SURVEY_SUM * params.layout.size, part.width, local_memory);
    blur_down(params, row + SURVEY_COUNT * params.layout.size, part.width, counts);
    group_barrier();
    FOR_ITEMS (block, part.width) {
        vfloat count = max_float(blur_across(params, counts, block), splat(1e-9f));
        store_node(row + block, params.layout, SURVEY_MEAN,
                   blur_across(params, local_memory, block) / count);
    }
}

/* A quadratic B-spline through three blocks, at pixel 0 to 3 of the middle one. */
KERNEL_FN vfloat between_blocks(vfloat before, vfloat middle, vfloat after, vfloat pixel)
{
    vfloat to_end = 0.875f - 0.25f * pixel;
    vfloat from_start = 0.125f + 0.25f * pixel;
    return middle + (0.5f * to_end * to_end * (before - middle) +
                     0.5f * from_start * from_start * (after - middle));
}

/* The local mean at each of a tile's rows. */
KERNEL_FN void local_means(plane_layout blocks, GLOBAL const float *survey, int x, int top,
                           vfloat *means)
{
    vfloat pixel = to_float(lane_items(x) & (BLOCK - 1));
    vfloat rows[3];
    UNROLLED
    for (int row = 0; row < 3; row++) {
        GLOBAL const float *line = survey + index_at(blocks, SURVEY_MEAN, 0, top / BLOCK + row - 1);
        rows[row] = between_blocks(load_quartered(line - 1, x), load_quartered(line, x),
                                   load_quartered(line + 1, x), pixel);
    }
    UNROLLED
    for (int row = 0; row < BLOCK; row++)
        means[row] = between_blocks(rows[0], rows[1], rows[2], splat((float)row));
}

KERNEL_FN void subtract_from_column(const prepare_params *params, raw_tile source, int x, int top,
                                    GLOBAL const float *survey, GLOBAL float *image)
{
    vfloat means[BLOCK];
    local_means(params->blocks, survey, x, top, means);
    UNROLLED
    for (int row = 0; row < BLOCK; row++) {
        int index = index_at(source.raw.layout, 0, x, top + row);
        vfloat pixel = load_raw(source.pixels, source.raw.type, index);
        vfloat grey = grey_level(source.raw, pixel, source.background, index);
        GLOBAL float *prepared = image + index_at(params->image, 0, x, top + row);
        prefetch_pixels(prepared + BLOCK * params->image.pitch);
        store_float(prepared, float_if(is_usable(source, x, top + row), grey - means[row]));
    }
}

KERNEL void subtract_local_mean(KERNEL_PARAMS(prepare_params), GLOBAL const void *pixels,
                                GLOBAL const float *background, GLOBAL const uint8_t *mask,
                                GLOBAL const float *survey, GLOBAL float *image)
{
    const tile part = tile_of_group(GROUP_INDEX, params.image.span, TILE_HEIGHT);
    const raw_tile source = {params.raw, false, pixels, background, mask};
    const int whole = whole_columns(params.raw, part);
    FOR_ITEMS (column, params.raw.type == PIXELS_UINT8 ? whole : 0)
        subtract_from_column(&params, whole_tile(source, PIXELS_UINT8), part.left + column,
                             part.top, survey, image);
    FOR_ITEMS (column, params.raw.type == PIXELS_UINT16 ? whole : 0)
        subtract_from_column(&params, whole_tile(source, PIXELS_UINT16), part.left + column,
                             part.top, survey, image);
    FOR_ITEMS (column, part.width - whole)
        subtract_from_column(&params, source, part.left + whole + column, part.top, survey, image);
}

/* Sums squares over blocks, so that average_survey gives the local variance. */
KERNEL void survey_contrast(KERNEL_PARAMS(prepare_params), GLOBAL const float *image,
                            GLOBAL float *survey)
{
    tile part = tile_of_group(GROUP_INDEX, params.image.span, TILE_HEIGHT);
    FOR_ITEMS (column, part.width) {
        vfloat sum = splat(0.0f);
        for (int row = 0; row < BLOCK; row++) {
            vfloat grey =
                load_float(image + index_at(params.image, 0, part.left + column, part.top + row));
            sum += grey * grey;
        }
        store_float(local_memory + column, sum);
    }
    group_barrier();
    int first = index_at(params.blocks, SURVEY_SUM, part.left / BLOCK, part.top / BLOCK);
    FOR_ITEMS (block, part.width / BLOCK)
        store_float(survey + first + block, sum_block(local_memory, 0, block));
}

KERNEL void level_contrast(KERNEL_PARAMS(prepare_params), GLOBAL float *image,
                           GLOBAL const float *survey)
{
    tile part = tile_of_group(GROUP_INDEX, params.image.span, TILE_HEIGHT);
    FOR_ITEMS (column, part.width) {
        vfloat variances[BLOCK];
        local_means(params.blocks, survey, part.left + column, part.top, variances);
        UNROLLED
        for (int row = 0; row < BLOCK; row++) {
            int index = index_at(params.image, 0, part.left + column, part.top + row);
            vfloat deviation = sqrt_float(max_float(variances[row], splat(1e-8f)));
            vfloat grey = load_float(image + index);
            if (params.cap > 0.0f)
                grey = min_float(grey, deviation * params.cap);
            store_float(image + index, params.normalise ? grey / deviation : grey);
        }
    }
}

/* The prefilter. Its gain is not one, which no correlation minds. Masked pixels stay zero. */
KERNEL void blur_frame(KERNEL_PARAMS(blur_params), GLOBAL const float *image, GLOBAL float *blurred)
{
    tile part = tile_of_group(GROUP_INDEX, params.layout.span, 1);
    int first = index_at(params.layout, 0, part.left, part.top);
    blur_down(params, image + first, part.width, local_memory);
    group_barrier();
    FOR_ITEMS (column, part.width)
        store_float(blurred + first + column, float_if(load_float(image + first + column) != 0.0f,
                                                       blur_across(params, local_memory, column)));
}

#endif
