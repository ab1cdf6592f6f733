/* Elementary functions for set-up code. The C library's differ in the last bit between machines;
 * these use only operations that IEEE 754 fixes, and are good to a few ulp. */
#ifndef MOTE_BASE_EXACT_MATH_H
#define MOTE_BASE_EXACT_MATH_H

#define MOTE_PI 3.14159265358979323846

double exact_exp(double value);
double exact_log(double value);

/* Of an angle in turns (one turn is 2 pi). Exact at multiples of a quarter. */
double exact_sin_turns(double turns);
double exact_cos_turns(double turns);

#endif
