/* Whether a device computes the same bits as the CPU. */
#ifndef MOTE_DEVICE_SELF_TEST_H
#define MOTE_DEVICE_SELF_TEST_H

#include "core/device/device.h"

extern const kernel_program selftest_program;

/* Points `flaw` at a clause that says what is wrong with the device, or at "". */
mote_status self_test(device *target, const char **flaw, mote_error *error);

#endif
