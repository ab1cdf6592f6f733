/* Integers that many workers add to. A worker is a work-item, or a CPU thread with its lanes. */
#ifndef MOTE_KERNELS_COUNTERS_H
#define MOTE_KERNELS_COUNTERS_H

#include "kernels/lanes/lanes.h"

/* The largest amount that add_counts takes; anything more is an overflow. */
#define MAX_COUNT 0x1p62f

#ifdef __OPENCL_C_VERSION__

#define WORKER_INDEX ((int)get_global_id(0))
#define fetch_add(counter, amount) atomic_add((counter), (amount))
#define raise_flags(flags, raised) atomic_or((flags), (raised))
#define read_flags(flags) atomic_or((flags), 0)

/* Two 32-bit adds with a carry, since not every device has 64-bit atomics. */
KERNEL_FN bool add_counts(GLOBAL uint64_t *sums, vint index, vfloat amount, vmask mask,
                          bool is_shared)
{
    if (!mask)
        return false;
    ulong count = (ulong)min_float(amount, MAX_COUNT);
    volatile GLOBAL uint *halves = (volatile GLOBAL uint *)(sums + index);
    uint low = (uint)count;
    uint high = (uint)(count >> 32) + (atomic_add(halves, low) > ~low ? 1U : 0U);
    return (high != 0U && atomic_add(halves + 1, high) > ~high) || amount > MAX_COUNT;
}

#else

#define WORKER_INDEX GROUP_INDEX
#define fetch_add(counter, amount) __atomic_fetch_add((counter), (amount), __ATOMIC_RELAXED)
#define raise_flags(flags, raised) __atomic_fetch_or((flags), (raised), __ATOMIC_RELAXED)
#define read_flags(flags) __atomic_load_n((flags), __ATOMIC_RELAXED)

/* Quicker than a loop over most of the lanes, whose length cannot be predicted. */
KERNEL_FN unsigned add_every_lane(uint64_t *sums, vint index, vfloat amount)
{
    typedef int64_t quad __attribute__((vector_size(32)));
    typedef float short_quad __attribute__((vector_size(16)));
    lane_words bins;
    spill(&bins, index);
    union {
        vfloat whole;
        short_quad parts[LANES / 4];
    } amounts = {amount};
    union {
        quad parts[LANES / 4];
        uint64_t lanes[LANES];
    } counts;
#pragma GCC unroll 4
    for (int part = 0; part < LANES / 4; part++)
        counts.parts[part] = __builtin_convertvector(amounts.parts[part], quad);
    __asm__("" : "+m"(counts));
    unsigned overflows = 0;
#pragma GCC unroll 16
    for (int lane = 0; lane < LANES; lane++)
        overflows += (sums[bins.words[lane]] += counts.lanes[lane]) < counts.lanes[lane];
    return overflows;
}

/* `sums` has room for MAX_LANES at least. Adds the whole part of each amount, which is not
 * negative, to sums[index]. Returns whether a sum overflowed: sums only grow, so that does not
 * depend on the order of the adds. */
KERNEL_FN bool add_counts(uint64_t *sums, vint index, vfloat amount, vmask mask, bool is_shared)
{
    unsigned overflows = any_lane(mask & (amount > MAX_COUNT));
    vfloat whole = min_float(amount, splat(MAX_COUNT));
    if (!is_shared && count_lanes(mask) > LANES / 4)
        return overflows + add_every_lane(sums, select_int(mask, index, lane_numbers()),
                                          float_if(mask, whole)) !=
               0;
    lane_words bins;
    lane_words amounts;
    spill(&bins, index);
    spill(&amounts, bits_of(whole));
    FOR_SET_LANES (lane, mask) {
        uint64_t count = (uint64_t)(int64_t)amounts.floats[lane];
        uint64_t *sum = &sums[bins.words[lane]];
        overflows += is_shared ? fetch_add(sum, count) > ~count : (*sum += count) < count;
    }
    return overflows != 0;
}

#endif
#endif
