/* The walk down the decision graph. Every surface tested on the way limits how far its answer
 * holds, so a flight may stop at a surface that changes nothing, but never passes one that does. */
#ifndef MOTE_KERNELS_TRANSPORT_GEOMETRY_H
#define MOTE_KERNELS_TRANSPORT_GEOMETRY_H

#include "kernels/transport/lattices.h"

/* A boundary acts this many bands early. Particles then never come near enough to doubt their side
 * of it, or of a lattice's edge in the same place. */
#define BOUNDARY_INSET 2.0f

/* The nearest marker ahead. */
typedef struct {
    vint node;
    vfloat distance;
    vfloat band_distance; /* to where its band begins */
} marker_ahead;

typedef struct {
    ray path; /* in the coordinates of the universe reached */
    vint edge, zone;
    vint tile; /* where the next edge is, if not 0 */
    vfloat distance;
    marker_ahead marker;
} geometry_walk;

KERNEL_FN vec3 bands_at(const geometry_params *geometry, vec3 point, float fraction)
{
    vfloat sizes[3];
    for (int axis = 0; axis < 3; axis++)
        sizes[axis] = max_float(abs_float(component(point, axis)), splat(geometry->extents[axis]));
    if (geometry->mixed_axes) {
        vfloat shared = splat(0.0f);
        for (int axis = 0; axis < 3; axis++)
            shared = geometry->mixed_axes >> axis & 1 ? max_float(shared, sizes[axis]) : shared;
        for (int axis = 0; axis < 3; axis++)
            sizes[axis] = geometry->mixed_axes >> axis & 1 ? shared : sizes[axis];
    }
    return scaled((vec3){sizes[0], sizes[1], sizes[2]}, splat(fraction));
}

KERNEL_FN ray make_ray(const geometry_params *geometry, place at, vec3 direction, bool is_precise)
{
    float fraction = is_precise ? BAND_FRACTION * PRECISE_BAND_FRACTION : BAND_FRACTION;
    return (ray){at, direction, pace_of(direction), bands_at(geometry, rounded(at), fraction)};
}

KERNEL_FN marker_ahead no_marker(void)
{
    return (marker_ahead){splat_int(0), splat(FAR), splat(FAR)};
}

KERNEL_FN geometry_walk start_walk(const geometry_params *geometry, ray path, vmask mask)
{
    vint edge = select_int(mask, splat_int(geometry->root), splat_int(EDGE_GAP));
    return (geometry_walk){path, edge, splat_int(0), splat_int(0), splat(FAR), no_marker()};
}

KERNEL_FN vint zone_reached(const geometry_walk *walk)
{
    vmask is_found = walk->edge != EDGE_GAP;
    return int_if(is_found, walk->zone + int_if(is_found, ~walk->edge));
}

KERNEL_FN void keep_nearer(marker_ahead *nearest, marker_ahead other, vmask mask)
{
    vmask is_nearer = mask & (other.distance < nearest->distance);
    nearest->node = select_int(is_nearer, other.node, nearest->node);
    nearest->distance = select_float(is_nearer, other.distance, nearest->distance);
    nearest->band_distance = select_float(is_nearer, other.band_distance, nearest->band_distance);
}

/* `crossing` is the first row of the marker's crossing_record. */
KERNEL_FN void approach_marker(GLOBAL const float *tables, const graph_node *node, vrow crossing,
                               const ray *path, const surface_view *view, vfloat band, vmask mask,
                               marker_ahead *nearest, bool is_precise)
{
    vmask is_above = crossing.w < 0.0f;
    vmask is_boundary = bits_of(crossing.x) != CROSS_THROUGH;
    vfloat inset_bands = float_if(is_boundary, splat(BOUNDARY_INSET));
    vfloat one_band = function_inset(view, band);
    vfloat distance = exit_quadratic(view, is_above, inset_bands * one_band);
    distance =
        with_torus_exits(tables, node, path, is_above, inset_bands, mask, distance, is_precise);
    vfloat band_distance = exit_quadratic(view, is_above, (inset_bands + 1.0f) * one_band);
    band_distance = with_torus_exits(tables, node, path, is_above, inset_bands + 1.0f, mask,
                                     band_distance, is_precise);
    /* Falling short by rounding would count the crossing twice. */
    distance += float_if(mask_not(is_boundary), distance * BAND_FRACTION);

    keep_nearer(nearest, (marker_ahead){node->offset, distance, min_float(band_distance, distance)},
                mask);
}

