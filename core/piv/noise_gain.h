#ifndef MOTE_PIV_NOISE_GAIN_H
#define MOTE_PIV_NOISE_GAIN_H

#include "core/piv/plan.h"

/* The random error of a pass's vectors over the scatter that is seen inside their windows. */
double noise_gain(const piv_pass *pass);

#endif
