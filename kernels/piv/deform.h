/* Symmetric deformation: the first frame is sampled half the predicted displacement back, and the
 * second half of it ahead. The two patches mirror each other, so one set of weights serves both. */
#ifndef MOTE_KERNELS_PIV_DEFORM_H
#define MOTE_KERNELS_PIV_DEFORM_H

#include "kernels/piv/predict.h"

typedef struct {
    vfloat first, second;
} vpair;

/* Half a displacement along one axis, as whole pixels and the weights for the rest. */
typedef struct {
    vint whole;
    vfloat weights[MOST_TAPS + 1];
} stencil;

KERNEL_FN void make_stencil(int taps, vfloat shift, stencil *made)
{
    vfloat whole = floor_float(shift);
    made->whole = to_int(whole);
    spline_weights(taps, shift - whole, made->weights);
}

/* Adds a tap of no weight: at the start for lanes one pixel beyond `least`, else at the end. */
KERNEL_FN void widen_stencil(int taps, int least, stencil *widened)
{
    vmask beyond = widened->whole != least;
    widened->weights[taps] = float_if(beyond, widened->weights[taps - 1]);
    UNROLLED
    for (int tap = taps - 1; tap > 0; tap--)
        widened->weights[tap] =
            select_float(beyond, widened->weights[tap - 1], widened->weights[tap]);
    widened->weights[0] = float_if(mask_not(beyond), widened->weights[0]);
}

/* The same sum as gather_patch, for lanes whose patches lie side by side. */
KERNEL_FN vfloat load_patch(GLOBAL const float *corner, int pitch, int direction, int columns,
                            int rows, const vfloat *across, const vfloat *down)
{
    vfloat total = splat(0.0f);
    UNROLLED
    for (int row = 0; row < rows; row++) {
        vfloat line = across[0] * load_float(corner);
        UNROLLED
        for (int tap = 1; tap < columns; tap++)
            line += across[tap] * load_float(corner + direction * tap);
        total = row == 0 ? down[0] * line : total + down[row] * line;
        corner += direction * pitch;
    }
    return total;
}

KERNEL_FN vpair load_patches(GLOBAL const float *first, GLOBAL const float *second, int pitch,
                             int offset, int columns, int rows, const stencil *x, const stencil *y)
{
    return (vpair){load_patch(first - offset, pitch, -1, columns, rows, x->weights, y->weights),
                   load_patch(second + offset, pitch, 1, columns, rows, x->weights, y->weights)};
}

/* From a pixel to the one at or before its second sample. Floats hold every such number. */
KERNEL_FN vint whole_offset(vshift half_shift, int pitch)
{
    return to_int(floor_float(half_shift.v) * (float)pitch + floor_float(half_shift.u));
}

/* Neighbouring pixels nearly always move by the same whole number of pixels, or by one more, and
 * then plain loads replace gathers. Every path adds the same terms in the same order. */
KERNEL_FN vpair sample_frames(int taps, GLOBAL const float *first, GLOBAL const float *second,
                              int pitch, vshift half_shift, LOCAL const int32_t *offsets)
{
    stencil x;
    stencil y;
    make_stencil(taps, half_shift.u, &x);
    make_stencil(taps, half_shift.v, &y);
    const int to_corner = -(taps / 2 - 1) * (pitch + 1);
    const int corner = offsets[0] + to_corner;
    prefetch_pixels(first - corner + 2 * pitch);
    prefetch_pixels(second + corner + (taps + 1) * pitch);
    if (MOSTLY(LANES == 1 || !any_lane(load_int(offsets) != offsets[0])))
        return load_patches(first, second, pitch, corner, taps, taps, &x, &y);
    int least_x = LANE(x.whole, 0);
    int least_y = LANE(y.whole, 0);
    least_x -= any_lane(x.whole < least_x);
    least_y -= any_lane(y.whole < least_y);
    if (!any_lane((((x.whole - least_x) | (y.whole - least_y)) & ~1) != 0)) {
        widen_stencil(taps, least_x, &x);
        widen_stencil(taps, least_y, &y);
        return load_patches(first, second, pitch, least_y * pitch + least_x + to_corner, taps + 1,
                            taps + 1, &x, &y);
    }
    vint offset = load_int(offsets) + to_corner;
    return (vpair){
        gather_patch(first, pitch, lane_numbers() - offset, -1, taps, x.weights, y.weights),
        gather_patch(second, pitch, lane_numbers() + offset, 1, taps, x.weights, y.weights)};
}

/* Whether both samples are at least a pixel inside the image. */
KERNEL_FN vmask stays_inside(vfloat position, vfloat shift, int size)
{
    return abs_float(shift) <= min_float(position - 1.0f, (float)(size - 2) - position);
}

