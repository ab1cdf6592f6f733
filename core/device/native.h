/* The CPU as a device: a work-group is a call on one of its threads. */
#ifndef MOTE_DEVICE_NATIVE_H
#define MOTE_DEVICE_NATIVE_H

#include "core/device/device.h"

enum { MAX_THREADS = 4096 };

/* As written after "cpu:". */
const char *instruction_set_name(instruction_set isa);

bool instruction_set_is_available(instruction_set isa);
instruction_set widest_instruction_set(void);

/* OMP_NUM_THREADS, or else the cores that this process may use, up to its share of the machine's.
 */
int default_threads(int core_sharers);

device_traits native_describe(instruction_set isa, int threads);

/* Fills in a zeroed device. */
mote_status native_open(device *target, instruction_set isa, int threads, mote_error *error);

#endif
