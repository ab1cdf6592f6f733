/* Fourier transforms in place, along one line of a workspace. Every lane has its own window, so
 * no value ever crosses lanes. Spectra stay in digit-reversed order. */
#ifndef MOTE_KERNELS_PIV_FFT_H
#define MOTE_KERNELS_PIV_FFT_H

#include "kernels/piv/planes.h"

typedef struct {
    vfloat re, im;
} vcomplex;

/* Complex values `stride` slots apart, each with its imaginary part `imaginary` slots on. */
typedef struct {
    workspace start;
    int stride, imaginary;
} complex_line;

KERNEL_FN vcomplex read_complex(complex_line line, int index)
{
    workspace at = workspace_from(line.start, index * line.stride);
    return (vcomplex){read_slot(at, 0), read_slot(at, line.imaginary)};
}

KERNEL_FN void write_complex(complex_line line, int index, vcomplex value)
{
    workspace at = workspace_from(line.start, index * line.stride);
    write_slot(at, 0, value.re);
    write_slot(at, line.imaginary, value.im);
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

KERNEL_FN void twiddle(int radix, vcomplex *z, GLOBAL const float *roots, int angle)
{
    UNROLLED
    for (int leg = 1; leg < radix; leg++)
        z[leg] = rotated(z[leg], roots + 2 * leg * angle);
}

/* Butterflies whose legs are `gap` apart. */
KERNEL_FN void transform_stage(int radix, complex_line line, int size, int gap,
                               GLOBAL const float *roots, bool scrambles)
{
    const int step = gap == 1 ? 0 : ROOTS_OF_UNITY / (radix * gap);
    for (int block = 0; block < size; block += radix * gap) {
        for (int offset = 0; offset < gap; offset++) {
            complex_line legs = {workspace_from(line.start, (block + offset) * line.stride),
                                 gap * line.stride, line.imaginary};
            vcomplex z[8];
            UNROLLED
            for (int leg = 0; leg < radix; leg++)
                z[leg] = read_complex(legs, leg);
            if (offset > 0 && !scrambles)
                twiddle(radix, z, roots, offset * step);
            butterfly(radix, z);
            if (offset > 0 && scrambles)
                twiddle(radix, z, roots, offset * step);
            UNROLLED
            for (int leg = 0; leg < radix; leg++)
                write_complex(legs, leg, z[leg]);
        }
    }
}

KERNEL_FN void any_stage(int radix, complex_line line, int size, int gap, GLOBAL const float *roots,
                         bool scrambles)
{
    if (radix == 8)
        transform_stage(8, line, size, gap, roots, scrambles);
    else if (radix == 4)
        transform_stage(4, line, size, gap, roots, scrambles);
    else if (radix == 3)
        transform_stage(3, line, size, gap, roots, scrambles);
}

KERNEL_FN int radix_of(const transform_axis *axis, int stage)
{
    return stage == 0 ? axis->radices[0] : stage == 1 ? axis->radices[1] : axis->radices[2];
}

/* Takes values in their natural order, and leaves each frequency in its slot. */
RARE_FN void transform_to_slots(const transform_axis *axis, complex_line line,
                                GLOBAL const float *roots)
{
    int gap = axis->size;
    for (int stage = 0; gap > 1; stage++) {
        gap /= radix_of(axis, stage);
        any_stage(radix_of(axis, stage), line, axis->size, gap, roots, true);
    }
}

/* The same transform, from slots to the natural order. */
RARE_FN void transform_from_slots(const transform_axis *axis, complex_line line,
                                  GLOBAL const float *roots)
{
    int gap = 1;
    for (int stage = 2; stage >= 0; stage--) {
        any_stage(radix_of(axis, stage), line, axis->size, gap, roots, false);
        gap *= radix_of(axis, stage);
    }
}

#endif
