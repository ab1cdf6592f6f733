/* Finding a particle's tile in a lattice, its place within the tile, and the way out. */
#ifndef MOTE_KERNELS_TRANSPORT_LATTICES_H
#define MOTE_KERNELS_TRANSPORT_LATTICES_H

#include "kernels/transport/surfaces.h"

/* What a walk through the geometry has to find out. Both are constants in a kernel. */
typedef struct {
    bool measures; /* the distance for which the zone holds, as well as the zone */
    bool is_precise;
} walk_mode;

typedef struct {
    vfloat index; /* -1 and the count stand for everything outside */
    wide inside;
    vfloat distance;
} tile_axis;

/* The tile that a point `ahead` further on is in. */
KERNEL_FN vfloat tile_index(wide from_lower, vfloat ahead, wide pitch, bool is_precise)
{
    if (!is_precise)
        return floor_float((from_lower.high + ahead) / pitch.high);
    /* The quotient has too few digits to say which side of the nearest edge it is. */
    vfloat edge = floor_float(from_lower.high / pitch.high + 0.5f);
    wide from_edge = wide_subtract(from_lower, wide_multiply(widen(edge), pitch, true), true);
    return edge - float_if(from_edge.high + ahead < 0.0f, splat(1.0f));
}

KERNEL_FN tile_axis enter_row(wide coordinate, vfloat pace, vfloat band, wide lower, wide pitch,
                              vfloat count, vmask is_voxels, walk_mode mode)
{
    bool is_precise = mode.is_precise;
    wide from_lower = wide_subtract(coordinate, lower, is_precise);
    vfloat ahead = mode.measures ? with_sign_of(band, pace) : splat(0.0f);
    vfloat index = tile_index(from_lower, ahead, pitch, is_precise);
    tile_axis tile = {clamp_float(index, splat(-1.0f), count), from_lower, splat(FAR)};
    /* A lattice's outer tiles go on and on, but a voxel grid's border is one piece. */
    bool has_voxels = mode.measures && any_lane(is_voxels);
    if (has_voxels)
        index = select_float(is_voxels, tile.index, index);
    tile.inside = wide_subtract(from_lower, wide_multiply(widen(index + 0.5f), pitch, is_precise),
                                is_precise);
    vfloat to_face = with_sign_of(splat(0.5f), pace);
    wide to_exit =
        wide_subtract((wide){to_face * pitch.high, to_face * pitch.low}, tile.inside, is_precise);
    tile.distance = to_exit.high * pace;
    if (has_voxels) {
        vmask has_left = is_voxels & (index == select_float(pace < 0.0f, splat(-1.0f), count));
        tile.distance = select_float(has_left, splat(FAR), tile.distance);
    }
    return tile;
}

/* The two axes of a layer of tiles. */
typedef struct {
    tile_axis x, y;
} tile_layer;

KERNEL_FN tile_layer enter_rectangles(const graph_node *node, vrow low, const ray *path,
                                      vmask is_voxels, walk_mode mode)
{
    vrow shape = node->shape;
    return (tile_layer){enter_row(path->at.x, path->pace.x, path->bands.x, (wide){shape.x, low.x},
                                  (wide){shape.z, low.z}, node->head.z, is_voxels, mode),
                        enter_row(path->at.y, path->pace.y, path->bands.y, (wide){shape.y, low.y},
                                  (wide){shape.w, low.w}, node->head.w, is_voxels, mode)};
}

