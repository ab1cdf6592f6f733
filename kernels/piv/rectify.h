/* Redraws a frame as a camera that faces the measurement plane would have seen it. */
#ifndef MOTE_KERNELS_PIV_RECTIFY_H
#define MOTE_KERNELS_PIV_RECTIFY_H

#include "kernels/piv/spline.h"

KERNEL void convert_frame(KERNEL_PARAMS(rectify_params), GLOBAL const void *pixels,
                          GLOBAL const float *background, GLOBAL float *camera)
{
    tile part = tile_of_group(GROUP_INDEX, params.camera.span, 1);
    FOR_ITEMS (column, part.width) {
        int x = part.left + column;
        int index = index_at(params.raw.layout, 0, x, part.top);
        vfloat pixel = load_raw(pixels, params.raw.type, index);
        store_float(camera + index_at(params.camera, 0, x, part.top),
                    grey_level(params.raw, pixel, background, index));
    }
}

KERNEL_FN vfloat project(vfloat x, float y, float from_x, float from_y, float offset)
{
    return x * from_x + (y * from_y + offset);
}

/* Pixels that the camera did not see take the value at its edge; the host masks them. */
KERNEL void rectify_frame(KERNEL_PARAMS(rectify_params), GLOBAL const float *camera,
                          GLOBAL float *rectified)
{
    tile part = tile_of_group(GROUP_INDEX, params.rectified.span, 1);
    const float y = (float)part.top;
    FOR_ITEMS (item, part.width) {
        vfloat x = to_float(lane_items(part.left + item));
        vfloat depth = project(x, y, params.to_camera[6], params.to_camera[7], params.to_camera[8]);
        depth = max_float(depth, splat(1e-6f));
        vfloat column =
            project(x, y, params.to_camera[0], params.to_camera[1], params.to_camera[2]);
        vfloat row = project(x, y, params.to_camera[3], params.to_camera[4], params.to_camera[5]);
        column =
            clamp_float(column / depth, splat(2.0f), splat((float)params.camera.width - 3.01f));
        row = clamp_float(row / depth, splat(2.0f), splat((float)params.camera.height - 3.01f));
        vfloat across[MOST_TAPS];
        vfloat down[MOST_TAPS];
        spline_weights(MOST_TAPS, column - floor_float(column), across);
        spline_weights(MOST_TAPS, row - floor_float(row), down);
        vint corner =
            to_int(row) * params.camera.pitch + to_int(column) + index_at(params.camera, 0, -2, -2);
        store_float(rectified + index_at(params.rectified, 0, part.left + item, part.top),
                    gather_patch(camera, params.camera.pitch, corner, 1, MOST_TAPS, across, down));
    }
}

#endif
