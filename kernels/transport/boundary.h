/* The model's hull, and what boundaries do to the particles that reach them. */
#ifndef MOTE_KERNELS_TRANSPORT_BOUNDARY_H
#define MOTE_KERNELS_TRANSPORT_BOUNDARY_H

#include "kernels/transport/geometry.h"
#include "kernels/transport/sampling.h"

KERNEL_FN vrow hull_crossing(GLOBAL const float *tables, int node)
{
    return splat_row(tables + ((GLOBAL const int32_t *)tables)[node + 2]);
}

/* `depth` is how far inside the plane the ray starts, and `pace` its length per unit of depth. */
KERNEL_FN marker_ahead plane_ahead(vint node, vfloat depth, vfloat pace, vfloat band)
{
    depth -= BOUNDARY_INSET * band;
    return (marker_ahead){node, max_float(depth, splat(0.0f)) * pace, (depth - band) * pace};
}

KERNEL_FN void approach_box(const geometry_params *geometry, const ray *path, vmask mask,
                            marker_ahead *nearest)
{
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        const int32_t *faces = geometry->box_faces[axis];
        if (!faces[0] && !faces[1])
            continue;
        vfloat pace = component(path->pace, axis);
        vfloat at = component(rounded(path->at), axis);
        vmask descends = pace < 0.0f;
        vfloat depth =
            select_float(descends, at - geometry->box[axis][0], geometry->box[axis][1] - at);
        vint face = select_int(descends, splat_int(faces[0]), splat_int(faces[1]));
        /* A ray along a face never reaches it, however near. */
        keep_nearer(nearest,
                    plane_ahead(face, depth, abs_float(pace), component(path->bands, axis)),
                    mask & (abs_float(pace) < FAR));
    }
}

/* All lanes test the same surface at once. */
KERNEL_FN void approach_hull(GLOBAL const float *tables, const geometry_params *geometry,
                             const ray *path, vmask mask, marker_ahead *nearest, bool is_precise)
{
    if (!is_precise)
        approach_box(geometry, path, mask, nearest);
    for (int i = is_precise ? 0 : geometry->box_count; i < geometry->hull_count; i++) {
        int offset = geometry->hull + i * SURFACE_WORDS;
        graph_node node = splat_node(tables, offset);
        vrow crossing = hull_crossing(tables, offset);
        if ((((GLOBAL const int32_t *)tables)[offset] & NODE_KIND_BITS) == NODE_PLANE) {
            surface_view view = view_plane(&node, splat_row(tables + offset + 8),
                                           splat_row(tables + offset + 12), path, is_precise);
            vfloat speed = crossing.w * view.slope;
            keep_nearer(nearest,
                        plane_ahead(node.offset, -0.5f * crossing.w * view.value,
                                    1.0f / nonzero(speed), band_across(path, view.normal)),
                        mask & (speed > 1.0f / FAR));
            continue;
        }
        vfloat band;
        surface_view view = view_surface(tables, &node, path, all_lanes(), &band, is_precise);
        approach_marker(tables, &node, crossing, path, &view, band, mask, nearest, is_precise);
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
    finish_walks(tables, geometry->root, &walk, 1, mode);
    return zone_reached(&walk);
}

RARE_FN vec3 curved_normal(GLOBAL const float *tables, vint marker, vfloat side, ray path,
                           vmask mask, bool is_precise)
{
    graph_node node = gather_node(tables, int_if(mask, marker));
    vfloat band;
    vec3 normal = view_surface(tables, &node, &path, mask, &band, is_precise).normal;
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
    vrow stored = gather_row(tables + 28, record);
    vec3 normal = xyz(stored);
    vmask is_curved = turns & (stored.w == 0.0f);
    if (any_lane(is_curved))
        normal = select_vec3(
            is_curved, curved_normal(tables, marker, crossing.w, *path, is_curved, is_precise),
            normal);
    if (any_lane(turns)) {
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

        place inside =
            moved(path->at, normal, 2.0f * BOUNDARY_INSET * band_across(path, normal), is_precise);
        path->at = select_place(is_periodic, inside, path->at, is_precise);
    }
}

#endif
