/* Which OpenCL devices get work. */
#ifndef MOTE_DEVICE_CHOICE_H
#define MOTE_DEVICE_CHOICE_H

#include "core/device/opencl.h"

/* Succeeds if the device may run exact kernels; otherwise `reason` is a clause that says why not.
 * The self-test runs once for a device and driver, and its verdict is cached. */
mote_status admit_exact(const opencl_candidate *candidate, mote_error *reason);

#endif
