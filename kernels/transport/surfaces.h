/* Which side of a surface a particle is on, and how far it may fly before it leaves that side. */
#ifndef MOTE_KERNELS_TRANSPORT_SURFACES_H
#define MOTE_KERNELS_TRANSPORT_SURFACES_H

#include "kernels/transport/space.h"
#include "kernels/transport/tables.h"

typedef struct {
    place at;
    vec3 direction;
    vec3 pace;  /* 1 / direction */
    vec3 bands; /* nearer to a surface than this, a particle is on the side it is heading for */
} ray;

/* Only the axes that a surface faces count, so that a long model's length blurs no pin. */
KERNEL_FN vfloat band_across(const ray *path, vec3 normal)
{
    vec3 bands = path->bands;
    vfloat least = min_float(min_float(bands.x, bands.y), bands.z);
    return largest_of((vec3){select_float(normal.x != 0.0f, bands.x, least),
                             float_if(normal.y != 0.0f, bands.y),
                             float_if(normal.z != 0.0f, bands.z)});
}

/* A node with its first two rows. */
typedef struct {
    vint offset, header;
    vrow head, shape;
} graph_node;

/* The surface function along a ray: f(t) = value + 2 slope t + curvature t^2. */
typedef struct {
    vfloat value, slope, curvature;
    vfloat discriminant; /* slope^2 - curvature * value */
    vec3 normal;         /* half the gradient */
    bool is_flat;        /* in every lane, which spares a square root and changes no bit */
} surface_view;

KERNEL_FN graph_node gather_node(GLOBAL const float *tables, vint offset)
{
    vrow shape;
    vrow head = gather_two_rows(tables, offset, &shape);
    return (graph_node){offset, bits_of(head.x), head, shape};
}

KERNEL_FN graph_node splat_node(GLOBAL const float *tables, int offset)
{
    vrow head = splat_row(tables + offset);
    return (graph_node){splat_int(offset), bits_of(head.x), head, splat_row(tables + offset + 4)};
}

KERNEL_FN vmask is_kind(const graph_node *node, int kind)
{
    return (node->header & NODE_KIND_BITS) == kind;
}

KERNEL_FN vmask has_axis(const graph_node *node, int axis)
{
    return (node->header & (3 << NODE_AXIS_SHIFT)) == axis << NODE_AXIS_SHIFT;
}

KERNEL_FN surface_view select_view(vmask mask, surface_view a, surface_view b)
{
    return (surface_view){select_float(mask, a.value, b.value),
                          select_float(mask, a.slope, b.slope),
                          select_float(mask, a.curvature, b.curvature),
                          select_float(mask, a.discriminant, b.discriminant),
                          select_vec3(mask, a.normal, b.normal),
                          false};
}

KERNEL_FN surface_view make_view(vfloat value, vec3 normal, vfloat curvature, vec3 direction)
{
    vfloat slope = dot3(normal, direction);
    return (surface_view){value,  slope, curvature, slope * slope - curvature * value,
                          normal, false};
}

KERNEL_FN surface_view view_plane(const graph_node *node, vrow head_low, vrow shape_low,
                                  const ray *path, bool is_precise)
{
    vec3 normal = xyz(node->shape);
    wide height = wide_dot(make_place(normal, xyz(shape_low)), path->at, is_precise);
    vfloat value = wide_subtract(height, (wide){node->head.w, head_low.w}, is_precise).high;
    vfloat slope = dot3(normal, path->direction);
    return (surface_view){value + value, slope, splat(0.0f), slope * slope, normal, true};
}

KERNEL_FN surface_view view_round(const graph_node *node, vrow head_low, vrow shape_low,
                                  const ray *path, bool is_precise)
{
    wide one = widen(splat(1.0f));
    wide axial = {node->shape.w, shape_low.w};
    place weights = {select_wide(has_axis(node, 0), axial, one, is_precise),
                     select_wide(has_axis(node, 1), axial, one, is_precise),
                     select_wide(has_axis(node, 2), axial, one, is_precise)};
    place from = place_subtract(path->at, make_place(xyz(node->shape), xyz(shape_low)), is_precise);
    place normal = {wide_multiply(weights.x, from.x, is_precise),
                    wide_multiply(weights.y, from.y, is_precise),
                    wide_multiply(weights.z, from.z, is_precise)};
    wide squares = wide_dot(normal, from, is_precise);
    vfloat value = wide_subtract(squares, (wide){node->head.w, head_low.w}, is_precise).high;

    vec3 w = rounded(weights);
    vec3 q = rounded(from);
    vec3 u = path->direction;
    vfloat curvature = w.x * u.x * u.x + w.y * u.y * u.y + w.z * u.z * u.z;
    surface_view view = make_view(value, rounded(normal), curvature, u);
    /* Lagrange's identity: the usual form cancels badly for a small body far away. */
    vec3 moment = {q.y * u.z - q.z * u.y, q.z * u.x - q.x * u.z, q.x * u.y - q.y * u.x};
    vec3 weighted = {w.y * w.z * moment.x, w.z * w.x * moment.y, w.x * w.y * moment.z};
    view.discriminant = curvature * node->head.w - dot3(weighted, moment);
    return view;
}

