#include "kernels/lanes/elementary.h"
#include "kernels/lanes/moves.h"
#include "kernels/lanes/products.h"
#include "tests/device/kernels/trial.h"

/* Where a > b, a + 1: by way of single lanes. */
KERNEL_FN vfloat through_set_lanes(vfloat a, vfloat b)
{
    vmask chosen = a > b;
    int visited = 0;
    vint earlier = lanes_before(chosen);
    FOR_SET_LANES (each, chosen) {
        LANE(a, each) += LANE(earlier, each) == visited ? 1.0f : 0.0f;
        visited++;
    }
    bool is_counted = visited == count_lanes(chosen) && (visited > 0) == any_lane(chosen);
    return is_counted ? a : splat(-1e9f);
}

KERNEL_FN vfloat lane_operation(int operation, vfloat a, vfloat b, GLOBAL const float *table)
{
    vspread high;
    vspread low = multiply_wide(spread((vuint)bits_of(a)), TRIAL_FACTOR, &high);
    switch (operation) {
    case OP_DIVIDE:
        return a / b;
    case OP_MULTIPLY_SUBTRACT:
        return a * b - a;
    case OP_SQRT:
        return sqrt_float(a);
    case OP_FLOOR:
        return floor_float(a);
    case OP_TRUNCATE:
        return to_float(to_int(a));
    case OP_MIN:
        return min_float(a, b);
    case OP_MAX:
        return max_float(a, b);
    case OP_CLAMP:
        return clamp_float(a, splat(-1.0f), splat(2.0f));
    case OP_ABS:
        return abs_float(a);
    case OP_WITH_SIGN:
        return with_sign_of(a, b);
    case OP_MASKS:
        return float_if((mask_not(a < b) & all_lanes()) | no_lanes(), a);
    case OP_INTEGER_SPREAD:
        return to_float(max_int(to_int(a), to_int(b)) - min_int(to_int(a), to_int(b)));
    case OP_PRODUCT_LOW:
        return to_float((vint)(unspread(low) >> 8));
    case OP_PRODUCT_HIGH:
        return to_float((vint)(unspread(high) & 0xffffffU));
    case OP_GATHER:
        return gather_float(table, to_int(a));
    case OP_GATHER_SHORT:
        return gather_short(table, to_int(a));
    case OP_GATHER_PAIR: {
        vint second;
        vint first = gather_pair((GLOBAL const int32_t *)table, to_int(a) & ~1, &second);
        return float_from_bits(select_int((to_int(a) & 1) == 0, first, second));
    }
    case OP_GATHER_ROW: {
        vrow row = gather_row(table, to_int(a) & ~3);
        vint column = to_int(a) & 3;
        return float_if(column == 0, row.x) + float_if(column == 1, row.y) +
               float_if(column == 2, row.z) + float_if(column == 3, row.w);
    }
    default:
        return through_set_lanes(a, b);
    }
}

KERNEL_FN vfloat function_of(int operation, vfloat a, vfloat b)
{
    vfloat sine;
    vfloat cosine;
    switch (operation) {
    case OP_LOG:
        return log_float(a);
    case OP_EXP:
        return exp_float(a);
    case OP_SINE:
    case OP_COSINE:
        sincos_turns(a, &sine, &cosine);
        return operation == OP_SINE ? sine : cosine;
    case OP_ANGLE:
        return angle_turns(a, b);
    case OP_LANE_DEPENDENT:
        return a + to_float(lane_numbers());
    default:
        return float_from_bits(bits_of(a) + (LANES == 1));
    }
}

KERNEL void apply(KERNEL_PARAMS(trial_params), GLOBAL const float *first,
                  GLOBAL const float *second, GLOBAL float *results)
{
    FOR_ITEMS (i, params.group_items) {
        int item = GROUP_INDEX * params.group_items + i;
        vfloat a = load_float(first + item);
        vfloat b = load_float(second + item);
        store_float(results + item, params.operation < OP_LOG
                                        ? lane_operation(params.operation, a, b, second)
                                        : function_of(params.operation, a, b));
    }
}

/* Adds to each of a group's values the number of the item opposite, passed through local memory. */
KERNEL void add_reversed(KERNEL_PARAMS(trial_params), GLOBAL float *values)
{
    int first = GROUP_INDEX * params.group_items;
    FOR_EACH_ITEM (i, params.group_items)
        local_memory[i] = (float)(first + i);
    group_barrier();
    FOR_EACH_ITEM (i, params.group_items)
        values[first + i] += local_memory[params.group_items - 1 - i];
}

EXPORT_KERNELS(TRIAL_KERNELS)
