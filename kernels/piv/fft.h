/* Fourier transforms in place, along one line of a workspace. Every lane has its own window, so
 * no value ever crosses lanes. Spectra stay in digit-reversed order. */
#ifndef MOTE_KERNELS_PIV_FFT_H
#define MOTE_KERNELS_PIV_FFT_H

#include "kernels/piv/planes.h"

typedef struct {
    vfloat re, im;
} vcomplex;

/* Complex values `stride` slots apart. Each takes two slots, which share a line of cache. */
typedef struct {
    workspace start;
    int stride;
} complex_line;

KERNEL_FN complex_line line_from(complex_line line, int index)
{
    return (complex_line){workspace_from(line.start, index * line.stride), line.stride};
}

KERNEL_FN vcomplex read_complex(complex_line line, int index)
{
    workspace at = line_from(line, index).start;
    return (vcomplex){read_slot(at, 0), read_slot(at, 1)};
}

KERNEL_FN void write_complex(complex_line line, int index, vcomplex value)
{
    workspace at = line_from(line, index).start;
    write_slot(at, 0, value.re);
    write_slot(at, 1, value.im);
}

KERNEL_FN vcomplex plus(vcomplex a, vcomplex b)
{
    return (vcomplex){a.re + b.re, a.im + b.im};
}

KERNEL_FN vcomplex minus(vcomplex a, vcomplex b)
{
    return (vcomplex){a.re - b.re, a.im - b.im};
}

KERNEL_FN vcomplex plus_i_times(vcomplex a, vcomplex b)
{
    return (vcomplex){a.re - b.im, a.im + b.re};
}

KERNEL_FN vcomplex minus_i_times(vcomplex a, vcomplex b)
{
    return (vcomplex){a.re + b.im, a.im - b.re};
}

KERNEL_FN vcomplex scaled(vcomplex a, float factor)
{
    return (vcomplex){a.re * factor, a.im * factor};
}

KERNEL_FN vcomplex conjugate(vcomplex a)
{
    return (vcomplex){a.re, -a.im};
}

KERNEL_FN vcomplex rotated(vcomplex a, GLOBAL const float *root)
{
    return (vcomplex){a.re * root[0] - a.im * root[1], a.re * root[1] + a.im * root[0]};
}

KERNEL_FN void butterfly_3(vcomplex *z)
{
    vcomplex sum = plus(z[1], z[2]);
    vcomplex side = scaled(minus(z[1], z[2]), 0.866025404f);
    vcomplex middle = minus(z[0], scaled(sum, 0.5f));
    z[0] = plus(z[0], sum);
    z[1] = minus_i_times(middle, side);
    z[2] = plus_i_times(middle, side);
}

KERNEL_FN void butterfly_4(vcomplex *z)
{
    vcomplex even_sum = plus(z[0], z[2]);
    vcomplex even_difference = minus(z[0], z[2]);
    vcomplex odd_sum = plus(z[1], z[3]);
    vcomplex odd_difference = minus(z[1], z[3]);
    z[0] = plus(even_sum, odd_sum);
    z[1] = minus_i_times(even_difference, odd_difference);
    z[2] = minus(even_sum, odd_sum);
    z[3] = plus_i_times(even_difference, odd_difference);
}

KERNEL_FN void butterfly_8(vcomplex *z)
{
    vcomplex even[4] = {z[0], z[2], z[4], z[6]};
    vcomplex odd[4] = {z[1], z[3], z[5], z[7]};
    butterfly_4(even);
    butterfly_4(odd);
    vcomplex first = scaled(minus_i_times(odd[1], odd[1]), 0.707106781f);
    vcomplex third = scaled(plus_i_times(odd[3], odd[3]), 0.707106781f);
    z[0] = plus(even[0], odd[0]);
    z[1] = plus(even[1], first);
    z[2] = minus_i_times(even[2], odd[2]);
    z[3] = minus(even[3], third);
    z[4] = minus(even[0], odd[0]);
    z[5] = minus(even[1], first);
    z[6] = plus_i_times(even[2], odd[2]);
    z[7] = plus(even[3], third);
}

KERNEL_FN void butterfly(int radix, vcomplex *z)
{
    if (radix == 3)
        butterfly_3(z);
    else if (radix == 4)
        butterfly_4(z);
    else
        butterfly_8(z);
}

KERNEL_FN void read_legs(int radix, complex_line legs, vcomplex *z)
{
    UNROLLED
    for (int leg = 0; leg < radix; leg++)
        z[leg] = read_complex(legs, leg);
}

