/* Vectors, and numbers held in two floats for models whose details are tiny beside their size. */
#ifndef MOTE_KERNELS_TRANSPORT_SPACE_H
#define MOTE_KERNELS_TRANSPORT_SPACE_H

#include "kernels/lanes/moves.h"

typedef struct {
    vfloat x, y, z;
} vec3;

KERNEL_FN vec3 xyz(vrow row)
{
    return (vec3){row.x, row.y, row.z};
}

KERNEL_FN vfloat dot3(vec3 a, vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

KERNEL_FN vec3 scaled(vec3 a, vfloat factor)
{
    return (vec3){a.x * factor, a.y * factor, a.z * factor};
}

KERNEL_FN vec3 along(vec3 start, vec3 direction, vfloat distance)
{
    return (vec3){start.x + direction.x * distance, start.y + direction.y * distance,
                  start.z + direction.z * distance};
}

KERNEL_FN vec3 select_vec3(vmask mask, vec3 a, vec3 b)
{
    return (vec3){select_float(mask, a.x, b.x), select_float(mask, a.y, b.y),
                  select_float(mask, a.z, b.z)};
}

/* Keeps a divisor away from zero. Either zero counts as positive. */
KERNEL_FN vfloat nonzero(vfloat value)
{
    return with_sign_of(max_float(abs_float(value), splat(1e-20f)), value + 0.0f);
}

KERNEL_FN vec3 pace_of(vec3 direction)
{
    return (vec3){1.0f / nonzero(direction.x), 1.0f / nonzero(direction.y),
                  1.0f / nonzero(direction.z)};
}

KERNEL_FN vfloat largest_of(vec3 vector)
{
    return max_float(max_float(vector.x, vector.y), vector.z);
}

KERNEL_FN vfloat component(vec3 vector, int axis)
{
    return axis == 0 ? vector.x : axis == 1 ? vector.y : vector.z;
}

KERNEL_FN vrow splat_row(GLOBAL const float *row)
{
    return (vrow){splat(row[0]), splat(row[1]), splat(row[2]), splat(row[3])};
}

KERNEL_FN vint gather_word(GLOBAL const float *table, vint index)
{
    return gather_int((GLOBAL const int32_t *)table, index);
}

KERNEL_FN vint gather_short_word(GLOBAL const float *table, vint index)
{
    return bits_of(gather_short(table, index));
}

/* high + low, after Dekker (1971). Unless `is_precise`, the operations use only the high part. */
typedef struct {
    vfloat high, low;
} wide;

typedef struct {
    wide x, y, z;
} place;

KERNEL_FN wide widen(vfloat value)
{
    return (wide){value, splat(0.0f)};
}

KERNEL_FN wide wide_add(wide a, wide b, bool is_precise)
{
    vfloat sum = a.high + b.high;
    if (!is_precise)
        return widen(sum);
    vfloat from_b = sum - a.high;
    vfloat low = ((a.high - (sum - from_b)) + (b.high - from_b)) + (a.low + b.low);
    vfloat high = sum + low;
    return (wide){high, low - (high - sum)};
}

KERNEL_FN wide wide_subtract(wide a, wide b, bool is_precise)
{
    return wide_add(a, (wide){-b.high, -b.low}, is_precise);
}

/* Twelve leading bits, so that products of halves are exact. */
KERNEL_FN vfloat leading_half(vfloat value)
{
    return float_from_bits((bits_of(value) + 0x800) & ~0xfff);
}

KERNEL_FN wide wide_multiply(wide a, wide b, bool is_precise)
{
    vfloat product = a.high * b.high;
    if (!is_precise)
        return widen(product);
    vfloat a_head = leading_half(a.high);
    vfloat b_head = leading_half(b.high);
    vfloat a_tail = a.high - a_head;
    vfloat b_tail = b.high - b_head;
    vfloat lost = (a_head * b_head - product) + a_head * b_tail + a_tail * b_head + a_tail * b_tail;
    return (wide){product, lost + (a.high * b.low + a.low * b.high)};
}

KERNEL_FN wide select_wide(vmask mask, wide a, wide b, bool is_precise)
{
    vfloat high = select_float(mask, a.high, b.high);
    return is_precise ? (wide){high, select_float(mask, a.low, b.low)} : widen(high);
}

KERNEL_FN place make_place(vec3 high, vec3 low)
{
    return (place){{high.x, low.x}, {high.y, low.y}, {high.z, low.z}};
}

KERNEL_FN place widen_place(vec3 point)
{
    return (place){widen(point.x), widen(point.y), widen(point.z)};
}

KERNEL_FN vec3 rounded(place point)
{
    return (vec3){point.x.high, point.y.high, point.z.high};
}

KERNEL_FN place select_place(vmask mask, place a, place b, bool is_precise)
{
    return (place){select_wide(mask, a.x, b.x, is_precise), select_wide(mask, a.y, b.y, is_precise),
                   select_wide(mask, a.z, b.z, is_precise)};
}

KERNEL_FN place place_add(place a, place b, bool is_precise)
{
    return (place){wide_add(a.x, b.x, is_precise), wide_add(a.y, b.y, is_precise),
                   wide_add(a.z, b.z, is_precise)};
}

KERNEL_FN place place_subtract(place a, place b, bool is_precise)
{
    return (place){wide_subtract(a.x, b.x, is_precise), wide_subtract(a.y, b.y, is_precise),
                   wide_subtract(a.z, b.z, is_precise)};
}

KERNEL_FN wide wide_dot(place a, place b, bool is_precise)
{
    wide xy = wide_add(wide_multiply(a.x, b.x, is_precise), wide_multiply(a.y, b.y, is_precise),
                       is_precise);
    return wide_add(xy, wide_multiply(a.z, b.z, is_precise), is_precise);
}

KERNEL_FN place moved(place start, vec3 direction, vfloat distance, bool is_precise)
{
    return place_add(start, widen_place(scaled(direction, distance)), is_precise);
}

/* The low parts of a row, fetched only when they count. */
KERNEL_FN vrow gather_low_row(GLOBAL const float *table, vint index, bool is_precise)
{
    vfloat zero = splat(0.0f);
    return is_precise ? gather_row(table, index) : (vrow){zero, zero, zero, zero};
}

/* Applies three rows of a matrix, whose fourth column is a shift, to a point and a direction. The
 * rows' low parts follow them. */
KERNEL_FN void transform(GLOBAL const float *table, vint matrix, vmask mask, place *point,
                         vec3 *direction, bool is_precise)
{
    wide coordinates[3];
    vfloat components[3];
    for (int axis = 0; axis < 3; axis++) {
        vrow row = gather_row(table, matrix + 4 * axis);
        vrow low = gather_low_row(table, matrix + (12 + 4 * axis), is_precise);
        wide turned = wide_dot(make_place(xyz(row), xyz(low)), *point, is_precise);
        coordinates[axis] = wide_add(turned, (wide){row.w, low.w}, is_precise);
        components[axis] = dot3(xyz(row), *direction);
    }
    place image = {coordinates[0], coordinates[1], coordinates[2]};
    *point = select_place(mask, image, *point, is_precise);
    *direction = select_vec3(mask, (vec3){components[0], components[1], components[2]}, *direction);
}

#endif
