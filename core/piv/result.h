/* Turns the last pass's nodes, in pixels with y down, into the dataset that users get. */
#ifndef MOTE_PIV_RESULT_H
#define MOTE_PIV_RESULT_H

#include "core/base/arena.h"
#include "core/device/thread_pool.h"
#include "core/piv/calibration.h"
#include "core/piv/gradients.h"
#include "core/piv/plan.h"

enum { RESULT_PLANES = NODE_UNCERTAINTY + 2 - NODE_KIND, RESULT_ARRAYS = 12 };

typedef struct {
    plane_layout nodes;
    float *planes;            /* a copy of the device's, from NODE_KIND on */
    double velocity_scale;    /* of one pixel per frame */
    double least_uncertainty; /* of a replaced vector, px */
    bool smooth_gradients;

    float *velocity, *uncertainty, *speed, *peak_ratio, *correlation;
    uint8_t *flags, *hidden;
    derived_fields derived;
    mote_array arrays[RESULT_ARRAYS];
    mote_dataset dataset;
    mote_piv_diagnostics diagnostics;
} piv_result;

mote_status set_up_result(piv_result *result, arena *memory, const mote_piv_settings *settings,
                          const piv_plan *plan, const calibration *view, mote_error *error);

/* Fills the dataset and the diagnostics from `planes`. */
void finish_result(piv_result *result, thread_pool *threads);

/* diagnostics.c: from the flags and the velocity. */
void diagnose_result(piv_result *result);

#endif
