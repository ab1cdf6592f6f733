/* Lanes on the CPU: GNU vector types as wide as the instruction set being compiled for. */
#if !defined(__OPENCL_C_VERSION__) && !defined(MOTE_KERNELS_NATIVE_H)
#define MOTE_KERNELS_NATIVE_H

#include "kernels/lanes/program.h"
#include "kernels/lanes/types.h"

#ifdef __SSE2__
#include <immintrin.h>
#endif

#if defined(__AVX512F__)
#define LANES 16
#define BY_WIDTH(avx512, avx2, sse) avx512
#elif defined(__AVX2__)
#define LANES 8
#define BY_WIDTH(avx512, avx2, sse) avx2
#else
#define LANES 4
#define BY_WIDTH(avx512, avx2, sse) sse
#endif

/* Independent vectors to keep in flight, so that one's latency hides behind the others' work. */
#define PACKS 4

#define GLOBAL
#define LOCAL
#define KERNEL static inline
#define KERNEL_FN static inline __attribute__((always_inline, unused))
/* For code that seldom runs and would crowd a hot loop's registers. */
#define RARE_FN static __attribute__((noinline, unused))
#define KERNEL_PARAMS(type)                                                                        \
    __attribute__((unused)) const native_group *work_group, __attribute__((unused)) type params,   \
        __attribute__((unused)) float *local_memory
