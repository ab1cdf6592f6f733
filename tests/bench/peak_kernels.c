/* Loops that do one kind of work and nothing else, in the language of Mote's own kernels. Each
 * takes its inputs from `table` and leaves its results in `sink`, so that none can be left out. */
#include "tests/bench/peak_kernels.h"

#include "kernels/lanes/pixels.h"
#include "kernels/lanes/products.h"

#define PEAK_KERNEL(name) KERNEL void name(KERNEL_PARAMS(peak_params), float *table, float *sink)

/* Applies `operation` to every chain in every step. */
KERNEL_FN void repeat(vfloat (*operation)(vfloat value, vfloat one, int chain), int steps,
                      const float *table, float *sink)
{
    const vfloat one = load_float(table + CHAINS * LANES);
    vfloat values[CHAINS];
    UNROLLED
    for (int chain = 0; chain < CHAINS; chain++)
        values[chain] = load_float(table + chain * LANES);
    for (int step = 0; step < steps; step++) {
        UNROLLED
        for (int chain = 0; chain < CHAINS; chain++)
            values[chain] = operation(values[chain], one, chain);
    }
    UNROLLED
    for (int chain = 0; chain < CHAINS; chain++)
        store_float(sink + chain * LANES, values[chain]);
}

#define ARITHMETIC_KERNEL(name, next)                                                              \
    static inline vfloat step_##name(vfloat x, vfloat one, int chain)                              \
    {                                                                                              \
        (void)one, (void)chain;                                                                    \
        return (next);                                                                             \
    }                                                                                              \
    PEAK_KERNEL(name)                                                                              \
    {                                                                                              \
        repeat(step_##name, params.steps, table, sink);                                            \
    }

/* Keeps the compiler from merging one step's integer operations with the next one's. */
KERNEL_FN vfloat opaque(vuint value)
{
#ifdef __x86_64__
    __asm__("" : "+v"(value));
#elif defined(__aarch64__)
    __asm__("" : "+w"(value));
#else
    __asm__("" : "+m"(value));
#endif
    return (vfloat)value;
}

ARITHMETIC_KERNEL(adds, x + one)
ARITHMETIC_KERNEL(multiplies, (x * one))
ARITHMETIC_KERNEL(multiplies_and_adds, chain % 2 ? x + one : x * one)
ARITHMETIC_KERNEL(divides, x / one)
ARITHMETIC_KERNEL(square_roots, sqrt_float(x))
ARITHMETIC_KERNEL(integer_operations,
                  opaque(chain % 2 ? (vuint)x + (vuint)one : (vuint)x ^ (vuint)one))

/* Half as many chains, since each may take two registers. */
PEAK_KERNEL(wide_multiplies)
{
    vspread values[CHAINS / 2];
    for (int chain = 0; chain < CHAINS / 2; chain++)
        values[chain] = spread((vuint)load_float(table + chain * LANES));
    for (int step = 0; step < 2 * params.steps; step++) {
        UNROLLED
        for (int chain = 0; chain < CHAINS / 2; chain++)
            (void)multiply_wide(values[chain], 0xd2511f53U, &values[chain]);
    }
    for (int chain = 0; chain < CHAINS / 2; chain++)
        store_float(sink + chain * LANES, (vfloat)unspread(values[chain]));
}

/* Golden-ratio strides scatter the places without a load or a long chain of operations. */
KERNEL_FN vint next_places(vuint *state, int words)
{
    *state += (vuint)lane_numbers() * 0x3c6ef372U + 0x9e3779b9U;
    return (vint)(*state >> (32 - __builtin_ctz((unsigned)words)));
}

PEAK_KERNEL(gathers)
{
    vuint state = (vuint)bits_of(load_float(sink));
    vint sum = splat_int(0);
    for (int step = 0; step < params.steps * CHAINS; step++)
        sum ^= bits_of(gather_float(table, next_places(&state, params.words)));
    store_float(sink, (vfloat)state);
    store_float(sink + LANES, (vfloat)sum);
}

PEAK_KERNEL(row_gathers)
{
    vuint state = (vuint)bits_of(load_float(sink));
    vint sum = splat_int(0);
    for (int step = 0; step < params.steps * CHAINS; step++) {
        vrow row = gather_row(table, next_places(&state, params.words) & ~3);
        sum ^= (bits_of(row.x) ^ bits_of(row.y)) ^ (bits_of(row.z) ^ bits_of(row.w));
    }
    store_float(sink, (vfloat)state);
    store_float(sink + LANES, (vfloat)sum);
}

/* A step goes through the whole table. */
KERNEL_FN void read_table(peak_params params, const float *table, float *sink)
{
    vint sums[8] = {splat_int(0)};
    for (int step = 0; step < params.steps; step++) {
        for (const float *at = table; at < table + params.words; at += 8 * LANES) {
            UNROLLED
            for (int part = 0; part < 8; part++)
                sums[part] += bits_of(load_float(at + part * LANES));
        }
    }
    for (int part = 0; part < 8; part++)
        store_float(sink + part * LANES, (vfloat)sums[part]);
}

PEAK_KERNEL(reads)
{
    read_table(params, table, sink);
}

PEAK_KERNEL(unaligned_reads)
{
    read_table(params, table + 1, sink);
}

/* From the table's first half to its second, scaled so that it does not become a memcpy. */
PEAK_KERNEL(copies)
{
    const vfloat one = load_float(table);
    const int half = params.words / 2;
    for (int step = 0; step < params.steps; step++) {
        for (float *at = table; at < table + half; at += 4 * LANES) {
            UNROLLED
            for (int part = 0; part < 4; part++)
                store_float(at + half + part * LANES, load_float(at + part * LANES) * one);
        }
    }
    store_float(sink, one);
}

/* The table holds one cycle through its cache lines. The walk goes on where the last one ended. */
PEAK_KERNEL(dependent_loads)
{
    const uint32_t *next = (const uint32_t *)table;
    uint32_t *resume = (uint32_t *)sink;
    uint32_t at = *resume;
    for (int step = 0; step < params.steps; step++)
        at = next[at];
    *resume = at;
}

EXPORT_KERNELS(PEAK_KERNELS)
