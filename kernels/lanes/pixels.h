/* Loads that image kernels need beyond lanes.h:
 *     load_uint8, load_uint16   consecutive integers, one per lane, as floats
 *     load_quartered(row, x)    row[(x + lane) / 4]; x is a multiple of LANES
 *     sum_quads(address)        lane j has the sum of address[4j] to address[4j + 3]
 *     gather_run(table, index)  like gather_row, from any index
 *     load_runs(table, starts)  the same, for indices that run_starts_at has made ready for reuse
 *     prefetch_pixels(address)  hints that this vector will soon be used; any address will do
 *     prefetch_runs              hints that `length` floats from each lane's index will be read
 * and a workspace: a work-group's array of vfloats, in local memory or, if too large, outside. */
#ifndef MOTE_KERNELS_PIXELS_H
#define MOTE_KERNELS_PIXELS_H

#include "kernels/lanes/lanes.h"

#ifdef __OPENCL_C_VERSION__

#define UNROLLED _Pragma("unroll")
#define MOSTLY(condition) (condition)

#define prefetch_runs(table, index, length) ((void)0)
#define prefetch_pixels(address) ((void)0)
#define load_uint8(address) ((float)*(address))
#define load_uint16(address) ((float)*(address))
#define load_quartered(row, x) ((row)[(x) >> 2])
#define sum_quads(address) (((address)[0] + (address)[1]) + ((address)[2] + (address)[3]))

KERNEL_FN vrow gather_run(GLOBAL const float *table, vint index)
{
    return (vrow){table[index], table[index + 1], table[index + 2], table[index + 3]};
}

typedef int run_starts;
#define run_starts_at(index) (index)
#define load_runs(table, starts) gather_run(table, *(starts))

typedef struct {
    LOCAL float *inside;
    GLOBAL float *outside;
    int is_outside;
} workspace;

KERNEL_FN workspace open_workspace(LOCAL float *inside, GLOBAL float *outside, int is_outside)
{
    return (workspace){inside, outside, is_outside};
}

KERNEL_FN workspace workspace_from(workspace space, int slot)
{
    return space.is_outside ? (workspace){space.inside, space.outside + slot, 1}
                            : (workspace){space.inside + slot, space.outside, 0};
}

KERNEL_FN vfloat read_slot(workspace space, int slot)
{
    return space.is_outside ? space.outside[slot] : space.inside[slot];
}

KERNEL_FN void write_slot(workspace space, int slot, vfloat value)
{
    if (space.is_outside)
        space.outside[slot] = value;
    else
        space.inside[slot] = value;
}

#define gather_slot(space, slot) read_slot(space, slot)

#else

#define UNROLLED _Pragma("GCC unroll 32")
#define MOSTLY(condition) __builtin_expect(condition, 1)

KERNEL_FN vfloat load_uint8(const uint8_t *address)
{
#if LANES == 16
    return to_float((vint)_mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)address)));
#elif LANES == 8
    return to_float((vint)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)address)));
#else
    return to_float((vint){address[0], address[1], address[2], address[3]});
#endif
}

KERNEL_FN vfloat load_uint16(const uint16_t *address)
{
#if LANES == 16
    return to_float((vint)_mm512_cvtepu16_epi32(_mm256_loadu_si256((const __m256i *)address)));
#elif LANES == 8
    return to_float((vint)_mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)address)));
#else
    return to_float((vint){address[0], address[1], address[2], address[3]});
#endif
}

KERNEL_FN vfloat load_quartered(const float *row, int x)
{
    const float *first = row + (x >> 2);
#if LANES == 16
    return _mm512_permutexvar_ps((__m512i)(lane_numbers() >> 2),
                                 _mm512_broadcast_f32x4(_mm_loadu_ps(first)));
#elif LANES == 8
    return _mm256_blend_ps(splat(first[0]), splat(first[1]), 0xf0);
#else
    return splat(first[0]);
#endif
}

