/* What the posing driver's files share. */
#ifndef MOTE_TESTS_DRIVERS_OBJECTS_H
#define MOTE_TESTS_DRIVERS_OBJECTS_H

#include "tests/drivers/icd/pose.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_icd.h>
#include <stdbool.h>

/* The loader finds its table of functions at the start of every object. */
struct _cl_platform_id {
    const cl_icd_dispatch *table;
};

struct _cl_device_id {
    const cl_icd_dispatch *table;
    int number;
    int64_t used_bytes;
};

struct _cl_context {
    const cl_icd_dispatch *table;
    cl_device_id device;
    int children;
};

/* PoCL finishes each command at once, but it counts as pending until the host has waited for it. */
struct _cl_command_queue {
    const cl_icd_dispatch *table;
    cl_context context;
    bool is_timed;
    int64_t given, finished, last_launch; /* numbers of commands */
};

struct _cl_mem {
    const cl_icd_dispatch *table;
    cl_context context;
    cl_mem real;
    size_t bytes;
    cl_command_queue last_queue;
    int64_t last_command;
    void *mapped;
    size_t mapped_offset, mapped_bytes;
    cl_map_flags access;
};

struct _cl_program {
    const cl_icd_dispatch *table;
    cl_context context;
    char *source; /* which is also its binary */
    bool is_from_binary;
    cl_program real; /* NULL until it is built */
};

enum { MOST_ARGUMENTS = 16 };

struct _cl_kernel {
    const cl_icd_dispatch *table;
    cl_context context;
    cl_kernel real;
    cl_mem buffers[MOST_ARGUMENTS];
    size_t local_bytes[MOST_ARGUMENTS];
};

struct _cl_event {
    const cl_icd_dispatch *table;
    cl_context context;
    bool is_timed;
    cl_command_queue queue;
    int64_t command;
    cl_ulong start, end;
    int retains;
    cl_int outcome;
};

typedef struct {
    const cl_icd_dispatch *api;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
} real_driver;

extern cl_icd_dispatch posed_table;

/* Starts PoCL on first use. */
const real_driver *pocl(void);

/* Holds the driver's one lock until the end of the function. */
int lock_driver(void);
void unlock_driver(const int *unused);
#define ONE_AT_A_TIME const int held __attribute__((cleanup(unlock_driver), unused)) = lock_driver()

/* Counts a call, and gives the code with which it is to fail, if any. */
cl_int injected_failure(cl_device_id device);

#define MAY_FAIL(device)                                                                           \
    ONE_AT_A_TIME;                                                                                 \
    const cl_int injected = injected_failure(device);                                              \
    if (injected)                                                                                  \
    return injected

#define MAY_FAIL_TO_CREATE(device, code)                                                           \
    ONE_AT_A_TIME;                                                                                 \
    if (!succeeds(injected_failure(device), code))                                                 \
    return NULL

/* Stores the result in `code`, which may be NULL. */
bool succeeds(cl_int result, cl_int *code);
cl_int misuse(const char *what, cl_int code);
cl_int answer(const void *value, size_t bytes, size_t room, void *to, size_t *size);

/* Zeroed but for its table. `context` is NULL for a context. */
void *new_object(cl_context context, size_t bytes);
cl_int free_object(cl_context context, void *object);

void add_program_calls(cl_icd_dispatch *table);
void add_command_calls(cl_icd_dispatch *table);

#endif
