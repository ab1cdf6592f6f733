/* Turns device settings into an open device. */
#include "core/device/backend.h"
#include "core/device/native.h"

#include <stdlib.h>
#include <string.h>

const mote_setting *mote_device_setting_table(void)
{
    static const mote_setting table[] = {
        {.name = "device",
         .type = MOTE_SETTING_TEXT,
         .offset = offsetof(mote_device_settings, device),
         .help = "Where to run: auto, cpu or cpu:ISA. The default is MOTE_DEVICE, or else auto."},
        {.name = "threads",
         .type = MOTE_SETTING_INTEGER,
         .offset = offsetof(mote_device_settings, threads),
         .maximum = MAX_THREADS,
         .help = "CPU threads. The default, 0, is OMP_NUM_THREADS, or else every core."},
        {.name = NULL}};
    return table;
}

static mote_status open_named(device *target, const char *name,
                              const mote_device_settings *settings, mote_error *error)
{
    int threads = (int)settings->threads;
    if (strcmp(name, "auto") == 0 || strcmp(name, "cpu") == 0)
        return native_open(target, widest_instruction_set(), threads, error);
    for (instruction_set isa = 0; isa < ISA_COUNT; isa++)
        if (strncmp(name, "cpu:", 4) == 0 && strcmp(name + 4, instruction_set_name(isa)) == 0)
            return native_open(target, isa, threads, error);
    return MOTE_FAIL(error, MOTE_BAD_SETTING, "there is no device \"%.100s\"", name);
}

mote_status device_open(const mote_device_settings *settings, device **opened, mote_error *error)
{
    const char *name = settings->device[0] ? settings->device : getenv("MOTE_DEVICE");
    device *target = calloc(1, sizeof *target);
    if (!target)
        return MOTE_FAIL(error, MOTE_NO_MEMORY, "out of memory");
    mote_status status = open_named(target, name && *name ? name : "auto", settings, error);
    if (status == MOTE_OK)
        *opened = target;
    else
        device_close(target);
    return status;
}
