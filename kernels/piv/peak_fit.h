#ifndef MOTE_KERNELS_PIV_PEAK_FIT_H
#define MOTE_KERNELS_PIV_PEAK_FIT_H

#include "kernels/lanes/elementary.h"

/* Correlations below this, in grey levels squared, are rounding errors. */
#define FAINTEST_PEAK 1e-10f

/* Where the Gaussian through three values peaks, measured from the middle one; at most 1 away. */
KERNEL_FN vfloat gaussian_offset(vfloat before, vfloat peak, vfloat after)
{
    const vfloat lowest = splat(0.01f);
    const vfloat highest = splat(100.0f);
    vfloat height = max_float(peak, splat(FAINTEST_PEAK));
    vfloat left = log_float(clamp_float(before / height, lowest, highest));
    vfloat right = log_float(clamp_float(after / height, lowest, highest));
    vfloat offset = (right - left) / max_float(-2.0f * (left + right), splat(1e-6f));
    return clamp_float(offset, splat(-1.0f), splat(1.0f));
}

#endif
