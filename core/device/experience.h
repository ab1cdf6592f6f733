/* What earlier runs have measured, and whether that makes a device worth going to. */
#ifndef MOTE_DEVICE_EXPERIENCE_H
#define MOTE_DEVICE_EXPERIENCE_H

#include "core/device/opencl.h"

/* A device must be this many times as fast as the CPU. */
#define CLEAR_MARGIN 1.25

/* Less work than this, in CPU seconds, is not worth loading a driver for. */
#define LEAST_WORK 0.5

/* For one device, driver, program and kind of job. Each figure is 0 until it is measured. */
typedef struct {
    double entry_seconds; /* to open the device and move in, once the program is compiled */
    double speedup;       /* over this CPU, with the copies */
    double waited;        /* CPU seconds of such jobs, each too small to pay for a first trial */
    cache_key program_key, job_key;
} experience;

experience recall_experience(const opencl_candidate *candidate, const kernel_program *source,
                             bool relaxed, uint64_t kind);
void remember_experience(const experience *known);

/* The least work, in CPU seconds still to come, for which the device is tried. */
double work_worth_moving(const experience *known);

#endif
