/* Finding one's way in images, block sums and grids. */
#ifndef MOTE_KERNELS_PIV_PLANES_H
#define MOTE_KERNELS_PIV_PLANES_H

#include "kernels/lanes/pixels.h"
#include "kernels/piv/params.h"

typedef struct {
    vfloat u, v;
} vshift;

typedef struct {
    int left, top, width;
} tile;

KERNEL_FN int index_at(plane_layout layout, int plane, int x, int y)
{
    return layout.origin + plane * layout.size + y * layout.pitch + x;
}

KERNEL_FN tile tile_of_size(int group, int span, int columns, int rows)
{
    int across = (span + columns - 1) / columns;
    int left = group % across * columns;
    return (tile){left, group / across * rows, span - left < columns ? span - left : columns};
}

KERNEL_FN tile tile_of_group(int group, int span, int rows)
{
    return tile_of_size(group, span, TILE_WIDTH, rows);
}

KERNEL_FN vmask is_within(vint index, int first, int end)
{
    return (index >= first) & (index < end);
}

/* Finishes block sums: `columns` holds a tile's sums down each column. */
KERNEL_FN vfloat sum_block(LOCAL const float *columns, int plane, int block)
{
    return sum_quads(columns + plane * TILE_WIDTH + block * BLOCK);
}

KERNEL_FN vfloat load_node(GLOBAL const float *node, plane_layout layout, int plane)
{
    return load_float(node + plane * layout.size);
}

KERNEL_FN void store_node(GLOBAL float *node, plane_layout layout, int plane, vfloat value)
{
    store_float(node + plane * layout.size, value);
}

KERNEL_FN vshift load_shift(GLOBAL const float *node, plane_layout layout, int plane)
{
    return (vshift){load_node(node, layout, plane), load_node(node, layout, plane + 1)};
}

KERNEL_FN void store_shift(GLOBAL float *node, plane_layout layout, int plane, vshift shift)
{
    store_node(node, layout, plane, shift.u);
    store_node(node, layout, plane + 1, shift.v);
}

KERNEL_FN vshift select_shift(vmask mask, vshift if_set, vshift if_clear)
{
    return (vshift){select_float(mask, if_set.u, if_clear.u),
                    select_float(mask, if_set.v, if_clear.v)};
}

/* Lanes past a row's last node repeat it, so that they read nothing out of bounds. */
KERNEL_FN vint nodes_from(int column, plane_layout nodes)
{
    return min_int(lane_items(column), splat_int(nodes.width - 1));
}

KERNEL_FN vint window_start(grid_axis axis, vint node)
{
    return node * axis.spacing + axis.first;
}

KERNEL_FN vfloat window_centre(grid_axis axis, vint node)
{
    return to_float(window_start(axis, node)) + 0.5f * (float)(axis.window - 1);
}

KERNEL_FN vmask is_near_mask(GLOBAL const uint8_t *mask, vint pixel)
{
    vint word = gather_int((GLOBAL const int32_t *)mask, pixel >> 2);
    return ((word >> ((pixel & 3) * 8)) & PIXEL_NEAR_MASK) != 0;
}

KERNEL_FN vfloat load_raw(GLOBAL const void *pixels, int type, int index)
{
    if (type == PIXELS_UINT8)
        return load_uint8((GLOBAL const uint8_t *)pixels + index);
    if (type == PIXELS_UINT16)
        return load_uint16((GLOBAL const uint16_t *)pixels + index);
    return load_float((GLOBAL const float *)pixels + index);
}

KERNEL_FN vfloat grey_level(raw_frame raw, vfloat pixel, GLOBAL const float *background, int index)
{
    return (raw.has_background ? pixel - load_float(background + index) : pixel) * raw.gain;
}

#endif
