/* What peak.c and its kernels share. */
#ifndef MOTE_BENCH_PEAK_KERNELS_H
#define MOTE_BENCH_PEAK_KERNELS_H

#include "kernels/lanes/program.h"
#include "kernels/lanes/types.h"

/* Independent vectors in each step: enough to hide latency, and few enough to stay in registers. */
enum { CHAINS = 14 };

typedef struct {
    int32_t steps;
    int32_t words; /* of the table that are used; a power of two */
} peak_params;

#define PEAK_KERNELS(X)                                                                            \
    X(adds, peak_params, 2)                                                                        \
    X(multiplies, peak_params, 2)                                                                  \
    X(multiplies_and_adds, peak_params, 2)                                                         \
    X(divides, peak_params, 2)                                                                     \
    X(square_roots, peak_params, 2)                                                                \
    X(integer_operations, peak_params, 2)                                                          \
    X(wide_multiplies, peak_params, 2)                                                             \
    X(gathers, peak_params, 2)                                                                     \
    X(row_gathers, peak_params, 2)                                                                 \
    X(reads, peak_params, 2)                                                                       \
    X(unaligned_reads, peak_params, 2)                                                             \
    X(copies, peak_params, 2)                                                                      \
    X(dependent_loads, peak_params, 2)

#endif
