/* Kernels that exist to test the lanes and the device layer. */
#ifndef MOTE_TESTS_TRIAL_H
#define MOTE_TESTS_TRIAL_H

#include "kernels/lanes/program.h"
#include "kernels/lanes/types.h"

enum {
    OP_DIVIDE,
    OP_MULTIPLY_SUBTRACT,
    OP_SQRT,
    OP_FLOOR,
    OP_TRUNCATE,
    OP_MIN,
    OP_MAX,
    OP_CLAMP,
    OP_ABS,
    OP_WITH_SIGN,
    OP_MASKS,
    OP_INTEGER_SPREAD,
    OP_PRODUCT_LOW,
    OP_PRODUCT_HIGH,
    OP_GATHER,
    OP_GATHER_SHORT,
    OP_GATHER_PAIR,
    OP_GATHER_ROW,
    OP_SET_LANES,
    OP_LOG,
    OP_EXP,
    OP_SINE,
    OP_COSINE,
    OP_ANGLE,
    /* These two break the rules on purpose. */
    OP_LANE_DEPENDENT,
    OP_WRONG_IN_OPENCL
};

#define TRIAL_FACTOR 0xd2511f53U

typedef struct {
    int32_t operation, group_items;
} trial_params;

#define TRIAL_KERNELS(X) X(apply, trial_params, 3) X(add_reversed, trial_params, 1)

#endif
