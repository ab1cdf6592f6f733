/* Finding an energy's place on a curve, and random numbers beyond a step's own. */
#ifndef MOTE_KERNELS_CONTINUOUS_CURVES_H
#define MOTE_KERNELS_CONTINUOUS_CURVES_H

#include "kernels/continuous/tables.h"
#include "kernels/transport/sampling.h"

typedef struct {
    vint row; /* the last at or below the energy */
    vrow below, above;
    vfloat fraction;
} curve_point;

KERNEL_FN vfloat within_curves(vfloat energy)
{
    return clamp_float(energy, splat(LOWEST_ENERGY), splat(HIGHEST_ENERGY));
}

/* The rows that may yet be the last at or below an energy. Lanes without a curve end at row 0. */
typedef struct {
    vfloat energy;
    vint first, last;
} row_search;

/* Leaves the bucket in `first`. */
KERNEL_FN row_search hash_energy(GLOBAL const float *tables, vint curve, vfloat energy)
{
    energy = within_curves(float_if(curve != 0, energy));
    vint key = bits_of(energy) - LOWEST_ENERGY_BITS;
    vint octave = gather_word(tables, curve + (key >> 23));
    vint bucket = curve + (octave >> BUCKET_SHIFT_BITS) +
                  ((key & 0x7fffff) >> (octave & ((1 << BUCKET_SHIFT_BITS) - 1)));
    return (row_search){energy, bucket, bucket};
}

KERNEL_FN void open_bucket(GLOBAL const float *tables, row_search *search)
{
    search->first = gather_pair((GLOBAL const int32_t *)tables, search->first, &search->last);
}

/* Returns false if the search was over. */
KERNEL_FN bool narrow_search(GLOBAL const float *tables, row_search *search)
{
    if (!any_lane(search->first < search->last))
        return false;
    vint middle = ((search->first + search->last + 4) >> 1) & ~3;
    vmask is_below = gather_float(tables, middle) <= search->energy;
    search->first = select_int(is_below, middle, search->first);
    search->last = select_int(is_below, search->last, middle - 4);
    return true;
}

KERNEL_FN row_search whole_search(GLOBAL const float *tables, vint curve, vfloat energy)
{
    row_search search = hash_energy(tables, curve, energy);
    open_bucket(tables, &search);
    while (narrow_search(tables, &search))
        continue;
    return search;
}

KERNEL_FN vint find_row(GLOBAL const float *tables, vint curve, vfloat energy)
{
    return whole_search(tables, curve, energy).first;
}

KERNEL_FN curve_point point_found(GLOBAL const float *tables, const row_search *search)
{
    vrow above;
    vrow below = gather_two_rows(tables, search->first, &above);
    vfloat rise = float_if(search->first != 0, search->energy - below.x);
    return (curve_point){search->first, below, above, rise / nonzero(above.x - below.x)};
}

/* One copy of the search, for all that is not in the innermost loop. */
RARE_FN curve_point look_up(GLOBAL const float *tables, vint curve, vfloat energy)
{
    row_search search = whole_search(tables, curve, energy);
    return point_found(tables, &search);
}

KERNEL_FN vfloat between(vfloat below, vfloat above, vfloat fraction)
{
    return below + fraction * (above - below);
}

KERNEL_FN vrow between_rows(vrow below, vrow above, vfloat fraction)
{
    return (vrow){between(below.x, above.x, fraction), between(below.y, above.y, fraction),
                  between(below.z, above.z, fraction), between(below.w, above.w, fraction)};
}

KERNEL_FN vfloat first_value(const curve_point *point)
{
    return between(point->below.y, point->above.y, point->fraction);
}

/* The offset that one of the two rows holds, each drawn by its nearness. */
KERNEL_FN vint sample_neighbour(const curve_point *point, vuint word)
{
    return bits_of(select_float(uniform(word) < point->fraction, point->above.y, point->below.y));
}

/* What a collision needs further random words for. */
enum { FOR_REACTION, FOR_LAW, FOR_ANGLE, FOR_SPECTRUM, FOR_TARGET, FOR_WEIGHT, FOR_FISSION };

/* New words, with the given ones as the counter. They depend on no other lane's attempts. */
RARE_FN random_words further_words(const random_stream *stream, const random_words *words, int use,
                                   int attempt)
{
    random_words counter = *words;
    counter.d += (uint32_t)(attempt << DRAW_BITS | use);
    return philox(counter, stream->key[0], stream->key[1]);
}

/* A word for each nuclide from one word: a Weyl sequence through a mixer, as in SplitMix, with
 * the constants of MurmurHash3. */
KERNEL_FN vuint word_for(vuint word, vint index)
{
    word += (vuint)index * 0x9E3779B9U;
    word = (word ^ word >> 16) * 0x85EBCA6BU;
    word = (word ^ word >> 13) * 0xC2B2AE35U;
    return word ^ word >> 16;
}

#endif
