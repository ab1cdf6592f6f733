/* Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011). A number depends only on what it is for:
 * the seed, generation, history, step and use. No state passes from one draw to the next. */
#ifndef MOTE_KERNELS_TRANSPORT_RANDOM_H
#define MOTE_KERNELS_TRANSPORT_RANDOM_H

#include "kernels/lanes/products.h"
#include "kernels/transport/tables.h"

typedef struct {
    vuint a, b, c, d;
} random_words;

KERNEL_FN random_words philox(random_words counter, uint32_t key_0, uint32_t key_1)
{
    vspread a = spread(counter.a);
    vspread b = spread(counter.b);
    vspread c = spread(counter.c);
    vspread d = spread(counter.d);
#pragma GCC unroll 10
    for (int round = 0; round < 10; round++) {
        vspread high_a;
        vspread high_c;
        vspread low_a = multiply_wide(a, 0xD2511F53U, &high_a);
        vspread low_c = multiply_wide(c, 0xCD9E8D57U, &high_c);
        a = xor_three(high_c, b, key_0);
        b = low_c;
        c = xor_three(high_a, d, key_1);
        d = low_a;
        key_0 += 0x9E3779B9U;
        key_1 += 0xBB67AE85U;
    }
    return (random_words){unspread(a), unspread(b), unspread(c), unspread(d)};
}

KERNEL_FN random_words draw(const random_stream *stream, uint32_t use, vint history, vint step)
{
    random_words counter = {(vuint)step, (vuint)history + stream->first_history,
                            splat_uint(stream->generation),
                            splat_uint(stream->branch << DRAW_BITS | use)};
    return philox(counter, stream->key[0], stream->key[1]);
}

/* The midpoint of one of 2^23 equal intervals, from a word's upper bits: never 0 or 1. */
KERNEL_FN vfloat uniform(vuint word)
{
    return to_float((vint)((word >> 8) | 1U)) * 0x1p-24f;
}

/* A fifth word, from the bits that uniform() leaves over in words a, c and d. */
KERNEL_FN vuint spare_word(random_words words)
{
    return words.a << 23 | (words.c << 23) >> 9 | (words.d << 23) >> 18;
}

#endif
