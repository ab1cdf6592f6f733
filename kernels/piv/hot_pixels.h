/* A sensor's hot pixels stand still, and one can outweigh all the particles in a window. Unlike a
 * particle, such a pixel has no bright neighbour and is at the same place in both frames. */
#ifndef MOTE_KERNELS_PIV_HOT_PIXELS_H
#define MOTE_KERNELS_PIV_HOT_PIXELS_H

#include "kernels/piv/planes.h"

#define SPIKE_RATIO 6.0f

KERNEL_FN vmask is_spike(GLOBAL const float *pixel, int pitch)
{
    vfloat beside = max_float(abs_float(load_float(pixel - 1)), abs_float(load_float(pixel + 1)));
    vfloat upright =
        max_float(abs_float(load_float(pixel - pitch)), abs_float(load_float(pixel + pitch)));
    return load_float(pixel) > SPIKE_RATIO * max_float(beside, upright);
}

/* A bit for each of a tile's rows that has a spike. */
KERNEL_FN vint spiked_rows(GLOBAL const float *top, int pitch)
{
    vint rows = splat_int(0);
    UNROLLED
    for (int row = 0; row < TILE_HEIGHT; row++)
        rows |= int_if(is_spike(top + row * pitch, pitch), splat_int(1 << row));
    return rows;
}

/* The top row of each tile in `marks` gets a bit for each of the tile's rows. */
KERNEL void find_hot_pixels(KERNEL_PARAMS(plane_layout), GLOBAL const float *first,
                            GLOBAL const float *second, GLOBAL float *marks)
{
    tile part = tile_of_group(GROUP_INDEX, params.span, TILE_HEIGHT);
    FOR_ITEMS (column, part.width) {
        const int top = index_at(params, 0, part.left + column, part.top);
        UNROLLED
        for (int row = 1; row <= TILE_HEIGHT; row++)
            prefetch_pixels(second + top + (TILE_HEIGHT + row) * params.pitch);
        vint hot_rows = spiked_rows(second + top, params.pitch);
        if (any_lane(hot_rows != 0))
            hot_rows &= spiked_rows(first + top, params.pitch);
        store_float(marks + top, to_float(hot_rows));
    }
}

KERNEL void clear_hot_pixels(KERNEL_PARAMS(plane_layout), GLOBAL float *first, GLOBAL float *second,
                             GLOBAL const float *marks)
{
    tile part = tile_of_group(GROUP_INDEX, params.span, TILE_HEIGHT);
    FOR_ITEMS (column, part.width) {
        const int top = index_at(params, 0, part.left + column, part.top);
        vint hot_rows = to_int(load_float(marks + top));
        for (int row = 0; row < TILE_HEIGHT && any_lane(hot_rows >> row != 0); row++) {
            int index = top + row * params.pitch;
            vmask is_sound = (hot_rows >> row & 1) == 0;
            store_float(first + index, float_if(is_sound, load_float(first + index)));
            store_float(second + index, float_if(is_sound, load_float(second + index)));
        }
    }
}

#endif
