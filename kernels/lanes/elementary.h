/* Elementary functions from + - * / alone, because built-in ones differ between devices. Each is
 * a reduction to a short interval and a truncated series, good to a few ulp. */
#ifndef MOTE_KERNELS_ELEMENTARY_H
#define MOTE_KERNELS_ELEMENTARY_H

#include "kernels/lanes/lanes.h"

/* ln 2 in two parts; small multiples of the first are exact. */
#define LN2_HIGH 0.693359375f
#define LN2_LOW (-2.12194440e-4f)
#define TWO_PI 6.28318531f

/* For positive, normal values. With m in [sqrt(1/2), sqrt(2)), ln m = 2 atanh((m-1) / (m+1)). */
KERNEL_FN vfloat log_float(vfloat value)
{
    const int sqrt_half_bits = 0x3f3504f3;
    vint shifted = bits_of(value) - sqrt_half_bits;
    vfloat exponent = to_float(shifted >> 23);
    vfloat mantissa = float_from_bits((shifted & 0x7fffff) + sqrt_half_bits);
    vfloat s = (mantissa - 1.0f) / (mantissa + 1.0f);
    vfloat s2 = s * s;
    vfloat tail = s2 * (0.666666667f + s2 * (0.4f + s2 * (0.285714286f + s2 * 0.222222222f)));
    return (s * tail + exponent * LN2_LOW + (s + s)) + exponent * LN2_HIGH;
}

/* The argument is clamped to +-80, which keeps the result normal. */
KERNEL_FN vfloat exp_float(vfloat value)
{
    value = clamp_float(value, splat(-80.0f), splat(80.0f));
    vfloat doublings = floor_float(value * 1.44269504f + 0.5f);
    vfloat r = (value - doublings * LN2_HIGH) - doublings * LN2_LOW;
    vfloat tail = 0.0416666667f + r * (8.33333333e-3f + r * (1.38888889e-3f + r * 1.98412698e-4f));
    vfloat series = 1.0f + r * (1.0f + r * (0.5f + r * (0.166666667f + r * tail)));
    return series * float_from_bits((to_int(doublings) + 127) << 23);
}

/* Sine and cosine of an angle in turns (one turn is 2 pi), of magnitude below 2^20. */
KERNEL_FN void sincos_turns(vfloat turns, vfloat *sine, vfloat *cosine)
{
    vfloat quarters = floor_float(turns * 4.0f + 0.5f);
    vfloat x = (turns - quarters * 0.25f) * TWO_PI;
    vfloat x2 = x * x;
    vfloat sine_tail = 8.33333333e-3f + x2 * (-1.98412698e-4f + x2 * 2.75573192e-6f);
    vfloat cosine_tail = 0.0416666667f + x2 * (-1.38888889e-3f + x2 * 2.48015873e-5f);
    vfloat s = x + x * x2 * (-0.166666667f + x2 * sine_tail);
    vfloat c = 1.0f + x2 * (-0.5f + x2 * cosine_tail);
    vuint quadrant = (vuint)to_int(quarters);
    vmask swapped = (quadrant & 1U) != 0U;
    *sine = float_from_bits(bits_of(select_float(swapped, c, s)) ^ (vint)((quadrant & 2U) << 30));
    *cosine = float_from_bits(bits_of(select_float(swapped, s, c)) ^
                              (vint)(((quadrant + 1U) & 2U) << 30));
}

/* The angle of (x, y) in turns, from 0 to 1; zero at the origin. */
KERNEL_FN vfloat angle_turns(vfloat x, vfloat y)
{
    vfloat shorter = min_float(abs_float(x), abs_float(y));
    vfloat longer = max_float(max_float(abs_float(x), abs_float(y)), splat(1e-30f));
    vmask past_sixteenth = shorter > longer * 0.414213562f;
    vfloat t = select_float(past_sixteenth, shorter - longer, shorter) /
               select_float(past_sixteenth, shorter + longer, longer);
    vfloat t2 = t * t;
    vfloat tail = 0.111111111f + t2 * (-0.0909090909f + t2 * (0.0769230769f - t2 * 0.0666666667f));
    vfloat series = t + t * t2 * (-0.333333333f + t2 * (0.2f + t2 * (-0.142857143f + t2 * tail)));
    vfloat turns = series * 0.159154943f + float_if(past_sixteenth, splat(0.125f));
    turns = select_float(abs_float(y) > abs_float(x), 0.25f - turns, turns);
    turns = select_float(x < 0.0f, 0.5f - turns, turns);
    return select_float(y < 0.0f, 1.0f - turns, turns);
}

#endif
