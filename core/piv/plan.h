/* The passes that settings ask for, fitted to an image. */
#ifndef MOTE_PIV_PLAN_H
#define MOTE_PIV_PLAN_H

#include "core/base/error.h"
#include "kernels/piv/params.h"
#include "mote/piv.h"

typedef struct {
    node_grid grid;
    int iterations;
    int reach_x, reach_y;   /* the user's limits on the search, or 0 */
    float taper_x, taper_y; /* px over which a window's weight falls from one to zero */
} piv_pass;

typedef struct {
    piv_pass passes[MOTE_LIST_SIZE];
    int pass_count, skipped_passes;
    bool blends;      /* the last two passes */
    int taps;         /* of the interpolation */
    float noise_gain; /* of the last pass */
    float sharpening; /* that undoes the interpolation's blur */
    float bias;       /* px that interpolation gets wrong even in a perfect image */
} piv_plan;

/* Refuses values outside the ranges of the setting table, which a C caller could give. */
mote_status check_piv_settings(const mote_piv_settings *settings, mote_error *error);

mote_status plan_passes(const mote_piv_settings *settings, int width, int height, piv_plan *plan,
                        mote_error *error);

/* Planes whose rows are `span` floats and `gutter` zeros, with `guard` rows above and below. */
plane_layout guarded_layout(int width, int height, int span, int gutter, int guard);

static inline int round_up(int value, int step)
{
    return (value + step - 1) / step * step;
}

#endif
