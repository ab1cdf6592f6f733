/* What a kind of device implements. device.c checks every request before passing it on. */
#ifndef MOTE_DEVICE_BACKEND_H
#define MOTE_DEVICE_BACKEND_H

#include "core/base/arena.h"
#include "core/device/device.h"

struct device_buffer {
    device_buffer *next;
    size_t bytes;
    arena memory;
    void *handle; /* the backend's */
    void *mapped; /* NULL unless the host has it on loan */
    size_t bytes_to_return;
    uint64_t last_command; /* these two are the backend's too */
    bool is_mapped_aside;
};

struct device_program {
    device_program *next;
    const kernel_program *source;
    const native_kernel *kernels; /* names and signatures, which are the same on every target */
    int kernel_count;
    bool is_compiled_anew;
    double compile_seconds;
    void *handle; /* the backend's */
};

typedef struct {
    timeline_event event;
    void *handle; /* the backend's */
} timed_command;

typedef struct device_backend {
    /* Also frees what a failed open, load or allocate left behind. */
    void (*close)(device *target);
    mote_status (*load)(device *target, device_program *program, mote_error *error);
    mote_status (*allocate)(device *target, device_buffer *buffer, mote_error *error);
    void (*release)(device *target, device_buffer *buffer);
    mote_status (*write)(device *target, device_buffer *buffer, size_t offset, size_t bytes,
                         const void *data, mote_error *error);
    mote_status (*read)(device *target, device_buffer *buffer, size_t offset, size_t bytes,
                        void *data, mote_error *error);
    mote_status (*zero)(device *target, device_buffer *buffer, size_t offset, size_t bytes,
                        mote_error *error);
    mote_status (*map)(device *target, device_buffer *buffer, size_t bytes, map_access access,
                       mote_error *error);
    mote_status (*unmap)(device *target, device_buffer *buffer, mote_error *error);
    mote_status (*launch)(device *target, device_program *program, const kernel_launch *launch,
                          mote_error *error);
    mote_status (*finish)(device *target, mote_error *error);
    /* Puts the device's own times in place of the host's, and frees the handle. May be NULL. */
    void (*read_clock)(timed_command *command);
} device_backend;

struct device {
    const device_backend *backend;
    void *state; /* the backend's */
    device_traits traits;
    arena memory;
    device_buffer *buffers;
    device_program *programs;
    size_t allocated_bytes;

    mote_timeline *timeline;
    timed_command *waiting, *timed; /* the one being given, if it is to be timed */
    int waiting_count;
};

/* Frees what a device holds, even a half-opened one, and zeroes it. */
void device_clear(device *target);

/* timing.c. device_watch takes NULL, and comes before the backend opens. */
mote_status device_watch(device *target, mote_timeline *timeline, mote_error *error);
mote_status begin_command(device *target, activity_kind activity, const char *name, size_t bytes,
                          mote_error *error);
mote_status end_command(device *target, mote_status status);
/* Hands the commands, which the device has finished, to the timeline. */
void publish_commands(device *target);

#endif
