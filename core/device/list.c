/* Describes every device to the user. */
#include "core/base/float_mode.h"
#include "core/device/choice.h"
#include "core/device/native.h"
#include "core/device/self_test.h"

#include <stdio.h>
#include <string.h>

static mote_device_info describe_native(instruction_set isa)
{
    static const int lanes[] = {[ISA_BASELINE] = 4, [ISA_AVX2] = 8, [ISA_AVX512] = 16};
    device_traits traits = native_describe(isa, 0);
    mote_device_info info = {.kind = MOTE_NATIVE_CPU,
                             .compute_units = traits.compute_units,
                             .memory_bytes = traits.memory_bytes};
    (void)snprintf(info.name, sizeof info.name, "cpu:%s", instruction_set_name(isa));
    (void)snprintf(info.model, sizeof info.model, "this processor, %d lanes a thread", lanes[isa]);
    if (!instruction_set_is_available(isa))
        (void)snprintf(info.refusal, sizeof info.refusal, "it lacks these instructions");
    return info;
}

static mote_device_info describe_opencl(const opencl_candidate *candidate)
{
    mote_device_info info = {.kind =
                                 candidate->rank == NOT_A_GPU ? MOTE_OPENCL_OTHER : MOTE_OPENCL_GPU,
                             .compute_units = (int)candidate->compute_units,
                             .memory_bytes = candidate->memory_bytes};
    (void)snprintf(info.name, sizeof info.name, "opencl:%d", candidate->number);
    (void)snprintf(info.model, sizeof info.model, "%s", candidate->name);
    (void)snprintf(info.driver, sizeof info.driver, "%s", candidate->driver);
    mote_error reason;
    if (admit_exact(candidate, &reason) != MOTE_OK)
        (void)snprintf(info.refusal, sizeof info.refusal, "%s", reason.message);
    return info;
}

/* Asking device_open, rather than repeating its rules, keeps the two in step. */
static mote_status find_automatic(mote_device_list *list, mote_error *error)
{
    const mote_device_settings settings = {.device = "auto", .threads = 1};
    device *chosen = NULL;
    MOTE_TRY(device_open(&settings, &chosen, error));
    const char *title = device_describe(chosen)->name;
    for (int i = 0; i < list->count; i++) {
        size_t length = strlen(list->devices[i].name);
        if (strncmp(title, list->devices[i].name, length) == 0 && title[length] == ' ')
            list->automatic = i;
    }
    device_close(chosen);
    return MOTE_OK;
}

mote_status mote_list_devices(mote_device_list *list, mote_error *error)
{
    list->count = 0;
    list->automatic = 0;
    for (instruction_set isa = 0; isa < ISA_COUNT; isa++)
        if (selftest_program.native[isa])
            list->devices[list->count++] = describe_native(isa);
    fenv_t host_mode = float_mode_reset();
    opencl_candidate found[MAX_OPENCL_DEVICES];
    int count = opencl_find(found);
    for (int i = 0; i < count; i++)
        list->devices[list->count++] = describe_opencl(&found[i]);
    float_mode_restore(&host_mode);
    return find_automatic(list, error);
}