/* Its record is a symmetric 4 x 4 matrix by rows, then the low parts. The terms of a quadric away
 * from the origin cancel, so it always takes two floats. */
RARE_FN surface_view view_quadric(GLOBAL const float *tables, vint record, place at, vec3 direction)
{
    wide products[4];
    vfloat turned[4];
    for (int i = 0; i < 4; i++) {
        vrow row = gather_row(tables, record + 4 * i);
        vrow low = gather_row(tables, record + (16 + 4 * i));
        wide product = wide_dot(make_place(xyz(row), xyz(low)), at, true);
        products[i] = wide_add(product, (wide){row.w, low.w}, true);
        turned[i] = dot3(xyz(row), direction);
    }
    place normal = {products[0], products[1], products[2]};
    vfloat value = wide_add(wide_dot(normal, at, true), products[3], true).high;
    vfloat curvature = dot3((vec3){turned[0], turned[1], turned[2]}, direction);
    return make_view(value, rounded(normal), curvature, direction);
}

typedef struct {
    vec3 from_centre, axis;
    vfloat radius, axial_weight, radial_weight; /* A, 1 / B^2 and 1 / C^2 */
    vfloat band;                                /* a torus is evaluated in one float */
} torus;

KERNEL_FN torus gather_torus(GLOBAL const float *tables, const graph_node *node, const ray *path,
                             vmask mask, bool is_precise)
{
    vrow record = gather_row(tables, int_if(mask, bits_of(node->head.w)));
    vrow low = gather_low_row(tables + 12, node->offset, is_precise);
    place from = place_subtract(path->at, make_place(xyz(node->shape), xyz(low)), is_precise);
    vec3 axis = {float_if(has_axis(node, 0), splat(1.0f)), float_if(has_axis(node, 1), splat(1.0f)),
                 float_if(has_axis(node, 2), splat(1.0f))};
    return (torus){rounded(from), axis,
                   record.x,      record.y,
                   record.z,      max_float(largest_of(path->bands), record.w * BAND_FRACTION)};
}

/* A quadratic that touches the torus's function here and never passes it on the way to zero. The
 * distance rho from the axis is convex along a ray, and at most (rho^2 + rho0^2) / (2 rho0). */
KERNEL_FN surface_view view_torus(const torus *ring, vec3 point, vec3 direction, vmask is_above)
{
    vfloat height = dot3(point, ring->axis);
    vec3 radial = along(point, ring->axis, -height);
    vfloat rho = sqrt_float(dot3(radial, radial));
    vfloat from_ring = rho - ring->radius;
    vfloat outward = from_ring / nonzero(max_float(rho, ring->radius * 0x1p-10f));
    vfloat value =
        from_ring * from_ring * ring->radial_weight + height * height * ring->axial_weight - 1.0f;
    vec3 normal = along(scaled(radial, outward * ring->radial_weight), ring->axis,
                        height * ring->axial_weight);
    vfloat climb = dot3(direction, ring->axis);
    vfloat bend = select_float(is_above, outward, splat(1.0f)) * ring->radial_weight;
    vfloat curvature = (1.0f - climb * climb) * bend + climb * climb * ring->axial_weight;
    return make_view(value, normal, curvature, direction);
}

/* Lanes outside the mask get a view of no meaning. A torus may raise `band`. */
KERNEL_FN surface_view view_any_kind(GLOBAL const float *tables, const graph_node *node,
                                     const ray *path, vmask mask, vfloat *band, bool is_precise)
{
    vrow head_low = gather_low_row(tables + 8, node->offset, is_precise);
    vrow shape_low = gather_low_row(tables + 12, node->offset, is_precise);
    vmask is_plane = mask & is_kind(node, NODE_PLANE);

    if (!any_lane(mask & mask_not(is_plane)))
        return view_plane(node, head_low, shape_low, path, is_precise);

    surface_view view = view_round(node, head_low, shape_low, path, is_precise);
    if (!any_lane(mask & mask_not(is_kind(node, NODE_ROUND))))
        return view;
    view = select_view(is_plane, view_plane(node, head_low, shape_low, path, is_precise), view);

    vmask is_quadric = mask & is_kind(node, NODE_QUADRIC);
    if (any_lane(is_quadric)) {
        vint record = int_if(is_quadric, bits_of(node->head.w));
        place at = is_precise ? path->at : widen_place(rounded(path->at));
        view = select_view(is_quadric, view_quadric(tables, record, at, path->direction), view);
    }
    vmask is_torus = mask & is_kind(node, NODE_TORUS);
    if (any_lane(is_torus)) {
        torus ring = gather_torus(tables, node, path, is_torus, is_precise);
        surface_view touching = view_torus(&ring, ring.from_centre, path->direction, no_lanes());
        view = select_view(is_torus, touching, view);
        *band = select_float(is_torus, ring.band, *band);
    }
    return view;
}

