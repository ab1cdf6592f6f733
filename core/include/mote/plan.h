/* What could run where, and why not. Nothing of the job runs and none of its kernels is compiled,
 * though a device seen for the first time is self-tested. */
#ifndef MOTE_PLAN_H
#define MOTE_PLAN_H

#include "mote/recording.h"
#include "mote/transport.h"

typedef struct mote_prospect {
    char device[256];
    bool can_run;
    char verdict[sizeof(mote_error)]; /* what would happen there, or what stands in the way */
} mote_prospect;

/* The CPU, and then each OpenCL device. */
typedef struct mote_plan {
    int count;
    mote_prospect prospects[MOTE_MAX_DEVICES];
} mote_plan;

/* Open the job on "cpu". `settings` are those that it would run with. */
MOTE_API mote_status mote_transport_plan(mote_transport *run, const mote_device_settings *settings,
                                         mote_plan *plan, mote_error *error);
MOTE_API mote_status mote_piv_plan(mote_piv *piv, const mote_device_settings *settings,
                                   mote_plan *plan, mote_error *error);
MOTE_API mote_status mote_recording_plan(mote_recording *recording,
                                         const mote_device_settings *settings, mote_plan *plan,
                                         mote_error *error);

#endif
