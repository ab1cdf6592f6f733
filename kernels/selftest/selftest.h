/* What the host and the self-test's kernel share. */
#ifndef MOTE_KERNELS_SELFTEST_H
#define MOTE_KERNELS_SELFTEST_H

#include "kernels/lanes/program.h"
#include "kernels/lanes/types.h"

/* Rows of the results. Simple properties come first, so the first to differ names the cause. */
enum {
    PROBE_INTEGERS,
    PROBE_CONVERSION,
    PROBE_SUM_ORDER,
    PROBE_CONTRACTION,
    PROBE_DIVISION,
    PROBE_SQUARE_ROOT,
    PROBE_ELEMENTARY,
    PROBE_LOCAL_MEMORY,
    PROBE_COUNT
};

typedef struct {
    int32_t group_samples; /* a multiple of MAX_LANES; local memory holds that many floats */
} probe_params;

#define SELFTEST_KERNELS(X) X(probe_arithmetic, probe_params, 1)

#endif
