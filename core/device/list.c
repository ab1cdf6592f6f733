/* Describes every device to the user. */
#include "core/base/float_mode.h"
#include "core/device/choice.h"
#include "core/device/native.h"
#include "core/device/self_test.h"

#include <stdio.h>

static mote_device_info describe_native(instruction_set isa)
{
    static const int lanes[] = {[ISA_BASELINE] = 4, [ISA_AVX2] = 8, [ISA_AVX512] = 16};
    device_traits traits = native_describe(isa, default_threads(1));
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
    if (admit(candidate, false, &reason) != MOTE_OK)
        (void)snprintf(info.refusal, sizeof info.refusal, "%s", reason.message);
    return info;
}

mote_status mote_list_devices(mote_device_list *list, mote_error *error)
{
    (void)error;
    list->count = 0;
    list->automatic = 0;
    for (instruction_set isa = 0; isa < ISA_COUNT; isa++)
        if (selftest_program.native[isa]) {
            list->automatic = isa == widest_instruction_set() ? list->count : list->automatic;
            list->devices[list->count++] = describe_native(isa);
        }
    fenv_t host_mode = float_mode_reset();
    opencl_candidate found[MAX_OPENCL_DEVICES];
    int count = opencl_find(found);
    for (int i = 0; i < count; i++)
        list->devices[list->count++] = describe_opencl(&found[i]);
    float_mode_restore(&host_mode);
    return MOTE_OK;
}