KERNEL_FN void write_legs(int radix, complex_line legs, const vcomplex *z)
{
    UNROLLED
    for (int leg = 0; leg < radix; leg++)
        write_complex(legs, leg, z[leg]);
}

KERNEL_FN void plain_butterfly(int radix, complex_line from, complex_line to)
{
    vcomplex z[8];
    read_legs(radix, from, z);
    butterfly(radix, z);
    write_legs(radix, to, z);
}

/* Leg k is turned by k times the angle: on its way out to slots, or on its way in from them. */
KERNEL_FN void turning_butterfly(int radix, complex_line from, complex_line to,
                                 GLOBAL const float *roots, int angle, bool to_slots)
{
    vcomplex z[8];
    UNROLLED
    for (int leg = 0; leg < radix; leg++) {
        z[leg] = read_complex(from, leg);
        if (leg > 0 && !to_slots)
            z[leg] = rotated(z[leg], roots + 2 * leg * angle);
    }
    butterfly(radix, z);
    UNROLLED
    for (int leg = 0; leg < radix; leg++)
        write_complex(to, leg,
                      leg > 0 && to_slots ? rotated(z[leg], roots + 2 * leg * angle) : z[leg]);
}

KERNEL_FN complex_line legs_from(complex_line line, int first, int gap)
{
    return (complex_line){line_from(line, first).start, gap * line.stride};
}

/* One stage of each of the transforms of `length` values that a line's `size` values make. */
KERNEL_FN void run_stage(int radix, complex_line from, complex_line to, int size, int length,
                         GLOBAL const float *roots, bool to_slots)
{
    const int gap = length / radix;
    const int step = ROOTS_OF_UNITY / length;
    for (int first = 0; first < size; first += length) {
        plain_butterfly(radix, legs_from(from, first, gap), legs_from(to, first, gap));
        for (int offset = 1; offset < gap; offset++)
            turning_butterfly(radix, legs_from(from, first + offset, gap),
                              legs_from(to, first + offset, gap), roots, offset * step, to_slots);
    }
}

/* A transform's outer stages are all but the one that works on adjacent slots: at most two. */
RARE_FN void any_outer_stages(int size, int last_radix, complex_line line,
                              GLOBAL const float *roots, bool to_slots)
{
    const int rest = size / FIRST_RADIX(size);
    for (int stage = 0; stage < 2; stage++) {
        int length = (stage == 0) == to_slots ? size : rest;
        if (length > last_radix && FIRST_RADIX(length) == 8)
            run_stage(8, line, line, size, length, roots, to_slots);
        else if (length > last_radix)
            run_stage(4, line, line, size, length, roots, to_slots);
    }
}

RARE_FN void any_inner_stage(int size, int radix, complex_line line)
{
    if (radix == 8)
        run_stage(8, line, line, size, 8, 0, true);
    else if (radix == 4)
        run_stage(4, line, line, size, 4, 0, true);
    else
        run_stage(3, line, line, size, 3, 0, true);
}

/* A fixed transform has two stages and a size known to the compiler, which makes code for it. */
typedef struct {
    int size, last_radix;
    bool is_fixed;
    GLOBAL const float *roots;
    GLOBAL const int32_t *slots; /* of each frequency, from zero to the size */
} transform;

KERNEL_FN void fixed_outer_stage(const transform *axis, complex_line from, complex_line to,
                                 bool to_slots)
{
    run_stage(FIRST_RADIX(axis->size), from, to, axis->size, axis->size, axis->roots, to_slots);
}

KERNEL_FN void outer_stages(const transform *axis, complex_line line, bool to_slots)
{
    if (axis->is_fixed)
        fixed_outer_stage(axis, line, line, to_slots);
    else
        any_outer_stages(axis->size, axis->last_radix, line, axis->roots, to_slots);
}

KERNEL_FN void inner_stage(const transform *axis, complex_line line)
{
    if (axis->is_fixed)
        run_stage(axis->last_radix, line, line, axis->size, axis->last_radix, 0, true);
    else
        any_inner_stage(axis->size, axis->last_radix, line);
}

/* Takes values in their natural order, and leaves each frequency in its slot. */
KERNEL_FN void transform_to_slots(const transform *axis, complex_line line)
{
    outer_stages(axis, line, true);
    inner_stage(axis, line);
}

/* The same transform, from slots to the natural order. */
KERNEL_FN void transform_from_slots(const transform *axis, complex_line line)
{
    inner_stage(axis, line);
    outer_stages(axis, line, false);
}

#endif
