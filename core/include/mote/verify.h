/* Checks on this machine that every device gives the same bits. */
#ifndef MOTE_VERIFY_H
#define MOTE_VERIFY_H

#include "mote/device.h"

typedef enum mote_verify_outcome {
    MOTE_VERIFY_AGREES,
    MOTE_VERIFY_DIFFERS,
    MOTE_VERIFY_FAILED,     /* the run ended in an error */
    MOTE_VERIFY_TURNED_DOWN /* the device never gets exact work, so it was not run */
} mote_verify_outcome;

typedef struct mote_verify_run {
    const char *problem, *device;
    int threads; /* 0 on an OpenCL device */
    mote_verify_outcome outcome;
    uint64_t digest;    /* of all results, if it ran */
    const char *reason; /* why it did not, or "" */
} mote_verify_run;

/* `run` is valid during the call. */
typedef void mote_verify_listener(void *context, const mote_verify_run *run);

/* Solves each built-in problem with every instruction set on one and two threads, and on every
 * OpenCL device, and tells the listener of each run. A problem's first run is its reference.
 * Fails with MOTE_RUN_FAILED, after the last run, if any differed or failed. */
MOTE_API mote_status mote_verify(mote_verify_listener *listener, void *context, mote_error *error);

#endif
