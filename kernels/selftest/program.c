/* Probes each property of arithmetic that equal bits rest on, with pseudo-random operands. */
#include "kernels/lanes/elementary.h"
#include "kernels/lanes/products.h"
#include "kernels/selftest/selftest.h"

KERNEL_FN vuint scramble(vuint value)
{
    vspread high;
    vspread low = multiply_wide(spread(value ^ 0x9e3779b9U), 0xd2511f53U, &high);
    low = multiply_wide(xor_three(low, high, 0U), 0xcd9e8d57U, &high);
    return unspread(low) ^ unspread(high);
}

/* Any mantissa, between 2^-8 and 2^8. */
KERNEL_FN vfloat operand_from(vuint bits)
{
    return float_from_bits((vint)(bits >> 5) + ((127 - 8) << 23));
}

KERNEL_FN vint elementary_bits(vfloat a, vfloat b)
{
    vfloat sine;
    vfloat cosine;
    sincos_turns(b, &sine, &cosine);
    return bits_of(log_float(a)) ^ bits_of(exp_float(a - b)) ^ bits_of(angle_turns(sine, cosine));
}

KERNEL_FN void probe_operations(vint sample, GLOBAL int32_t *results, int row)
{
    vuint bits = scramble((vuint)sample);
    vfloat a = operand_from(bits);
    vfloat b = operand_from(scramble(bits));
    vfloat c = operand_from(scramble(~bits));
    store_int(results + PROBE_INTEGERS * row, (vint)bits);
    store_int(results + PROBE_CONVERSION * row,
              bits_of(to_float((vint)bits)) ^ to_int(a - b) ^ bits_of(floor_float(b - c)));
    store_int(results + PROBE_SUM_ORDER * row, bits_of((a + b) - a));
    store_int(results + PROBE_CONTRACTION * row, bits_of(a * b - c));
    store_int(results + PROBE_DIVISION * row, bits_of(a / b) ^ bits_of(c / 3.0f));
    store_int(results + PROBE_SQUARE_ROOT * row, bits_of(sqrt_float(a)));
    store_int(results + PROBE_ELEMENTARY * row, elementary_bits(a, b));
}

KERNEL void probe_arithmetic(KERNEL_PARAMS(probe_params), GLOBAL int32_t *results)
{
    int count = params.group_samples;
    int row = GROUP_COUNT * count;
    int first = GROUP_INDEX * count;
    FOR_ITEMS (i, count) {
        probe_operations(lane_items(first + i), results + first + i, row);
        store_float(local_memory + i, to_float(lane_items(first + i)));
    }
    group_barrier();
    FOR_ITEMS (i, count)
        store_int(results + PROBE_LOCAL_MEMORY * row + first + i,
                  to_int(gather_float(local_memory, count - 1 - lane_items(i))));
}

EXPORT_KERNELS(SELFTEST_KERNELS)
