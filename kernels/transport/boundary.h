/* The model's hull, and what boundaries do to the particles that reach them. */
#ifndef MOTE_KERNELS_TRANSPORT_BOUNDARY_H
#define MOTE_KERNELS_TRANSPORT_BOUNDARY_H

#include "kernels/transport/geometry.h"
#include "kernels/transport/sampling.h"

KERNEL_FN vrow hull_crossing(GLOBAL const float *tables, int node)
{
    return splat_row(tables + ((GLOBAL const int32_t *)tables)[node + 2]);
}

/* Looks for a surface of the hull within `reach`. All lanes test the same surface at once. */
KERNEL_FN void approach_hull(GLOBAL const float *tables, const geometry_params *geometry,
                             const ray *path, vfloat reach, vmask mask, marker_ahead *nearest,
                             bool is_precise)
{
    for (int i = 0; i < geometry->hull_count; i++) {
        int offset = geometry->hull + i * SURFACE_WORDS;
        graph_node node = splat_node(tables, offset);
        vrow crossing = hull_crossing(tables, offset);
        vfloat band;
        surface_view view = view_surface(tables, &node, path, all_lanes(), &band, is_precise);
        vmask may_reach = mask;
        if ((((GLOBAL const int32_t *)tables)[offset] & NODE_KIND_BITS) == NODE_PLANE) {
            vfloat height = crossing.w * (0.5f * view.value + 1.01f * reach * view.slope);
            may_reach &= height > -(BOUNDARY_INSET + 2.0f) * band;
        }
        if (any_lane(may_reach))
            approach_marker(tables, &node, crossing, path, &view, band, may_reach, nearest,
                            is_precise);
    }
}

/* The zone of a point, or ZONE_GAP if it is in no cell. A point on the hull is inside. */
KERNEL_FN vint find_zone(GLOBAL const float *tables, const geometry_params *geometry, place at,
                         vec3 direction, vmask mask, walk_mode mode)
{
    ray path = make_ray(geometry, at, direction, mode.is_precise);
    for (int i = 0; i < geometry->hull_count; i++) {
        int offset = geometry->hull + i * SURFACE_WORDS;
        graph_node node = splat_node(tables, offset);
        vfloat band;
        surface_view view = view_surface(tables, &node, &path, all_lanes(), &band, mode.is_precise);
        mask &= (hull_crossing(tables, offset).w * view.value < 0.0f) | is_within_band(&view, band);
    }
    geometry_walk walk = start_walk(geometry, path, mask);
    finish_walks(tables, &walk, 1, mode);
    return zone_reached(&walk);
}

KERNEL_FN vec3 outward_normal(GLOBAL const float *tables, vint marker, vfloat side, const ray *path,
                              vmask mask, bool is_precise)
{
    graph_node node = gather_node(tables, int_if(mask, marker));
    vfloat band;
    vec3 normal = view_surface(tables, &node, path, mask, &band, is_precise).normal;
    return scaled(normal, side / nonzero(sqrt_float(dot3(normal, normal))));
}

/* Turns or carries the rays that have reached a reflective, white or periodic boundary. */
KERNEL_FN void return_from_boundary(GLOBAL const float *tables, vint marker, vint record,
                                    vrow crossing, vuint first, vuint second, vmask mask, ray *path,
                                    bool is_precise)
{
    vint kind = bits_of(crossing.x);
    vmask is_white = mask & (kind == CROSS_WHITE);
    vmask turns = is_white | (mask & (kind == CROSS_REFLECTIVE));
    if (any_lane(turns)) {
        vec3 normal = outward_normal(tables, marker, crossing.w, path, turns, is_precise);
        vfloat outward = max_float(dot3(normal, path->direction), splat(0.0f));
        vec3 turned = renormalised(along(path->direction, normal, -2.0f * outward));
        if (any_lane(is_white)) {
            vec3 diffuse = deflected(normal, -sqrt_float(uniform(first)), uniform(second));
            turned = select_vec3(is_white, diffuse, turned);
        }
        path->direction = select_vec3(turns, turned, path->direction);
    }
    vmask is_periodic = mask & (kind == CROSS_PERIODIC);
    if (any_lane(is_periodic)) {
        vint motion = int_if(is_periodic, record + 4);
        transform(tables, motion, is_periodic, &path->at, &path->direction, is_precise);
        /* It stopped an inset short of one plane, so it has landed an inset outside the other. */
        vec3 inward = xyz(gather_row(tables + 24, motion));
        place inside = moved(path->at, inward, 2.0f * BOUNDARY_INSET * path->band, is_precise);
        path->at = select_place(is_periodic, inside, path->at, is_precise);
    }
}

#endif
