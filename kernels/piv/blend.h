/* Windows that adapt to the flow and the seeding. The last pass's field is the one before it plus
 * detail and noise. Where the difference is no more than its uncertainty explains, the larger
 * windows were better, and it is taken away again. */
#ifndef MOTE_KERNELS_PIV_BLEND_H
#define MOTE_KERNELS_PIV_BLEND_H

#include "kernels/piv/planes.h"

/* Noise alone gives the smoothed difference a squared length under this share of the variance. */
#define SHARE_OF_NOISE 0.5f
/* A vector keeps half its difference where the detail is this share of its own variance. */
#define HALFWAY_DETAIL 0.15f

enum { BLEND_RADIUS = 6 /* nodes */ };

KERNEL_FN vmask is_measured(GLOBAL const float *node, plane_layout layout)
{
    return load_node(node, layout, NODE_FIELD + FIELD_ORIGIN) == ORIGIN_MEASURED;
}

KERNEL_FN vfloat squared_length(vshift shift)
{
    return shift.u * shift.u + shift.v * shift.v;
}

KERNEL_FN vshift beyond_coarse(GLOBAL const float *node, plane_layout layout)
{
    vshift fine = load_shift(node, layout, NODE_FIELD);
    vshift coarse = load_shift(node, layout, NODE_COARSE);
    return (vshift){fine.u - coarse.u, fine.v - coarse.v};
}

KERNEL_FN float triangle(int radius, int distance)
{
    return (float)(radius + 1 - (distance < 0 ? -distance : distance));
}

/* Smoothing takes more from noise than from detail, since iteration amplifies the shortest waves.
 */
KERNEL void compare_scales(KERNEL_PARAMS(blend_params), GLOBAL float *nodes)
{
    const plane_layout layout = params.nodes;
    FOR_ITEMS (column, layout.span) {
        GLOBAL float *node = nodes + index_at(layout, 0, column, GROUP_INDEX);
        vshift smoothed = {splat(0.0f), splat(0.0f)};
        UNROLLED
        for (int place = 0; place < 9; place++) {
            const int x = place % 3 - 1;
            const int y = place / 3 - 1;
            GLOBAL const float *other = node + y * layout.pitch + x;
            vfloat weight =
                float_if(is_measured(other, layout), splat(triangle(1, x) * triangle(1, y) / 16));
            vshift difference = beyond_coarse(other, layout);
            smoothed.u += weight * difference.u;
            smoothed.v += weight * difference.v;
        }
        const vmask counts = is_measured(node, layout);
        const vfloat variance = squared_length(load_shift(node, layout, NODE_UNCERTAINTY));
        store_node(node, layout, NODE_EVIDENCE + EVIDENCE_COUNT, float_if(counts, splat(1.0f)));
        store_node(node, layout, NODE_EVIDENCE + EVIDENCE_VARIANCE, float_if(counts, variance));
        store_node(node, layout, NODE_EVIDENCE + EVIDENCE_DIFFERENCE,
                   float_if(counts, sqrt_float(squared_length(smoothed))));
    }
}

KERNEL_FN vfloat sum_evidence(GLOBAL const float *node, plane_layout layout, int evidence)
{
    vfloat sum = splat(0.0f);
    for (int y = -BLEND_RADIUS; y <= BLEND_RADIUS; y++) {
        vfloat row = splat(0.0f);
        UNROLLED
        for (int x = -BLEND_RADIUS; x <= BLEND_RADIUS; x++)
            row += triangle(BLEND_RADIUS, x) *
                   load_node(node + y * layout.pitch + x, layout, NODE_EVIDENCE + evidence);
        sum += triangle(BLEND_RADIUS, y) * row;
    }
    return sum;
}

KERNEL void blend_scales(KERNEL_PARAMS(blend_params), GLOBAL float *nodes)
{
    const plane_layout layout = params.nodes;
    FOR_ITEMS (column, layout.span) {
        GLOBAL float *node = nodes + index_at(layout, 0, column, GROUP_INDEX);
        const vfloat count = max_float(sum_evidence(node, layout, EVIDENCE_COUNT), splat(1.0f));
        const vfloat usual = sum_evidence(node, layout, EVIDENCE_VARIANCE) / count;
        /* A mean of squares would let a few false vectors pass for detail. */
        const vfloat length = sum_evidence(node, layout, EVIDENCE_DIFFERENCE) / count;
        const vfloat detail = max_float(length * length - SHARE_OF_NOISE * usual, splat(0.0f));
        const vshift uncertainty = load_shift(node, layout, NODE_UNCERTAINTY);
        const vfloat own =
            select_float(is_measured(node, layout), squared_length(uncertainty), usual);
        const vfloat kept = detail / max_float(detail + HALFWAY_DETAIL * own, splat(1e-12f));

        const vshift coarse = load_shift(node, layout, NODE_COARSE);
        const vshift difference = beyond_coarse(node, layout);
        store_shift(node, layout, NODE_FIELD,
                    (vshift){coarse.u + kept * difference.u, coarse.v + kept * difference.v});
        const vfloat shrinking =
            sqrt_float(params.coarse_variance + kept * kept * (1.0f - params.coarse_variance));
        store_shift(node, layout, NODE_UNCERTAINTY,
                    (vshift){uncertainty.u * shrinking, uncertainty.v * shrinking});
    }
}

#endif