/* Hexagons stand in columns a row step apart; each column is half a pitch above the last. */
RARE_FN tile_layer enter_hexagons(const graph_node *node, vrow low, const ray *path, walk_mode mode)
{
    const float normals[3][2] = {{0.866025404f, 0.5f}, {0.866025404f, -0.5f}, {0.0f, 1.0f}};
    const float neighbours[3][2] = {{1.0f, 0.0f}, {1.0f, -1.0f}, {0.0f, 1.0f}};
    bool is_precise = mode.is_precise;
    vmask is_turned = (node->header & NODE_IS_TURNED) != 0;
    wide pitch = {node->shape.z, low.z};
    wide row_step = {node->shape.w, low.w};
    wide from_x = wide_subtract(path->at.x, (wide){node->shape.x, low.x}, is_precise);
    wide from_y = wide_subtract(path->at.y, (wide){node->shape.y, low.y}, is_precise);
    wide x = select_wide(is_turned, from_y, from_x, is_precise);
    wide y = select_wide(is_turned, from_x, from_y, is_precise);
    vfloat u = select_float(is_turned, path->direction.y, path->direction.x);
    vfloat v = select_float(is_turned, path->direction.x, path->direction.y);
    vfloat size = max_float(max_float(abs_float(x.high), abs_float(y.high)), pitch.high);
    vfloat band = max_float(max_float(path->bands.x, path->bands.y), size * BAND_FRACTION);
    band = mode.measures ? band : splat(0.0f);

    /* Start from the nearest brick, then step over each face that the point lies beyond. */
    vfloat column = floor_float(x.high / row_step.high + 0.5f);
    vfloat row = floor_float(y.high / pitch.high - 0.5f * column + 0.5f);
    for (int face = 0; face < 3; face++) {
        vfloat height = normals[face][0] * (x.high - column * row_step.high) +
                        normals[face][1] * (y.high - (row + 0.5f * column) * pitch.high);
        height += with_sign_of(band, nonzero(normals[face][0] * u + normals[face][1] * v));
        vfloat beyond =
            float_if(abs_float(height) > 0.5f * pitch.high, with_sign_of(splat(1.0f), height));
        column += beyond * neighbours[face][0];
        row += beyond * neighbours[face][1];
    }
    x = wide_subtract(x, wide_multiply(widen(column), row_step, is_precise), is_precise);
    y = wide_subtract(y, wide_multiply(widen(row + 0.5f * column), pitch, is_precise), is_precise);

    vfloat distance = splat(FAR);
    for (int face = 0; mode.measures && face < 3; face++) {
        vfloat speed = nonzero(normals[face][0] * u + normals[face][1] * v);
        vfloat height = normals[face][0] * x.high + normals[face][1] * y.high;
        distance = min_float(distance, (with_sign_of(0.5f * pitch.high, speed) - height) / speed);
    }
    distance = max_float(distance, band);
    vfloat count = node->head.z;
    vfloat middle = 0.5f * (count - 1.0f);
    vfloat i = clamp_float(select_float(is_turned, row, column) + middle, splat(-1.0f), count);
    vfloat j = clamp_float(select_float(is_turned, column, row) + middle, splat(-1.0f), count);
    return (tile_layer){{i, select_wide(is_turned, y, x, is_precise), distance},
                        {j, select_wide(is_turned, x, y, is_precise), distance}};
}

KERNEL_FN tile_axis select_axis(vmask mask, tile_axis a, tile_axis b, bool is_precise)
{
    return (tile_axis){select_float(mask, a.index, b.index),
                       select_wide(mask, a.inside, b.inside, is_precise),
                       select_float(mask, a.distance, b.distance)};
}

/* Moves the ray into its tile, shortens `distance` to the tile's edge and returns where the
 * tile's edge in the graph is stored. The table of tiles has a border that holds whatever lies
 * outside. */
KERNEL_FN vint enter_lattice(GLOBAL const float *tables, const graph_node *node, vmask mask,
                             ray *path, vfloat *distance, walk_mode mode)
{
    bool is_precise = mode.is_precise;
    vmask is_hexagonal = mask & is_kind(node, NODE_HEXAGONS);
    vmask is_voxels = is_kind(node, NODE_LATTICE) & ((node->header & NODE_IS_VOXELS) != 0);
    vmask moves = mask & mask_not(is_voxels);
    vrow low = gather_low_row(tables + 12, node->offset, is_precise);
    tile_layer layer = enter_rectangles(node, low, path, is_voxels, mode);
    if (any_lane(is_hexagonal)) {
        /* Copies, so that only this branch has to keep them in memory. */
        graph_node hexagons = *node;
        ray entering = *path;
        tile_layer tile = enter_hexagons(&hexagons, low, &entering, mode);
        layer.x = select_axis(is_hexagonal, tile.x, layer.x, is_precise);
        layer.y = select_axis(is_hexagonal, tile.y, layer.y, is_precise);
    }
    path->at.x = select_wide(moves, layer.x.inside, path->at.x, is_precise);
    path->at.y = select_wide(moves, layer.y.inside, path->at.y, is_precise);
    vfloat to_edge = min_float(layer.x.distance, layer.y.distance);
    vfloat row = layer.y.index + 1.0f;

    vmask is_3d = mask & ((node->header & NODE_IS_3D) != 0);
    if (any_lane(is_3d)) {
        vrow z = gather_row(tables + 8, node->offset);
        vrow z_low = gather_low_row(tables + 16, node->offset, is_precise);
        tile_axis tile = enter_row(path->at.z, path->pace.z, path->bands.z, (wide){z.x, z_low.x},
                                   (wide){z.y, z_low.y}, z.z, is_voxels, mode);
        path->at.z = select_wide(is_3d & moves, tile.inside, path->at.z, is_precise);
        to_edge = select_float(is_3d, min_float(to_edge, tile.distance), to_edge);
        row += float_if(is_3d, (tile.index + 1.0f) * (node->head.w + 2.0f));
    }
    if (mode.measures)
        *distance = select_float(mask, min_float(*distance, to_edge), *distance);
    vfloat tile = float_if(mask, row * (node->head.z + 2.0f) + (layer.x.index + 1.0f));
    return int_if(mask, bits_of(node->head.y)) + to_int(tile);
}

#endif
