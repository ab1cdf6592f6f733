/* The circular cross-correlation of a window pair, in a workspace. Each row holds the first
 * frame's pixels as real parts and the second's as imaginary parts, then ROW_EXTRAS slots.
 * The result has zero shift at its centre, with row 2j + 1 in the imaginary parts of row 2j. */
#ifndef MOTE_KERNELS_PIV_CORRELATE_H
#define MOTE_KERNELS_PIV_CORRELATE_H

#include "kernels/piv/fft.h"

enum { ROWS_AHEAD = 2 };

typedef struct {
    workspace space;
    workspace spectra; /* of the rows; laid out like `space`, and the same unless windows stack */
    transform_axis x, y;
    int width, height; /* of the window */
    int pitch;
    bool is_fixed; /* as for a transform */
    GLOBAL const float *roots;
    GLOBAL const int32_t *slots;
} correlator;

/* The frames, and the top-left pixel of each lane's window in them. A window that is half a window
 * below the last one keeps that one's lower rows as its upper rows, where they lie. Its halves may
 * then be swapped, which changes signs in its transform, but no bit of a circular correlation. */
typedef struct {
    GLOBAL const float *first, *second;
    int pitch;
    vint corner;
    int kept_rows;
    int swap; /* half the height if the halves are swapped, or 0 */
} window_pixels;

KERNEL_FN transform transform_along(const correlator *window, transform_axis axis)
{
    return (transform){axis.size, axis.last_radix, window->is_fixed, window->roots,
                       window->slots + axis.slots};
}

KERNEL_FN complex_line row_of(const correlator *window, workspace space, int row)
{
    return (complex_line){workspace_from(space, row * window->pitch), 2};
}

KERNEL_FN complex_line column_of(const correlator *window, workspace space, int column)
{
    return (complex_line){workspace_from(space, 2 * column), window->pitch};
}

KERNEL_FN workspace extras_of(const correlator *window, int row)
{
    return workspace_from(window->space, row * window->pitch + 2 * window->x.size);
}

/* Column x of the result is in slot 2x of this. */
KERNEL_FN workspace correlation_row(const correlator *window, int row)
{
    return workspace_from(window->space, (row & ~1) * window->pitch + (row & 1));
}

/* Four pixels go to every other slot. Returns the sum of their squares. */
KERNEL_FN vfloat load_run(workspace slots, GLOBAL const float *image, const run_starts *starts)
{
    vrow run = load_runs(image, starts);
    write_slot(slots, 0, run.x);
    write_slot(slots, 2, run.y);
    write_slot(slots, 4, run.z);
    write_slot(slots, 6, run.w);
    return (run.x * run.x + run.y * run.y) + (run.z * run.z + run.w * run.w);
}

/* Fills every other slot with `size` values: zeros, then `length` pixels from the `start`, then
 * zeros. Returns the sum of their squares. */
KERNEL_FN vfloat load_pixels(workspace row, int size, int start, int length,
                             GLOBAL const float *image, vint first, const run_starts *starts)
{
    for (int column = 0; column < start; column++)
        write_slot(row, 2 * column, splat(0.0f));
    vfloat energy = splat(0.0f);
    int column = 0;
    for (; column + 16 <= length; column += 16) {
        UNROLLED
        for (int run = 0; run < 16; run += 4)
            energy += load_run(workspace_from(row, 2 * (start + column + run)),
                               image + column + run, starts);
    }
    for (; column + 4 <= length; column += 4)
        energy += load_run(workspace_from(row, 2 * (start + column)), image + column, starts);
    for (; column < length; column++) {
        vfloat pixel = gather_float(image + column, first);
        write_slot(row, 2 * (start + column), pixel);
        energy += pixel * pixel;
    }
    for (column += start; column < size; column++)
        write_slot(row, 2 * column, splat(0.0f));
    return energy;
}

