/* The circular cross-correlation of a window pair, in a workspace. Each row holds the first
 * frame's pixels as real parts, then the second's as imaginary parts, then ROW_EXTRAS slots.
 * The result has zero shift at its centre, with row 2j + 1 in the imaginary parts of row 2j. */
#ifndef MOTE_KERNELS_PIV_CORRELATE_H
#define MOTE_KERNELS_PIV_CORRELATE_H

#include "kernels/piv/fft.h"

enum { ROWS_AHEAD = 2 };

typedef struct {
    workspace space;
    transform_axis x, y;
    int width, height; /* of the window */
    int pitch;
} correlator;

KERNEL_FN complex_line row_of(const correlator *window, int row)
{
    return (complex_line){workspace_from(window->space, row * window->pitch), 1, window->x.size};
}

KERNEL_FN complex_line column_of(const correlator *window, int column)
{
    return (complex_line){workspace_from(window->space, column), window->pitch, window->x.size};
}

KERNEL_FN workspace extras_of(const correlator *window, int row)
{
    return workspace_from(window->space, row * window->pitch + 2 * window->x.size);
}

KERNEL_FN workspace correlation_row(const correlator *window, int row)
{
    return workspace_from(window->space, (row & ~1) * window->pitch + (row & 1) * window->x.size);
}

/* Fills `size` slots with zeros, then `length` pixels from slot `start`, then zeros. Returns the
 * sum of their squares. */
KERNEL_FN vfloat load_pixels(workspace row, int size, int start, int length,
                             GLOBAL const float *image, vint first)
{
    for (int slot = 0; slot < start; slot++)
        write_slot(row, slot, splat(0.0f));
    vfloat energy = splat(0.0f);
    int column = 0;
    for (; column + 4 <= length; column += 4) {
        vrow run = gather_run(image + column, first);
        workspace slots = workspace_from(row, start + column);
        write_slot(slots, 0, run.x);
        write_slot(slots, 1, run.y);
        write_slot(slots, 2, run.z);
        write_slot(slots, 3, run.w);
        energy += (run.x * run.x + run.y * run.y) + (run.z * run.z + run.w * run.w);
    }
    for (; column < length; column++) {
        vfloat pixel = gather_float(image + column, first);
        write_slot(row, start + column, pixel);
        energy += pixel * pixel;
    }
    for (int slot = start + length; slot < size; slot++)
        write_slot(row, slot, splat(0.0f));
    return energy;
}

/* `corner` is the top-left pixel of each lane's window. */
KERNEL_FN void transform_rows(const correlator *window, GLOBAL const float *first,
                              GLOBAL const float *second, int image_pitch, vint corner,
                              GLOBAL const float *roots)
{
    const transform_axis x = window->x;
    const int margin = window->y.margin;
    FOR_EACH_ITEM (row, window->y.size) {
        complex_line line = row_of(window, row);
        int first_length = row >= margin && row < margin + window->height ? window->width : 0;
        int second_length = row < window->height + 2 * margin ? window->width + 2 * x.margin : 0;
        int down = (row - margin) * image_pitch;
        prefetch_runs(first + down + ROWS_AHEAD * image_pitch, corner, first_length);
        prefetch_runs(second + down + ROWS_AHEAD * image_pitch, corner, second_length);
        write_slot(extras_of(window, row), ROW_ENERGY,
                   load_pixels(line.start, x.size, x.margin, first_length, first + down, corner));
        write_slot(extras_of(window, row), ROW_ENERGY + 1,
                   load_pixels(workspace_from(line.start, x.size), x.size, 0, second_length,
                               second + down - x.margin, corner));
        transform_to_slots(&window->x, line, roots);
    }
}

/* With Z the transform of a + ib, p = Z(k) and q = Z(-k), this is 4 A(k) conj(B(k)). Transforming
 * that forwards gives the correlation, as transforming its conjugate backwards would. */
KERNEL_FN vcomplex cross_power(vcomplex p, vcomplex q)
{
    vfloat real = p.re * q.im + p.im * q.re;
    return (vcomplex){real + real, (p.re * p.re + p.im * p.im) - (q.re * q.re + q.im * q.im)};
}

