/* Bins of a tally mesh, at a point and along a flight. */
#ifndef MOTE_KERNELS_TRANSPORT_MESH_H
#define MOTE_KERNELS_TRANSPORT_MESH_H

#include "kernels/lanes/elementary.h"
#include "kernels/transport/space.h"
#include "kernels/transport/tables.h"

/* Negative, and still so when other filters' offsets have been added. */
#define NO_BIN (-0x40000000)

KERNEL_FN vec3 from_mesh_origin(GLOBAL const mesh_record *mesh, place at, bool is_precise)
{
    place origin = make_place(xyz(splat_row(mesh->origin)), xyz(splat_row(mesh->origin_low)));
    return rounded(place_subtract(at, origin, is_precise));
}

/* ---- Regular meshes ---- */

/* A flight along one axis, in units of bins. */
typedef struct {
    vfloat index; /* one bin beyond each end stands for everything outside */
    vfloat start, cm_per_bin;
} regular_axis;

KERNEL_FN vfloat regular_index(GLOBAL const mesh_record *mesh, int axis, vfloat position)
{
    return clamp_float(floor_float(position), splat(mesh->first[axis] - 1.0f),
                       splat(mesh->end[axis]));
}

KERNEL_FN vint with_regular_index(GLOBAL const mesh_record *mesh, int axis, vfloat index, vint bin)
{
    vmask is_inside = (index >= mesh->first[axis]) & (index < mesh->end[axis]) & (bin >= 0);
    return select_int(is_inside, bin + to_int(index - mesh->first[axis]) * mesh->strides[axis],
                      splat_int(NO_BIN));
}

KERNEL_FN vint regular_bin(GLOBAL const mesh_record *mesh, vec3 point)
{
    vint bin = splat_int(0);
    for (int axis = 0; axis < 3; axis++) {
        if (axis >= mesh->dimensions)
            break;
        vfloat position = component(point, axis) * mesh->bins_per_cm[axis];
        bin = with_regular_index(mesh, axis, regular_index(mesh, axis, position), bin);
    }
    return bin;
}

KERNEL_FN regular_axis start_regular_axis(GLOBAL const mesh_record *mesh, int axis, vec3 point,
                                          vec3 direction)
{
    vfloat start = component(point, axis) * mesh->bins_per_cm[axis];
    vfloat speed = nonzero(component(direction, axis) * mesh->bins_per_cm[axis]);
    return (regular_axis){regular_index(mesh, axis, start), start, 1.0f / speed};
}

/* From the flight's start, so that rounding does not add up. */
KERNEL_FN vfloat next_regular_edge(const regular_axis *axis)
{
    vfloat edge = axis->index + float_if(axis->cm_per_bin > 0.0f, splat(1.0f));
    return (edge - axis->start) * axis->cm_per_bin;
}

KERNEL_FN vmask has_left_regular_axis(GLOBAL const mesh_record *mesh, int axis,
                                      const regular_axis *flight)
{
    return flight->index == select_float(flight->cm_per_bin > 0.0f, splat(mesh->end[axis]),
                                         splat(mesh->first[axis] - 1.0f));
}

/* ---- Rectilinear, cylindrical and spherical meshes ---- */

KERNEL_FN vfloat mesh_coordinate(int kind, vec3 point)
{
    switch (kind) {
    case AXIS_RHO:
        return sqrt_float(point.x * point.x + point.y * point.y);
    case AXIS_RADIUS:
        return sqrt_float(dot3(point, point));
    case AXIS_AZIMUTH:
        return min_float(angle_turns(point.x, point.y), splat(0x1.fffffep-1f));
    case AXIS_POLAR:
        return clamp_float(-point.z / nonzero(sqrt_float(dot3(point, point))), splat(-1.0f),
                           splat(0x1.fffffep-1f));
    default:
        return component(point, kind);
    }
}

/* The last edge at or below the point's coordinate, or -1. */
KERNEL_FN vint edge_below(GLOBAL const float *tables, GLOBAL const mesh_record *mesh, int axis,
                          vec3 point)
{
    vfloat coordinate = mesh_coordinate(mesh->axes[axis], point);
    vint below = splat_int(-1);
    for (int span = mesh->size[axis] + 2; span > 1; span -= span / 2) {
        vint middle = below + span / 2;
        vfloat edge = gather_float(tables + mesh->edges[axis], middle);
        below = select_int(edge <= coordinate, middle, below);
    }
    return below;
}

RARE_FN vint irregular_bin(GLOBAL const float *tables, GLOBAL const mesh_record *mesh, vec3 point)
{
    vint bin = splat_int(0);
    for (int axis = 0; axis < 3; axis++) {
        vint index = edge_below(tables, mesh, axis, point);
        vmask is_inside = (index >= 0) & (index < mesh->size[axis]) & (bin >= 0);
        bin = select_int(is_inside, bin + index * mesh->strides[axis], splat_int(NO_BIN));
    }
    return bin;
}

KERNEL_FN vfloat if_ahead(vfloat distance)
{
    return select_float(distance > 0.0f, distance, splat(FAR));
}

/* The first positive root of a t^2 + 2 b t + c. A near miss gives a needless stop, which is
 * harmless, and keeps the double root of a flat cone. */
KERNEL_FN vfloat first_root(vfloat a, vfloat b, vfloat c)
{
    vfloat q = -b - with_sign_of(sqrt_float(max_float(b * b - a * c, splat(0.0f))), b);
    return min_float(if_ahead(q / nonzero(a)), if_ahead(c / nonzero(q)));
}

KERNEL_FN vfloat distance_to_edge(int kind, vfloat edge, vec3 point, vec3 u)
{
    vfloat square = edge * edge;
    vfloat sine;
    vfloat cosine;
    switch (kind) {
    case AXIS_RHO:
        return first_root(u.x * u.x + u.y * u.y, point.x * u.x + point.y * u.y,
                          point.x * point.x + point.y * point.y - square);
    case AXIS_RADIUS:
        return first_root(splat(1.0f), dot3(point, u), dot3(point, point) - square);
    case AXIS_AZIMUTH:
        sincos_turns(edge, &sine, &cosine);
        return if_ahead((sine * point.x - cosine * point.y) / nonzero(cosine * u.y - sine * u.x));
    case AXIS_POLAR:
        return first_root(u.z * u.z - square, point.z * u.z - square * dot3(point, u),
                          point.z * point.z - square * dot3(point, point));
    default:
        return if_ahead((edge - component(point, kind)) / nonzero(component(u, kind)));
    }
}

/* How far the point may move before it can be in another bin. */
RARE_FN vfloat irregular_step(GLOBAL const float *tables, GLOBAL const mesh_record *mesh,
                              vec3 point, vec3 direction)
{
    vfloat distance = splat(FAR);
    for (int axis = 0; axis < 3; axis++) {
        int last = mesh->size[axis];
        vint below = edge_below(tables, mesh, axis, point);
        /* Outside, both ends count: an azimuth comes round to the other. */
        vint around[2] = {select_int(below < 0, splat_int(last), below),
                          int_if(below < last, below + 1)};
        for (int side = 0; side < 2; side++) {
            vfloat edge = gather_float(tables + mesh->edges[axis], around[side]);
            distance =
                min_float(distance, distance_to_edge(mesh->axes[axis], edge, point, direction));
        }
    }
    return distance;
}

#endif