#define GROUP_INDEX (work_group->index)
#define GROUP_COUNT (work_group->count)
// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name being declared
#define FOR_ITEMS(item, count) for (int item = 0; item < (count); item += LANES)
#define FOR_EACH_ITEM(item, count) for (int item = 0; item < (count); item++)
#define FOR_SET_LANES(lane, mask)                                                                  \
    for (int lane##_rest = lane_bits(mask), lane = 0;                                              \
         lane##_rest && (lane = __builtin_ctz((unsigned)lane##_rest), 1);                          \
         lane##_rest &= lane##_rest - 1)
// NOLINTEND(bugprone-macro-parentheses)
#define LANE(value, lane) ((value)[lane])
#define group_barrier() ((void)0)

typedef float vfloat __attribute__((vector_size(4 * LANES)));
typedef int32_t vint __attribute__((vector_size(4 * LANES)));
typedef uint32_t vuint __attribute__((vector_size(4 * LANES)));
typedef vint vmask;

typedef struct {
    vfloat x, y, z, w;
} vrow;

typedef vfloat unaligned_vfloat __attribute__((aligned(4), may_alias));
typedef vint unaligned_vint __attribute__((aligned(4), may_alias));

KERNEL_FN vfloat load_float(const float *address)
{
    return *(const unaligned_vfloat *)address;
}

KERNEL_FN vint load_int(const int32_t *address)
{
    return *(const unaligned_vint *)address;
}

KERNEL_FN void store_float(float *address, vfloat value)
{
    *(unaligned_vfloat *)address = value;
}

KERNEL_FN void store_int(int32_t *address, vint value)
{
    *(unaligned_vint *)address = value;
}

KERNEL_FN vfloat splat(float value)
{
    return value - (vfloat){0}; /* Adding zero would lose the sign of -0. */
}

KERNEL_FN vint splat_int(int32_t value)
{
    return value + (vint){0};
}

KERNEL_FN vuint splat_uint(uint32_t value)
{
    return value + (vuint){0};
}

KERNEL_FN vint lane_numbers(void)
{
    static const int32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load_int(numbers);
}

KERNEL_FN vint bits_of(vfloat value)
{
    return (vint)value;
}

KERNEL_FN vfloat float_from_bits(vint bits)
{
    return (vfloat)bits;
}

KERNEL_FN vfloat to_float(vint value)
{
    return __builtin_convertvector(value, vfloat);
}

/* Rounds towards zero. The value must fit. */
KERNEL_FN vint to_int(vfloat value)
{
    return __builtin_convertvector(value, vint);
}

KERNEL_FN vint select_int(vmask mask, vint if_set, vint if_clear)
{
    return (mask & if_set) | (~mask & if_clear);
}

KERNEL_FN vfloat select_float(vmask mask, vfloat if_set, vfloat if_clear)
{
    return (vfloat)select_int(mask, (vint)if_set, (vint)if_clear);
}

KERNEL_FN int lane_bits(vmask mask)
{
#ifdef __SSE2__
    return BY_WIDTH(_mm512_movepi32_mask((__m512i)mask), _mm256_movemask_ps((__m256)mask),
                    _mm_movemask_ps((__m128)mask));
#else
    return (mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8);
#endif
}

KERNEL_FN bool any_lane(vmask mask)
{
    return lane_bits(mask) != 0;
}

KERNEL_FN int count_lanes(vmask mask)
{
    return __builtin_popcount((unsigned)lane_bits(mask));
}

/* a < b ? a : b, which is what the x86 instruction does with zeros and NaNs too. */
KERNEL_FN vfloat min_float(vfloat a, vfloat b)
{
#ifdef __SSE2__
    return BY_WIDTH(_mm512_min_ps, _mm256_min_ps, _mm_min_ps)(a, b);
#else
    return select_float(a < b, a, b);
#endif
}

KERNEL_FN vfloat max_float(vfloat a, vfloat b)
{
#ifdef __SSE2__
    return BY_WIDTH(_mm512_max_ps, _mm256_max_ps, _mm_max_ps)(a, b);
#else
    return select_float(a > b, a, b);
#endif
}

KERNEL_FN vfloat sqrt_float(vfloat value)
{
#ifdef __SSE2__
    return BY_WIDTH(_mm512_sqrt_ps, _mm256_sqrt_ps, _mm_sqrt_ps)(value);
#else
    for (int lane = 0; lane < LANES; lane++)
        value[lane] = __builtin_sqrtf(value[lane]);
    return value;
#endif
}

KERNEL_FN vfloat floor_float(vfloat value)
{
#if LANES == 16
    return _mm512_roundscale_ps(value, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
#elif LANES == 8
    return _mm256_floor_ps(value);
#else
    vmask has_fraction = (vfloat)((vint)value & 0x7fffffff) < 0x1p23f;
    vfloat whole = to_float(to_int(select_float(has_fraction, value, splat(0.0f))));
    whole = select_float(whole > value, whole - 1.0f, whole);
    return select_float(has_fraction & (whole != value), whole, value);
#endif
}

/* A vector in memory, for scalar code. Reloading lanes is cheaper than extracting them. */
typedef union {
    uint32_t words[LANES];
    float floats[LANES];
    vint vector;
} lane_words;

KERNEL_FN void spill(lane_words *memory, vint value)
{
#if LANES == 16
    /* Some processors cannot forward a load from the upper half of a 64-byte store. */
    __asm__("vmovdqa32 %t2, %0\n\tvextracti64x4 $1, %2, %1"
            : "=m"(*(uint32_t(*)[8])memory->words), "=m"(*(uint32_t(*)[8])(memory->words + 8))
            : "v"(value));
#else
    memory->vector = value;
    __asm__("" : "+m"(*memory));
#endif
}

/* Copies one lane between two structs of one type, which holds nothing but vectors. */
#define copy_lane(to, to_lane, from, from_lane)                                                    \
    copy_words((to), (to_lane), (from), (from_lane), sizeof(*(to)) / sizeof(vfloat))

KERNEL_FN void copy_words(void *to, int to_lane, const void *from, int from_lane, size_t vectors)
{
    typedef uint32_t any_word __attribute__((may_alias));
#pragma GCC unroll 16
    for (size_t i = 0; i < vectors; i++)
        ((any_word *)to)[i * LANES + to_lane] = ((const any_word *)from)[i * LANES + from_lane];
}

/* table[index] in each lane. Every lane's index must be valid, in use or not. */
KERNEL_FN vfloat gather_float(const float *table, vint index)
{
#if LANES == 16
    return _mm512_mask_i32gather_ps(splat(0.0f), 0xffff, (__m512i)index, table, 4);
#elif LANES == 8
    return _mm256_i32gather_ps(table, (__m256i)index, 4);
#else
    typedef float word __attribute__((may_alias));
    const word *words = table;
    return (vfloat){words[index[0]], words[index[1]], words[index[2]], words[index[3]]};
#endif
}

KERNEL_FN vint gather_int(const int32_t *table, vint index)
{
    return bits_of(gather_float((const float *)table, index));
}

#if LANES > 4
/* Transposes each 4 x 4 block of four vectors. */
KERNEL_FN vrow transpose_quads(const vfloat rows[4])
{
#define INTERLEAVE_LOW BY_WIDTH(_mm512_unpacklo_ps, _mm256_unpacklo_ps, )
#define INTERLEAVE_HIGH BY_WIDTH(_mm512_unpackhi_ps, _mm256_unpackhi_ps, )
    vfloat low_02 = INTERLEAVE_LOW(rows[0], rows[2]);
    vfloat low_13 = INTERLEAVE_LOW(rows[1], rows[3]);
    vfloat high_02 = INTERLEAVE_HIGH(rows[0], rows[2]);
    vfloat high_13 = INTERLEAVE_HIGH(rows[1], rows[3]);
    return (vrow){INTERLEAVE_LOW(low_02, low_13), INTERLEAVE_HIGH(low_02, low_13),
                  INTERLEAVE_LOW(high_02, high_13), INTERLEAVE_HIGH(high_02, high_13)};
}
#endif

/* table[index] to table[index + 3] in each lane; index is a multiple of four. Loading rows and
 * transposing them costs about as much as a single gather. */
KERNEL_FN vrow gather_row(const float *table, vint index)
{
#if LANES > 4
    lane_words indices;
    spill(&indices, index);
    const uint32_t *at = indices.words;
    vfloat rows[4];
#pragma GCC unroll 4
    for (int row = 0; row < 4; row++) {
#if LANES == 16
        __m512 quads = _mm512_broadcast_f32x4(_mm_loadu_ps(table + at[row]));
        quads = _mm512_mask_broadcast_f32x4(quads, 0x00f0, _mm_loadu_ps(table + at[row + 4]));
        quads = _mm512_mask_broadcast_f32x4(quads, 0x0f00, _mm_loadu_ps(table + at[row + 8]));
        rows[row] = _mm512_mask_broadcast_f32x4(quads, 0xf000, _mm_loadu_ps(table + at[row + 12]));
#else
        rows[row] = _mm256_loadu2_m128(table + at[row + 4], table + at[row]);
#endif
    }
    return transpose_quads(rows);
#else
    return (vrow){gather_float(table, index), gather_float(table + 1, index),
                  gather_float(table + 2, index), gather_float(table + 3, index)};
#endif
}

/* The row at the index and the one after it. */
KERNEL_FN vrow gather_two_rows(const float *table, vint index, vrow *second)
{
#if LANES == 16
    lane_words indices;
    spill(&indices, index);
    vfloat firsts[4];
    vfloat seconds[4];
#pragma GCC unroll 4
    for (int row = 0; row < 4; row++) {
        const uint32_t *at = indices.words + row;
        __m512 low = _mm512_insertf32x8(_mm512_castps256_ps512(_mm256_loadu_ps(table + at[0])),
                                        _mm256_loadu_ps(table + at[4]), 1);
        __m512 high = _mm512_insertf32x8(_mm512_castps256_ps512(_mm256_loadu_ps(table + at[8])),
                                         _mm256_loadu_ps(table + at[12]), 1);
        firsts[row] = _mm512_shuffle_f32x4(low, high, 0x88);
        seconds[row] = _mm512_shuffle_f32x4(low, high, 0xdd);
    }
    *second = transpose_quads(seconds);
    return transpose_quads(firsts);
#else
    *second = gather_row(table + 4, index);
    return gather_row(table, index);
#endif
}

#endif