/* Leaving out the zero frequency takes its mean from each window. */
KERNEL_FN void remove_means(const correlator *window, complex_line column)
{
    vcomplex sums = read_complex(column, 0);
    const float share = 1.0f / (float)(window->x.size * window->y.size);
    workspace extras = extras_of(window, 0);
    write_slot(extras, ROW_ENERGY, read_slot(extras, ROW_ENERGY) - sums.re * sums.re * share);
    write_slot(extras, ROW_ENERGY + 1,
               read_slot(extras, ROW_ENERGY + 1) - sums.im * sums.im * share);
    write_complex(column, 0, (vcomplex){splat(0.0f), splat(0.0f)});
}

/* The correlation is real, so only half the horizontal frequencies need transforming back. */
KERNEL_FN void multiply_columns(const correlator *window, GLOBAL const float *roots,
                                GLOBAL const int32_t *slots)
{
    GLOBAL const int32_t *across = slots + window->x.slots;
    GLOBAL const int32_t *down = slots + window->y.slots;
    const int height = window->y.size;
    FOR_EACH_ITEM (kx, window->x.size / 2 + 1) {
        const int distinct = kx == 0 || 2 * kx == window->x.size ? 1 : 2;
        for (int side = 0; side < distinct; side++)
            transform_to_slots(
                &window->y, column_of(window, across[side == 0 ? kx : window->x.size - kx]), roots);
        complex_line column = column_of(window, across[kx]);
        complex_line mirror = column_of(window, across[window->x.size - kx]);

        if (kx == 0)
            remove_means(window, column);
        /* Alternating signs move zero shift to the centre. */
        float factor = (kx & 1 ? -0.25f : 0.25f) / (float)(window->x.size * height);
        for (int ky = 0; ky <= height / 2; ky++) {
            int slot = down[ky];
            int opposite = down[height - ky];
            vcomplex upper =
                cross_power(read_complex(column, slot), read_complex(mirror, opposite));
            vcomplex lower =
                cross_power(read_complex(column, opposite), read_complex(mirror, slot));
            write_complex(column, slot, scaled(upper, factor));
            write_complex(column, opposite, scaled(lower, factor));
            factor = -factor;
        }
        transform_from_slots(&window->y, column, roots);
    }
}

/* Transforms back the rows that the search will read, two at a time. */
KERNEL_FN void finish_rows(const correlator *window, GLOBAL const float *roots,
                           GLOBAL const int32_t *slots)
{
    GLOBAL const int32_t *across = slots + window->x.slots;
    const int first_pair = (window->y.size / 2 - window->y.reach - 1) / 2;
    const int last_pair = (window->y.size / 2 + window->y.reach + 1) / 2;
    FOR_EACH_ITEM (pair, last_pair - first_pair + 1) {
        complex_line even = row_of(window, 2 * (first_pair + pair));
        complex_line odd = row_of(window, 2 * (first_pair + pair) + 1);
        for (int kx = 0; kx <= window->x.size / 2; kx++) {
            vcomplex p = read_complex(even, across[kx]);
            vcomplex q = read_complex(odd, across[kx]);
            write_complex(even, across[window->x.size - kx], conjugate(minus_i_times(p, q)));
            write_complex(even, across[kx], plus_i_times(p, q));
        }
        transform_from_slots(&window->x, even, roots);
    }
}

/* Leaves each window's total in the first row's extras. */
KERNEL_FN void total_energies(const correlator *window)
{
    FOR_EACH_ITEM (frame, 2) {
        vfloat energy = splat(0.0f);
        for (int row = 0; row < window->y.size; row++)
            energy += read_slot(extras_of(window, row), ROW_ENERGY + frame);
        write_slot(extras_of(window, 0), ROW_ENERGY + frame, energy);
    }
}

KERNEL_FN void correlate(const correlator *window, GLOBAL const float *first,
                         GLOBAL const float *second, int image_pitch, vint corner,
                         GLOBAL const float *roots, GLOBAL const int32_t *slots)
{
    transform_rows(window, first, second, image_pitch, corner, roots);
    group_barrier();
    multiply_columns(window, roots, slots);
    group_barrier();
    finish_rows(window, roots, slots);
    total_energies(window);
}

#endif