KERNEL_FN void transform_rows(const correlator *window, const window_pixels *pixels)
{
    const transform across = transform_along(window, window->x);
    const transform_axis x = window->x;
    const int margin = window->y.margin;
    const vint corner = pixels->corner;
    const run_starts starts = run_starts_at(corner);
    FOR_EACH_ITEM (item, window->y.size - pixels->kept_rows) {
        const int row = pixels->kept_rows + item;
        const complex_line line = row_of(window, window->spectra, row ^ pixels->swap);
        const workspace extras = line_from(line, x.size).start;
        int first_length = row >= margin && row < margin + window->height ? window->width : 0;
        int second_length = row < window->height + 2 * margin ? window->width + 2 * x.margin : 0;
        GLOBAL const float *first = pixels->first + (row - margin) * pixels->pitch;
        GLOBAL const float *second = pixels->second + (row - margin) * pixels->pitch - x.margin;
        prefetch_runs(first + ROWS_AHEAD * pixels->pitch, corner, first_length);
        prefetch_runs(second + ROWS_AHEAD * pixels->pitch, corner, second_length);
        write_slot(extras, ROW_ENERGY,
                   load_pixels(line.start, x.size, x.margin, first_length, first, corner, &starts));
        write_slot(extras, ROW_ENERGY + 1,
                   load_pixels(workspace_from(line.start, 1), x.size, 0, second_length, second,
                               corner, &starts));
        transform_to_slots(&across, line);
    }
}

/* With Z the transform of a + ib, p = Z(k) and q = Z(-k), this is 4 A(k) conj(B(k)) times the
 * factor. Transforming that forwards gives the correlation, as its conjugate would backwards. */
KERNEL_FN vcomplex cross_power(vcomplex p, vcomplex q, float factor)
{
    return (vcomplex){(p.re * q.im + p.im * q.re) * (2.0f * factor),
                      ((p.re * p.re + p.im * p.im) - (q.re * q.re + q.im * q.im)) * factor};
}

/* The halves are summed apart, so that it does not matter whether they are swapped. */
KERNEL_FN vfloat total_energy(const correlator *window, int frame)
{
    const int rows = window->y.size / 2;
    const workspace energies =
        workspace_from(window->spectra, 2 * window->x.size + ROW_ENERGY + frame);
    vfloat upper = splat(0.0f);
    vfloat lower = splat(0.0f);
    for (int row = 0; row < rows; row++) {
        upper += read_slot(energies, row * window->pitch);
        lower += read_slot(energies, (rows + row) * window->pitch);
    }
    return upper + lower;
}

/* Leaving out the zero frequency, which holds the sums, takes its mean from each window. What
 * energy they have then goes to the first row's extras. */
KERNEL_FN vcomplex remove_means(const correlator *window, vcomplex sums)
{
    const float share = 1.0f / (float)(window->x.size * window->y.size);
    workspace extras = extras_of(window, 0);
    write_slot(extras, ROW_ENERGY, total_energy(window, 0) - sums.re * sums.re * share);
    write_slot(extras, ROW_ENERGY + 1, total_energy(window, 1) - sums.im * sums.im * share);
    return (vcomplex){splat(0.0f), splat(0.0f)};
}

/* Frequencies ky, ky + gap and so on share a butterfly in the inner stage, and their opposites
 * share another. So the product is made in registers, between that stage forwards and back. */
KERNEL_FN void multiply_legs(int radix, const correlator *window, complex_line column,
                             complex_line mirror, int kx, int ky, bool is_first)
{
    GLOBAL const int32_t *slots = window->slots + window->y.slots;
    const int gap = window->y.size / radix;
    const float scale = 0.25f / (float)(window->x.size * window->y.size);
    const complex_line legs = line_from(column, slots[ky]);
    vcomplex z[8];
    vcomplex opposite[8];
    read_legs(radix, legs, z);
    butterfly(radix, z);
    read_legs(radix, line_from(mirror, is_first ? 0 : slots[gap - ky]), opposite);
    butterfly(radix, opposite);
    if (is_first && kx == 0)
        z[0] = opposite[0] = remove_means(window, z[0]);
    /* Alternating signs move zero shift to the centre. */
    const float factor = (kx + ky) & 1 ? -scale : scale;
    UNROLLED
    for (int leg = 0; leg < radix; leg++)
        z[leg] = cross_power(z[leg], opposite[(radix - leg - (is_first ? 0 : 1)) % radix],
                             leg * gap & 1 ? -factor : factor);
    butterfly(radix, z);
    write_legs(radix, legs, z);
}

