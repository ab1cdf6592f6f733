/* How a program's kernels are listed for the host. A program names them once,
 *     #define PIV_KERNELS(X) X(deform, deform_params, 3) X(correlate, correlate_params, 5)
 * with each one's parameter struct and number of buffers. That list makes the host's enum
 * (KERNEL_ENUMERATOR) and, at the end of the program's source, its table (EXPORT_KERNELS). */
#ifndef MOTE_KERNELS_PROGRAM_H
#define MOTE_KERNELS_PROGRAM_H

#ifdef __OPENCL_C_VERSION__
#define EXPORT_KERNELS(list)
#else

#include <stddef.h>

#define MAX_KERNEL_BUFFERS 10

typedef struct {
    int index, count;
    float *local_memory;
} native_group;

/* A table ends with an entry that has no name. */
typedef struct {
    const char *name;
    size_t params_size;
    int buffer_count;
    void (*run_group)(const native_group *group, const void *params, void *const *buffers);
} native_kernel;

#define KERNEL_ENUMERATOR(name, params_type, buffer_count) KERNEL_##name,

#define BUFFERS_1 buffers[0]
#define BUFFERS_2 BUFFERS_1, buffers[1]
#define BUFFERS_3 BUFFERS_2, buffers[2]
#define BUFFERS_4 BUFFERS_3, buffers[3]
#define BUFFERS_5 BUFFERS_4, buffers[4]
#define BUFFERS_6 BUFFERS_5, buffers[5]
#define BUFFERS_7 BUFFERS_6, buffers[6]
#define BUFFERS_8 BUFFERS_7, buffers[7]
#define BUFFERS_9 BUFFERS_8, buffers[8]
#define BUFFERS_10 BUFFERS_9, buffers[9]

#define KERNEL_ENTRY(name, params_type, buffer_count)                                              \
    static void run_##name(const native_group *group, const void *params, void *const *buffers)    \
    {                                                                                              \
        name(group, *(const params_type *)params, group->local_memory, BUFFERS_##buffer_count);    \
    }
#define KERNEL_ROW(name, params_type, buffer_count)                                                \
    {#name, sizeof(params_type), buffer_count, run_##name},

/* The build compiles a program once per instruction set, and names each table MOTE_KERNEL_TABLE. */
#define EXPORT_KERNELS(list)                                                                       \
    list(KERNEL_ENTRY) extern const native_kernel MOTE_KERNEL_TABLE[];                             \
    const native_kernel MOTE_KERNEL_TABLE[] = {list(KERNEL_ROW){NULL, 0, 0, NULL}};

#endif
#endif
