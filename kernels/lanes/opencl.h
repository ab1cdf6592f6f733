/* Lanes in OpenCL C 1.2: one lane per work-item. native.h documents each operation. */
#if defined(__OPENCL_C_VERSION__) && !defined(MOTE_KERNELS_OPENCL_H)
#define MOTE_KERNELS_OPENCL_H

#include "kernels/lanes/program.h"
#include "kernels/lanes/types.h"

#ifndef MOTE_RELAXED
#pragma OPENCL FP_CONTRACT OFF
#endif

#define LANES 1
#define PACKS 1
#define GLOBAL __global
#define LOCAL __local
#define KERNEL __kernel
/* On NVIDIA's GPUs a real call puts all that it can reach, the params too, in off-chip memory. */
#if (defined(__NV_CL_C_VERSION) || defined(__NVPTX__)) && !defined(TOO_LARGE_TO_INLINE)
#define KERNEL_FN static inline __attribute__((always_inline))
#define RARE_FN KERNEL_FN
#else
#define KERNEL_FN static inline
#define RARE_FN static
#endif
#define KERNEL_PARAMS(type) const type params, __local float *local_memory
#define GROUP_INDEX ((int)get_group_id(0))
#define GROUP_COUNT ((int)get_num_groups(0))
#define FOR_ITEMS(item, count)                                                                     \
    for (int item = (int)get_local_id(0); item < (count); item += (int)get_local_size(0))
#define FOR_EACH_ITEM(item, count) FOR_ITEMS (item, count)
#define FOR_SET_LANES(lane, mask) for (int lane = 0; lane < ((mask) != 0); lane++)
#define LANE(value, lane) (value)
#define group_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

typedef float vfloat;
typedef int vint;
typedef uint vuint;
typedef int vmask;

typedef struct {
    vfloat x, y, z, w;
} vrow;

/* Macros, because OpenCL C 1.2 has no pointer that serves every address space. */
#define load_float(address) (*(address))
#define load_int(address) (*(address))
#define store_float(address, value) (*(address) = (value))
#define store_int(address, value) (*(address) = (value))
#define copy_lane(to, to_lane, from, from_lane) (*(to) = *(from))
#define gather_float(table, index) ((table)[index])
#define gather_int(table, index) ((table)[index])

#define splat(value) ((float)(value))
#define splat_int(value) ((int)(value))
#define splat_uint(value) ((uint)(value))
#define lane_numbers() 0
#define bits_of(value) as_int(value)
#define float_from_bits(bits) as_float(bits)
#define to_float(value) ((float)(value))
#define to_int(value) ((int)(value))
#define any_lane(mask) ((mask) != 0)
#define count_lanes(mask) ((mask) != 0)
#define sqrt_float(value) sqrt(value)
#define floor_float(value) floor(value)

KERNEL_FN vfloat select_float(vmask mask, vfloat if_set, vfloat if_clear)
{
    return mask ? if_set : if_clear;
}

KERNEL_FN vint select_int(vmask mask, vint if_set, vint if_clear)
{
    return mask ? if_set : if_clear;
}

KERNEL_FN vfloat min_float(vfloat a, vfloat b)
{
    return a < b ? a : b;
}

KERNEL_FN vfloat max_float(vfloat a, vfloat b)
{
    return a > b ? a : b;
}

KERNEL_FN vrow gather_row(GLOBAL const float *table, vint index)
{
    float4 row = *(GLOBAL const float4 *)(table + index);
    return (vrow){row.x, row.y, row.z, row.w};
}

KERNEL_FN vrow gather_two_rows(GLOBAL const float *table, vint index, vrow *second)
{
    *second = gather_row(table + 4, index);
    return gather_row(table, index);
}

#endif
