// Runs the trial kernels.
#ifndef MOTE_TESTS_DEVICE_RIG_H
#define MOTE_TESTS_DEVICE_RIG_H

#include <gmock/gmock.h>

#include <cstdio>
#include <vector>

extern "C" {
#include "core/device/device.h"
#include "tests/device/kernels/trial.h"

extern const kernel_program trial_program;
}

enum { TRIAL_KERNELS(KERNEL_ENUMERATOR) };

using floats = std::vector<float>;

inline mote_device_settings settings_for(const char *name, int threads = 1, bool relaxed = false)
{
    mote_device_settings settings = {};
    settings.threads = threads;
    settings.relaxed = relaxed;
    std::snprintf(settings.device, sizeof settings.device, "%s", name);
    return settings;
}

// An open device with the trial program. `status` and `error` tell how opening went.
struct rig {
    device *target = nullptr;
    device_program *program = nullptr;
    mote_error error = {""};
    mote_status status;

    explicit rig(const mote_device_settings &settings)
        : status(device_open(&settings, &target, &error))
    {
        if (status == MOTE_OK)
            status = device_load(target, &trial_program, &program, &error);
    }
    rig(const rig &) = delete;
    rig &operator=(const rig &) = delete;
    ~rig()
    {
        device_close(target);
    }

    // The operands' length is a multiple of 64.
    mote_status apply(int operation, const floats &a, const floats &b, floats &results)
    {
        MOTE_TRY(status);
        const trial_params params = {operation, 64};
        kernel_launch launch = {KERNEL_apply, &params, {}, static_cast<int>(a.size() / 64), 64, 0};
        size_t bytes = a.size() * sizeof(float);
        for (int i = 0; i < 3; i++)
            MOTE_TRY(device_allocate(target, bytes, &launch.buffers[i], &error));
        MOTE_TRY(device_write(target, launch.buffers[0], 0, bytes, a.data(), &error));
        MOTE_TRY(device_write(target, launch.buffers[1], 0, bytes, b.data(), &error));
        MOTE_TRY(device_launch(target, program, &launch, &error));
        results.resize(a.size());
        return device_read(target, launch.buffers[2], 0, bytes, results.data(), &error);
    }
};

#endif