KERNEL_FN vfloat sum_pairs(vfloat low, vfloat high)
{
#define EVEN_LANES_4 0, 2, 4, 6
#define EVEN_LANES_8 EVEN_LANES_4, 8, 10, 12, 14
#define EVEN_LANES_16 EVEN_LANES_8, 16, 18, 20, 22, 24, 26, 28, 30
#define ODD_LANES_4 1, 3, 5, 7
#define ODD_LANES_8 ODD_LANES_4, 9, 11, 13, 15
#define ODD_LANES_16 ODD_LANES_8, 17, 19, 21, 23, 25, 27, 29, 31
    return __builtin_shufflevector(low, high, BY_WIDTH(EVEN_LANES_16, EVEN_LANES_8, EVEN_LANES_4)) +
           __builtin_shufflevector(low, high, BY_WIDTH(ODD_LANES_16, ODD_LANES_8, ODD_LANES_4));
}

KERNEL_FN vfloat sum_quads(const float *address)
{
    return sum_pairs(sum_pairs(load_float(address), load_float(address + LANES)),
                     sum_pairs(load_float(address + 2 * LANES), load_float(address + 3 * LANES)));
}

#define gather_run(table, index) gather_row(table, index)

typedef struct {
    ptrdiff_t at[LANES];
} run_starts;

KERNEL_FN run_starts run_starts_at(vint index)
{
    run_starts starts;
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        starts.at[lane] = index[lane];
    return starts;
}

KERNEL_FN vrow load_runs(const float *table, const run_starts *starts)
{
    vfloat rows[4];
    UNROLLED
    for (int row = 0; row < 4; row++) {
        const ptrdiff_t *at = starts->at + row;
#if LANES == 16
        __m512 quads = _mm512_broadcast_f32x4(_mm_loadu_ps(table + at[0]));
        quads = _mm512_mask_broadcast_f32x4(quads, 0x00f0, _mm_loadu_ps(table + at[4]));
        quads = _mm512_mask_broadcast_f32x4(quads, 0x0f00, _mm_loadu_ps(table + at[8]));
        rows[row] = _mm512_mask_broadcast_f32x4(quads, 0xf000, _mm_loadu_ps(table + at[12]));
#elif LANES == 8
        rows[row] = _mm256_loadu2_m128(table + at[4], table + at[0]);
#else
        rows[row] = load_float(table + at[0]);
#endif
    }
#if LANES > 4
    return transpose_quads(rows);
#else
    vfloat low_02 = __builtin_shufflevector(rows[0], rows[2], 0, 4, 1, 5);
    vfloat low_13 = __builtin_shufflevector(rows[1], rows[3], 0, 4, 1, 5);
    vfloat high_02 = __builtin_shufflevector(rows[0], rows[2], 2, 6, 3, 7);
    vfloat high_13 = __builtin_shufflevector(rows[1], rows[3], 2, 6, 3, 7);
    return (vrow){__builtin_shufflevector(low_02, low_13, 0, 4, 1, 5),
                  __builtin_shufflevector(low_02, low_13, 2, 6, 3, 7),
                  __builtin_shufflevector(high_02, high_13, 0, 4, 1, 5),
                  __builtin_shufflevector(high_02, high_13, 2, 6, 3, 7)};
#endif
}

#define prefetch_pixels(address) __builtin_prefetch(address, 0, 2)

KERNEL_FN void prefetch_runs(const float *table, vint index, int length)
{
    const int cache_line = 16;
    const int end = LANE(index, LANES - 1) + length;
    if (end - LANE(index, 0) <= LANES * length)
        for (int at = LANE(index, 0); at < end; at += cache_line)
            prefetch_pixels(table + at);
}

typedef float *workspace;

KERNEL_FN workspace open_workspace(float *inside, float *outside, int is_outside)
{
    return is_outside ? outside : inside;
}

KERNEL_FN workspace workspace_from(workspace space, int slot)
{
    return space + (ptrdiff_t)slot * LANES;
}

KERNEL_FN vfloat read_slot(workspace space, int slot)
{
    return load_float(workspace_from(space, slot));
}

KERNEL_FN void write_slot(workspace space, int slot, vfloat value)
{
    store_float(workspace_from(space, slot), value);
}

/* Each lane reads its own part of a slot of its own choice. */
KERNEL_FN vfloat gather_slot(workspace space, vint slot)
{
    return gather_float(space, slot * LANES + lane_numbers());
}

#endif
#endif