KERNEL_FN surface_view view_surface(GLOBAL const float *tables, const graph_node *node,
                                    const ray *path, vmask mask, vfloat *band, bool is_precise)
{
    *band = splat(0.0f);
    surface_view view = view_any_kind(tables, node, path, mask, band, is_precise);
    *band = max_float(*band, band_across(path, view.normal));
    return view;
}

KERNEL_FN vmask is_within_band(const surface_view *view, vfloat band)
{
    return view->value * view->value < 4.0f * band * band * dot3(view->normal, view->normal);
}

KERNEL_FN vmask is_heading_above(const surface_view *view, vfloat band)
{
    return select_float(is_within_band(view, band), view->slope, view->value) > 0.0f;
}

/* The distance at which a ray leaves its side of a quadratic, or FAR. `inset` brings the surface
 * nearer, in units of the surface function. */
KERNEL_FN vfloat exit_quadratic(const surface_view *view, vmask is_above, vfloat inset)
{
    vfloat side = select_float(is_above, splat(-1.0f), splat(1.0f));
    vfloat value = min_float(side * view->value + inset, splat(0.0f));
    vfloat slope = side * view->slope;
    /* A slope below this has a square too small for a float. */
    vfloat least = splat(1e-18f);
    if (view->is_flat) {
        vfloat to_plane = min_float(-value / max_float(slope + slope, least), splat(FAR));
        return select_float(slope > 0.0f, to_plane, splat(FAR));
    }
    vfloat curvature = side * view->curvature;
    vmask bends_out = curvature > 0.0f;
    vmask heads_out = slope > 0.0f;
    vfloat discriminant =
        select_float(bends_out, slope * slope - curvature * value, view->discriminant);
    vfloat root = sqrt_float(max_float(discriminant, splat(0.0f)));
    vmask exits = bends_out | (heads_out & (discriminant >= 0.0f));
    vfloat distance = select_float(heads_out, -value, root - slope) /
                      max_float(select_float(heads_out, slope + root, curvature), least);
    return select_float(exits, min_float(distance, splat(FAR)), splat(FAR));
}

/* What a depth along the normal amounts to in the surface function, where the ray will meet it. */
KERNEL_FN vfloat function_inset(const surface_view *view, vfloat depth)
{
    return 2.0f * depth *
           sqrt_float(max_float(dot3(view->normal, view->normal), view->discriminant));
}

/* Steps by bounding quadratics, which converges like Newton's method and skips no root. */
RARE_FN vfloat exit_torus(const torus *ring, vec3 direction, vmask is_above, vfloat inset_bands,
                          vmask mask)
{
    vfloat distance = splat(0.0f);
    for (int iteration = 0; iteration < 256 && any_lane(mask); iteration++) {
        vec3 point = along(ring->from_centre, direction, float_if(mask, distance));
        surface_view view = view_torus(ring, point, direction, is_above);
        vfloat inset = 2.0f * inset_bands * ring->band * sqrt_float(dot3(view.normal, view.normal));
        vfloat step = exit_quadratic(&view, is_above, inset);
        distance = min_float(distance + float_if(mask, step), splat(FAR));
        mask &= (step > ring->band + distance * BAND_FRACTION) & (distance < FAR);
    }
    return distance;
}

/* Replaces the distances of the lanes that are at a torus. */
KERNEL_FN vfloat with_torus_exits(GLOBAL const float *tables, const graph_node *node,
                                  const ray *path, vmask is_above, vfloat inset_bands, vmask mask,
                                  vfloat distance, bool is_precise)
{
    vmask is_torus = mask & is_kind(node, NODE_TORUS);
    if (!any_lane(is_torus))
        return distance;
    torus ring = gather_torus(tables, node, path, is_torus, is_precise);
    return select_float(
        is_torus, exit_torus(&ring, path->direction, is_above, inset_bands, is_torus), distance);
}

#endif
