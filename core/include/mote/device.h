/* Where kernels run. Every device gives the same bits, so the choice only changes the speed. */
#ifndef MOTE_DEVICE_H
#define MOTE_DEVICE_H

#include "mote/settings.h"

/* All zeros asks for the defaults. */
typedef struct mote_device_settings {
    /* auto, cpu, cpu:ISA, opencl or opencl:N. Empty reads MOTE_DEVICE, and then means auto. */
    char device[MOTE_TEXT_SIZE];
    int64_t threads; /* 0 for every core */
    bool relaxed;    /* let OpenCL fuse and approximate, and admit devices that must */
    /* Those who share the run, or NULL; see mote/ranks.h. It must outlive the run. Ranks on one
     * machine divide its cores and GPUs. */
    const struct mote_ranks *ranks;
    struct mote_timeline *timeline; /* records what the devices do, or NULL; see mote/timeline.h */
} mote_device_settings;

MOTE_API const mote_setting *mote_device_setting_table(void);

#define MOTE_MAX_DEVICES 35

typedef enum mote_device_kind {
    MOTE_NATIVE_CPU,
    MOTE_OPENCL_GPU,
    MOTE_OPENCL_OTHER
} mote_device_kind;

typedef struct mote_device_info {
    char name[32]; /* for mote_device_settings: "cpu:avx2", "opencl:0" */
    mote_device_kind kind;
    char model[192];
    char driver[192];  /* empty for the native CPU */
    int compute_units; /* threads, for the native CPU */
    uint64_t memory_bytes;
    char refusal[sizeof(mote_error)]; /* why it is turned down; empty if it gives exact results */
} mote_device_info;

typedef struct mote_device_list {
    int count;
    int automatic; /* the index of the one that "auto" starts on */
    mote_device_info devices[MOTE_MAX_DEVICES];
} mote_device_list;

/* Lists each instruction set from the narrowest, then each OpenCL device. A device seen for the
 * first time is self-tested, which takes seconds. */
MOTE_API mote_status mote_list_devices(mote_device_list *list, mote_error *error);

#endif