KERNEL_FN void multiply_column(int radix, const correlator *window, complex_line column,
                               complex_line mirror, int kx)
{
    multiply_legs(radix, window, column, mirror, kx, 0, true);
    for (int ky = 1; ky < window->y.size / radix; ky++)
        multiply_legs(radix, window, column, mirror, kx, ky, false);
}

/* Takes a column of the rows' spectra through the outer stages, into a column of the space. */
KERNEL_FN void begin_column(const correlator *window, const transform *down, int from, int to)
{
    const complex_line source = column_of(window, window->spectra, from);
    const complex_line column = column_of(window, window->space, to);
    if (window->is_fixed) {
        fixed_outer_stage(down, source, column, true);
        return;
    }
    for (int row = 0; to != from && row < down->size; row++)
        write_complex(column, row, read_complex(source, row));
    outer_stages(down, column, true);
}

/* The correlation is real, so only half the horizontal frequencies need transforming back. The
 * first and the last of them are their own mirrors, which need a spare column each. With one
 * work-item, all mirrors can use a spare, which stays in the cache. */
KERNEL_FN void multiply_columns(const correlator *window)
{
    GLOBAL const int32_t *across = window->slots + window->x.slots;
    const transform down = transform_along(window, window->y);
    const int width = window->x.size;
    FOR_EACH_ITEM (kx, width / 2 + 1) {
        const int spare = width + ROW_SPARES / 2 + (kx == 0 ? 0 : 1);
        const bool uses_spare = window->is_fixed || kx == 0 || 2 * kx == width;
        const int mirror_place = uses_spare ? spare : across[width - kx];
        for (int side = 0; side < 2; side++)
            begin_column(window, &down, across[side == 0 ? width - kx : kx],
                         side == 0 ? mirror_place : across[kx]);
        const complex_line column = column_of(window, window->space, across[kx]);
        const complex_line mirror = column_of(window, window->space, mirror_place);
        if (down.last_radix == 8)
            multiply_column(8, window, column, mirror, kx);
        else if (down.last_radix == 4)
            multiply_column(4, window, column, mirror, kx);
        else
            multiply_column(3, window, column, mirror, kx);
        outer_stages(&down, column, false);
    }
}

/* Transforms back the rows that the search will read, two at a time. */
KERNEL_FN void finish_rows(const correlator *window)
{
    const transform across = transform_along(window, window->x);
    const int first_pair = (window->y.size / 2 - window->y.reach - 1) / 2;
    const int last_pair = (window->y.size / 2 + window->y.reach + 1) / 2;
    FOR_EACH_ITEM (pair, last_pair - first_pair + 1) {
        complex_line even = row_of(window, window->space, 2 * (first_pair + pair));
        complex_line odd = row_of(window, window->space, 2 * (first_pair + pair) + 1);
        for (int kx = 0; kx <= across.size / 2; kx++) {
            const int slot = across.slots[kx];
            vcomplex p = read_complex(even, slot);
            vcomplex q = read_complex(odd, slot);
            write_complex(even, across.slots[across.size - kx], conjugate(minus_i_times(p, q)));
            write_complex(even, slot, plus_i_times(p, q));
        }
        transform_from_slots(&across, even);
    }
}

KERNEL_FN void run_phases(const correlator *window, const window_pixels *pixels)
{
    transform_rows(window, pixels);
    group_barrier();
    multiply_columns(window);
    group_barrier();
    finish_rows(window);
}

/* Says again, in constants, that the window is a square that fills its transforms. */
KERNEL_FN void correlate_square(int side, correlator window, const window_pixels *pixels)
{
    window.width = window.height = window.x.size = window.y.size = side;
    window.x.last_radix = window.y.last_radix = side / FIRST_RADIX(side);
    window.x.margin = window.y.margin = 0;
    window.pitch = WORKSPACE_PITCH(side, LANES);
    window.is_fixed = true;
    run_phases(&window, pixels);
}

/* On a CPU, the usual windows get code of their own, which does the same sums in the same order. */
KERNEL_FN void correlate(const correlator *window, int fixed_side, const window_pixels *pixels)
{
    if (LANES == 1 || fixed_side == 0)
        run_phases(window, pixels);
    else if (fixed_side == 16)
        correlate_square(16, *window, pixels);
    else if (fixed_side == 32)
        correlate_square(32, *window, pixels);
    else
        correlate_square(64, *window, pixels);
}

#endif