KERNEL_FN vint pass_surface(GLOBAL const float *tables, const graph_node *node, vmask mask,
                            geometry_walk *walk, walk_mode mode)
{
    vfloat band;
    surface_view view = view_surface(tables, node, &walk->path, mask, &band, mode.is_precise);
    vmask is_marker = mask & ((node->header & NODE_IS_MARKER) != 0);
    vmask is_above = mode.measures ? is_heading_above(&view, band) : view.value > 0.0f;
    if (mode.measures) {
        vmask tests = mask & mask_not(is_marker);
        vfloat distance = exit_quadratic(&view, is_above, splat(0.0f));
        distance = with_torus_exits(tables, node, &walk->path, is_above, splat(0.0f), tests,
                                    distance, mode.is_precise);
        /* A grazing chord may be too short to move the particle at all. */
        distance = max_float(distance, band);
        walk->distance = select_float(tests, min_float(walk->distance, distance), walk->distance);
        if (any_lane(is_marker)) {
            vrow crossing = gather_row(tables, int_if(is_marker, bits_of(node->head.z)));
            approach_marker(tables, node, crossing, &walk->path, &view, band, is_marker,
                            &walk->marker, mode.is_precise);
        }
    }
    return bits_of(select_float(is_above & mask_not(is_marker), node->head.z, node->head.y));
}

KERNEL_FN void enter_frame(GLOBAL const float *tables, const graph_node *node, vmask mask,
                           ray *path, walk_mode mode)
{
    bool is_precise = mode.is_precise;
    vrow low = gather_low_row(tables + 8, node->offset, is_precise);
    place inner = place_subtract(path->at, make_place(xyz(node->shape), xyz(low)), is_precise);
    path->at = select_place(mask, inner, path->at, is_precise);
    vmask rotates = mask & ((node->header & NODE_IS_TURNED) != 0);
    if (!any_lane(rotates))
        return;
    transform(tables + 12, int_if(rotates, node->offset), rotates, &path->at, &path->direction,
              is_precise);
    if (mode.measures)
        path->pace = pace_of(path->direction);
}

/* Takes each lane one node further, skipping the kinds of node that no lane is at. */
KERNEL_FN void descend(GLOBAL const float *tables, const graph_node *node, geometry_walk *walk,
                       walk_mode mode)
{
    vmask is_walking = walk->edge >= 0;
    vint kind = node->header & NODE_KIND_BITS;
    vint edge = walk->edge;
    walk->zone += node->header >> NODE_ZONE_SHIFT;

    vmask at_surface = is_walking & (kind < NODE_LATTICE);
    if (any_lane(at_surface))
        edge = select_int(at_surface, pass_surface(tables, node, at_surface, walk, mode), edge);
    vmask at_lattice = (kind == NODE_LATTICE) | (kind == NODE_HEXAGONS);
    if (any_lane(at_lattice))
        walk->tile = enter_lattice(tables, node, at_lattice, &walk->path, &walk->distance, mode);
    vmask at_frame = kind == NODE_FRAME;
    if (any_lane(at_frame)) {
        enter_frame(tables, node, at_frame, &walk->path, mode);
        edge = select_int(at_frame, bits_of(node->head.y), edge);
    }
    walk->edge = edge;
}

KERNEL_FN void read_tiles(GLOBAL const float *tables, geometry_walk *walk)
{
    if (!any_lane(walk->tile != 0))
        return;
    walk->edge = select_int(walk->tile != 0, gather_word(tables, walk->tile), walk->edge);
    walk->tile = splat_int(0);
}

/* Walks several packs from the root, level by level, so that their memory latencies overlap. Lanes
 * that have arrived read the zeros at offset 0. */
KERNEL_FN void finish_walks(GLOBAL const float *tables, int root, geometry_walk *walks, int count,
                            walk_mode mode)
{
    if (root < 0)
        return;
    for (int pack = 0; pack < count; pack++) {
        graph_node node = splat_node(tables, root);
        node.header = int_if(walks[pack].edge >= 0, node.header);
        descend(tables, &node, &walks[pack], mode);
    }
    for (bool is_walking = true; is_walking;) {
        graph_node nodes[PACKS];
        bool goes_on[PACKS];
        is_walking = false;
        for (int pack = 0; pack < count; pack++)
            read_tiles(tables, &walks[pack]);
        for (int pack = 0; pack < count; pack++) {
            is_walking |= goes_on[pack] = any_lane(walks[pack].edge >= 0);
            if (goes_on[pack])
                nodes[pack] = gather_node(tables, max_int(walks[pack].edge, splat_int(0)));
        }
        for (int pack = 0; pack < count; pack++)
            if (goes_on[pack])
                descend(tables, &nodes[pack], &walks[pack], mode);
    }
}

#endif
