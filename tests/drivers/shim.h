/* The linker puts shim.c between the core and its clock, its allocator and its threads. */
#ifndef MOTE_TESTS_DRIVERS_SHIM_H
#define MOTE_TESTS_DRIVERS_SHIM_H

#include <stdint.h>

/* The core reads the posing driver's clock, on which a launch on the CPU takes this long. So no
 * test depends on how fast or how busy the machine is. */
extern int64_t cpu_launch_microseconds;

/* Counts allocations and new threads from now on, and fails that one, counted from 1; 0 for none.
 */
void watch_allocations(long failing);

typedef struct {
    long asked, leaked;
} allocation_count;

allocation_count stop_watching_allocations(void);

#endif
