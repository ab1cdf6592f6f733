/* Where kernels run. Every device gives the same bits, so the choice only changes the speed. */
#ifndef MOTE_DEVICE_H
#define MOTE_DEVICE_H

#include "mote/settings.h"

/* All zeros asks for the defaults. */
typedef struct mote_device_settings {
    /* auto, cpu, cpu:ISA, opencl or opencl:N. Empty reads MOTE_DEVICE, and then means auto. */
    char device[MOTE_TEXT_SIZE];
    int64_t threads; /* 0 for every core */
    bool relaxed;    /* admit devices whose arithmetic is not exact */
} mote_device_settings;

MOTE_API const mote_setting *mote_device_setting_table(void);

#endif
