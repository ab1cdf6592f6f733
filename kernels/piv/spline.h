/* B-spline weights. They are applied to pixels as they are, so they blur a little; but that blur is
 * the same at every position, and sum_terms undoes as much of it as is useful. */
#ifndef MOTE_KERNELS_PIV_SPLINE_H
#define MOTE_KERNELS_PIV_SPLINE_H

#include "kernels/piv/planes.h"

enum { MOST_TAPS = 6 };

KERNEL_FN void set_mirrored_pair(vfloat *weights, int taps, int tap, vfloat even, vfloat odd)
{
    weights[tap] = even - odd;
    weights[taps - 1 - tap] = even + odd;
}

/* Weights of 2, 4 or 6 samples for a point `fraction` of the way between the middle two. */
KERNEL_FN void spline_weights(int taps, vfloat fraction, vfloat *weights)
{
    vfloat s = fraction - 0.5f;
    vfloat q = s * s;
    if (taps == 2) {
        set_mirrored_pair(weights, 2, 0, splat(0.5f), s);
    } else if (taps == 4) {
        set_mirrored_pair(weights, 4, 0, 1.0f / 48 + q * 0.25f, s * (0.125f + q * (1.0f / 6)));
        set_mirrored_pair(weights, 4, 1, 23.0f / 48 - q * 0.25f, s * (0.625f - q * 0.5f));
    } else {
        const float unit = 1.0f / 3840;
        set_mirrored_pair(weights, 6, 0, unit + q * (40 * unit + q * (80 * unit)),
                          s * (10 * unit + q * (80 * unit + q * (32 * unit))));
        set_mirrored_pair(weights, 6, 1, 237 * unit + q * (840 * unit - q * (240 * unit)),
                          s * (750 * unit + q * (240 * unit - q * (160 * unit))));
        set_mirrored_pair(weights, 6, 2, 1682 * unit - q * (880 * unit - q * (160 * unit)),
                          s * (1540 * unit - q * (1120 * unit - q * (320 * unit))));
    }
}

/* Each lane's own patch of an image, from its corner onwards (direction 1) or backwards (-1). */
KERNEL_FN vfloat gather_patch(GLOBAL const float *image, int pitch, vint corner, int direction,
                              int taps, const vfloat *across, const vfloat *down)
{
    vfloat total = splat(0.0f);
    for (int row = 0; row < taps; row++) {
        vfloat line = splat(0.0f);
        UNROLLED
        for (int tap = 0; tap < taps; tap++)
            line += across[tap] * gather_float(image, corner + direction * (row * pitch + tap));
        total += down[row] * line;
    }
    return total;
}

#endif
