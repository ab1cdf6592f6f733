/* Both halves of products of 32-bit words. x86 multiplies only every other lane that way, so a
 * chain of products keeps its odd and even lanes in a register each. */
#ifndef MOTE_KERNELS_PRODUCTS_H
#define MOTE_KERNELS_PRODUCTS_H

#include "kernels/lanes/lanes.h"

#if defined(__SSE2__) && !defined(__OPENCL_C_VERSION__)

typedef uint64_t vpairs __attribute__((vector_size(4 * LANES)));

/* A vuint, in the lower word of each pair. */
typedef struct {
    vpairs even, odd;
} vspread;

KERNEL_FN vspread spread(vuint value)
{
    return (vspread){(vpairs)value, (vpairs)value >> 32};
}

KERNEL_FN vuint unspread(vspread value)
{
    return (vuint)((value.even & 0xffffffffU) | value.odd << 32);
}

KERNEL_FN vspread xor_three(vspread a, vspread b, uint32_t c)
{
    vpairs each = (vpairs)splat_uint(c);
#if LANES == 16
    return (vspread){
        (vpairs)_mm512_ternarylogic_epi32((__m512i)a.even, (__m512i)b.even, (__m512i)each, 0x96),
        (vpairs)_mm512_ternarylogic_epi32((__m512i)a.odd, (__m512i)b.odd, (__m512i)each, 0x96)};
#else
    return (vspread){a.even ^ (b.even ^ each), a.odd ^ (b.odd ^ each)};
#endif
}

/* The 64-bit product of each lane and a factor: returns its low half. */
KERNEL_FN vspread multiply_wide(vspread value, uint32_t factor, vspread *high)
{
    typedef BY_WIDTH(__m512i, __m256i, __m128i) vregister;
#define MULTIPLY_EVEN BY_WIDTH(_mm512_mul_epu32, _mm256_mul_epu32, _mm_mul_epu32)
    vspread whole = {(vpairs)MULTIPLY_EVEN((vregister)value.even, (vregister)splat_uint(factor)),
                     (vpairs)MULTIPLY_EVEN((vregister)value.odd, (vregister)splat_uint(factor))};
    *high = (vspread){whole.even >> 32, whole.odd >> 32};
    return whole;
}

#else

typedef vuint vspread;

#define spread(value) (value)
#define unspread(value) (value)
#define xor_three(a, b, c) ((a) ^ (b) ^ (c))

KERNEL_FN vspread multiply_wide(vspread value, uint32_t factor, vspread *high)
{
#ifdef __OPENCL_C_VERSION__
    *high = mul_hi(value, factor);
#else
    for (int lane = 0; lane < LANES; lane++)
        (*high)[lane] = (uint32_t)((uint64_t)value[lane] * factor >> 32);
#endif
    return value * factor;
}

#endif
#endif
