/* The language kernels are written in. A `vfloat` is one float per lane: LANES of them in a CPU
 * register, or a single one in an OpenCL work-item. Only this folder knows which.
 *
 * Rules that keep the bits equal everywhere:
 *  - Operators + - * / and comparisons work on lanes, and mix with scalars of the same type.
 *  - Combine masks with & and |, invert them with mask_not, and never use one as a number.
 *  - Use no built-in maths: elementary.h has log, exp and sincos.
 *  - A lane's result must not depend on its neighbours, on LANES or on the work-group's size.
 *  - Clamp before converting to an integer. Depend on no NaN and no denormal.
 *
 * A kernel is
 *     KERNEL void scale(KERNEL_PARAMS(scale_params), GLOBAL float *values) { ... }
 * and runs once per work-group. It sees `params`, GROUP_INDEX, GROUP_COUNT and `local_memory`.
 * FOR_ITEMS(i, count) shares items among the group: lane j takes item i + j, so arrays need room
 * for `count` rounded up to MAX_LANES. FOR_EACH_ITEM does the same for scalar code. Separate
 * phases that exchange data with group_barrier(). */
#ifndef MOTE_KERNELS_LANES_H
#define MOTE_KERNELS_LANES_H

#include "kernels/lanes/native.h"
#include "kernels/lanes/opencl.h"

KERNEL_FN vint lane_items(int first)
{
    return lane_numbers() + first;
}

KERNEL_FN vmask no_lanes(void)
{
    return splat_int(0) != 0;
}

KERNEL_FN vmask all_lanes(void)
{
    return splat_int(0) == 0;
}

KERNEL_FN vmask mask_not(vmask mask)
{
    return mask == 0;
}

/* The value where the mask is set, and zero elsewhere. */
KERNEL_FN vfloat float_if(vmask mask, vfloat value)
{
    return select_float(mask, value, splat(0.0f));
}

KERNEL_FN vint int_if(vmask mask, vint value)
{
    return select_int(mask, value, splat_int(0));
}

KERNEL_FN vfloat abs_float(vfloat value)
{
    return float_from_bits(bits_of(value) & 0x7fffffff);
}

/* The magnitude of the first with the sign of the second. */
KERNEL_FN vfloat with_sign_of(vfloat magnitude, vfloat sign)
{
    return float_from_bits((bits_of(magnitude) & 0x7fffffff) | (bits_of(sign) & ~0x7fffffff));
}

KERNEL_FN vfloat clamp_float(vfloat value, vfloat lowest, vfloat highest)
{
    return min_float(max_float(value, lowest), highest);
}

KERNEL_FN vint min_int(vint a, vint b)
{
    return select_int(a < b, a, b);
}

KERNEL_FN vint max_int(vint a, vint b)
{
    return select_int(a > b, a, b);
}

#endif