/* Of the lanes whose samples are `inside`, those with neither sample on or beside the mask. */
KERNEL_FN vmask avoids_mask(GLOBAL const uint8_t *mask, plane_layout layout, int x, int y,
                            vshift half_shift, vmask inside)
{
    vint here = int_if(inside, lane_items(index_at(layout, 0, x, y)));
    vint away = int_if(inside, to_int(floor_float(half_shift.v + 0.5f)) * layout.pitch +
                                   to_int(floor_float(half_shift.u + 0.5f)));
    return inside & mask_not(is_near_mask(mask, here - away) | is_near_mask(mask, here + away));
}

KERNEL_FN vfloat shift_between_lines(GLOBAL const float *line, int pitch, const vfloat *down)
{
    return (down[0] * load_float(line) + down[1] * load_float(line + pitch)) +
           (down[2] * load_float(line + 2 * pitch) + down[3] * load_float(line + 3 * pitch));
}

/* What a row needs before its pixels can be fetched. Working it out first lets the loads of
 * many pixels overlap. Each work-item reads back only what it wrote. */
typedef struct {
    LOCAL float *u, *v;
    LOCAL int32_t *offsets;
} row_shifts;

KERNEL_FN void predict_row(const deform_params *params, tile part, int y, GLOBAL const float *lines,
                           row_shifts shifts)
{
    const plane_layout layout = params->lines;
    vfloat down[4];
    vint above = locate_in_grid(params->grid.y, params->grid.nodes.height, splat((float)y), down);
    lines += index_at(layout, 0, part.left, LANE(above, 0) + SPLINE_GHOSTS);
    FOR_ITEMS (item, part.width) {
        vshift half_shift = {shift_between_lines(lines + item, layout.pitch, down),
                             shift_between_lines(lines + layout.size + item, layout.pitch, down)};
        store_float(shifts.u + item, half_shift.u);
        store_float(shifts.v + item, half_shift.v);
        store_int(shifts.offsets + item, whole_offset(half_shift, params->image.pitch));
    }
}

typedef struct {
    GLOBAL const uint8_t *mask;
    GLOBAL const float *first, *second;
    GLOBAL float *first_deformed, *second_deformed;
} deformed_pair;

/* A pixel that either frame lacks is cleared in both, so that it cannot pull the peak. */
KERNEL_FN void deform_row(int taps, bool has_mask, const deform_params *params, tile part, int y,
                          row_shifts shifts, deformed_pair frames)
{
    const plane_layout image = params->image;
    FOR_ITEMS (item, part.width) {
        int x = part.left + item;
        int index = index_at(image, 0, x, y);
        vshift half_shift = {load_float(shifts.u + item), load_float(shifts.v + item)};
        vpair samples = sample_frames(taps, frames.first + index, frames.second + index,
                                      image.pitch, half_shift, shifts.offsets + item);
        vmask seen = stays_inside(to_float(lane_items(x)), half_shift.u, image.width) &
                     stays_inside(splat((float)y), half_shift.v, image.height);
        if (has_mask)
            seen = avoids_mask(frames.mask, params->mask, x, y, half_shift, seen);
        prefetch_pixels(frames.first_deformed + index + image.pitch);
        prefetch_pixels(frames.second_deformed + index + image.pitch);
        store_float(frames.first_deformed + index, float_if(seen, samples.first));
        store_float(frames.second_deformed + index, float_if(seen, samples.second));
    }
}

KERNEL void deform_frames(KERNEL_PARAMS(deform_params), GLOBAL const float *lines,
                          GLOBAL const uint8_t *mask, GLOBAL const float *first,
                          GLOBAL const float *second, GLOBAL float *first_deformed,
                          GLOBAL float *second_deformed)
{
    const tile part = tile_of_size(GROUP_INDEX, params.image.span, DEFORMED_WIDTH, DEFORMED_HEIGHT);
    const deformed_pair frames = {mask, first, second, first_deformed, second_deformed};
    const row_shifts shifts = {local_memory, local_memory + DEFORMED_WIDTH,
                               (LOCAL int32_t *)local_memory + 2 * DEFORMED_WIDTH};
    for (int y = part.top; y < part.top + DEFORMED_HEIGHT && y < params.image.height; y++) {
        predict_row(&params, part, y, lines, shifts);
        if (params.taps == 2)
            deform_row(2, params.has_mask, &params, part, y, shifts, frames);
        else if (params.taps == 4)
            deform_row(4, params.has_mask, &params, part, y, shifts, frames);
        else
            deform_row(6, params.has_mask, &params, part, y, shifts, frames);
    }
}

#endif
