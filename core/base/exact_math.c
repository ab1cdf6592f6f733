#include "core/base/exact_math.h"

#include <math.h>

/* ln 2 in two parts; small multiples of the first are exact. */
static const double ln2_high = 0x1.62e42feep-1;
static const double ln2_low = 0x1.a39ef35793c76p-33;

double exact_exp(double value)
{
    value = fmax(fmin(value, 800.0), -800.0);
    double doublings = floor(value / ln2_high + 0.5);
    double rest = (value - doublings * ln2_high) - doublings * ln2_low;
    double series = 1.0;
    for (int term = 16; term > 0; term--)
        series = 1.0 + series * rest / term;
    return ldexp(series, (int)doublings);
}

double exact_log(double value)
{
    if (value <= 0.0)
        return -INFINITY;
    int exponent = 0;
    double mantissa = frexp(value, &exponent);
    if (mantissa * mantissa < 0.5) {
        mantissa *= 2.0;
        exponent--;
    }
    double s = (mantissa - 1.0) / (mantissa + 1.0);
    double series = 0.0;
    for (int power = 25; power > 0; power -= 2)
        series = 1.0 / power + series * s * s;
    return (2.0 * s * series + exponent * ln2_low) + exponent * ln2_high;
}

/* The sine of an angle that has been advanced by whole quarters of a turn. */
static double advanced_sine(double turns, int advance)
{
    turns -= trunc(turns);
    double quarters = floor(turns * 4.0 + 0.5);
    double x = (turns - quarters * 0.25) * (2.0 * MOTE_PI);
    int quadrant = ((int)quarters + advance + 8) % 4;
    int is_cosine = quadrant % 2;
    double series = 1.0;
    for (int power = 21 - is_cosine; power > 1; power -= 2)
        series = 1.0 - series * x * x / (power * (power - 1));
    double magnitude = is_cosine ? series : series * x;
    return quadrant < 2 ? magnitude : 0.0 - magnitude;
}

double exact_sin_turns(double turns)
{
    return advanced_sine(turns, 0);
}

double exact_cos_turns(double turns)
{
    return advanced_sine(turns, 1);
}
