/* Turns device settings into an open device. */
#include "core/device/choice.h"

#include "core/base/digest.h"
#include "core/base/float_mode.h"
#include "core/device/backend.h"
#include "core/device/native.h"
#include "core/device/self_test.h"

#include <stdlib.h>
#include <string.h>

const mote_setting *mote_device_setting_table(void)
{
    static const mote_setting table[] = {
        {.name = "device",
         .type = MOTE_SETTING_TEXT,
         .offset = offsetof(mote_device_settings, device),
         .help = "Where to run: auto, cpu, opencl, or a name from `mote devices` such as cpu:avx2 "
                 "or opencl:0; by default MOTE_DEVICE, or else auto"},
        {.name = "threads",
         .type = MOTE_SETTING_INTEGER,
         .offset = offsetof(mote_device_settings, threads),
         .maximum = MAX_THREADS,
         .help = "CPU threads; 0, the default, is OMP_NUM_THREADS, or else every core"},
        {.name = "relaxed",
         .type = MOTE_SETTING_FLAG,
         .offset = offsetof(mote_device_settings, relaxed),
         .help = "Let an OpenCL device fuse and approximate its arithmetic, and admit those that "
                 "fail the self-test; results then differ between devices"},
        {.name = NULL}};
    return table;
}

static mote_status test_arithmetic(const opencl_candidate *candidate, const char **flaw,
                                   mote_error *error)
{
    device trial = {0};
    mote_status status = opencl_open(&trial, candidate, false, error);
    if (status == MOTE_OK)
        status = self_test(&trial, flaw, error);
    device_clear(&trial);
    return status;
}

mote_status admit_exact(const opencl_candidate *candidate, mote_error *reason)
{
    if (candidate->refusal)
        return MOTE_FAIL(reason, MOTE_DEVICE_FAILED, "%s", candidate->refusal);
    cache_key key = opencl_program_key(candidate, &selftest_program, false);
    digest_text(&key.slot, "verdict");
    arena memory = {0};
    size_t bytes = 0;
    mote_status status = MOTE_OK;
    const char *flaw = cache_fetch(key, &memory, &bytes);
    /* A test that could not run is not a verdict: the device may be busy only for now. */
    if (!flaw && (status = test_arithmetic(candidate, &flaw, reason)) == MOTE_OK)
        cache_store(key, flaw, strlen(flaw));
    if (status == MOTE_OK && *flaw)
        status = MOTE_FAIL(reason, MOTE_DEVICE_FAILED, "%s, so it runs only with --relaxed", flaw);
    arena_free(&memory);
    return status;
}

/* Leaves the device zeroed on failure, ready for another attempt. */
static mote_status open_candidate(device *target, const opencl_candidate *candidate, bool relaxed,
                                  mote_error *error)
{
    mote_error reason;
    if ((!relaxed || candidate->refusal) && admit_exact(candidate, &reason) != MOTE_OK)
        return MOTE_FAIL(error, MOTE_DEVICE_FAILED, "opencl:%d (%s) is turned down: %s",
                         candidate->number, candidate->name, reason.message);
    mote_status status = opencl_open(target, candidate, relaxed, error);
    if (status != MOTE_OK)
        device_clear(target);
    return status;
}

static mote_status open_best_opencl(device *target, opencl_rank worst, bool relaxed,
                                    mote_error *error)
{
    opencl_candidate found[MAX_OPENCL_DEVICES];
    int count = opencl_find(found);
    mote_status status = MOTE_FAIL(error, MOTE_DEVICE_FAILED,
                                   "there is no OpenCL device; install a driver or use cpu");
    for (opencl_rank rank = DISCRETE_GPU; rank <= worst; rank++)
        for (int i = 0; i < count && status != MOTE_OK; i++)
            if (found[i].rank == rank)
                status = open_candidate(target, &found[i], relaxed, error);
    return status;
}

static mote_status open_numbered_opencl(device *target, long number, bool relaxed,
                                        mote_error *error)
{
    opencl_candidate found[MAX_OPENCL_DEVICES];
    if (number >= opencl_find(found))
        return MOTE_FAIL(error, MOTE_DEVICE_FAILED,
                         "there is no opencl:%ld; `mote devices` lists what there is", number);
    return open_candidate(target, &found[number], relaxed, error);
}

/* What follows the prefix, or "". */
static const char *after(const char *prefix, const char *name)
{
    return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : "";
}

static mote_status open_named(device *target, const char *name, int threads, bool relaxed,
                              mote_error *error)
{
    bool is_automatic = strcmp(name, "auto") == 0;
    if (is_automatic && opencl_may_have_gpu() &&
        open_best_opencl(target, INTEGRATED_GPU, relaxed, NULL) == MOTE_OK)
        return MOTE_OK;
    if (is_automatic || strcmp(name, "cpu") == 0)
        return native_open(target, widest_instruction_set(), threads, error);
    for (instruction_set isa = 0; isa < ISA_COUNT; isa++)
        if (strcmp(after("cpu:", name), instruction_set_name(isa)) == 0)
            return native_open(target, isa, threads, error);
    if (strcmp(name, "opencl") == 0)
        return open_best_opencl(target, NOT_A_GPU, relaxed, error);
    const char *number = after("opencl:", name);
    if (*number && !number[strspn(number, "0123456789")])
        return open_numbered_opencl(target, strtol(number, NULL, 10), relaxed, error);
    return MOTE_FAIL(error, MOTE_BAD_SETTING,
                     "device must be auto, cpu, cpu:baseline, cpu:avx2, cpu:avx512, opencl or "
                     "opencl:N, not \"%.100s\"",
                     name);
}

mote_status device_open(const mote_device_settings *settings, device **opened, mote_error *error)
{
    if (settings->threads < 0 || settings->threads > MAX_THREADS)
        return MOTE_FAIL(error, MOTE_BAD_SETTING, "threads must be from 0 to %d", MAX_THREADS);
    device *target = calloc(1, sizeof *target);
    if (!target)
        return MOTE_FAIL(error, MOTE_NO_MEMORY, "out of memory");
    const char *name = settings->device[0] ? settings->device : getenv("MOTE_DEVICE");
    /* Threads that a driver starts inherit the mode. */
    fenv_t host_mode = float_mode_reset();
    mote_status status = open_named(target, name && *name ? name : "auto", (int)settings->threads,
                                    settings->relaxed, error);
    float_mode_restore(&host_mode);
    if (status == MOTE_OK) {
        *opened = target;
        return MOTE_OK;
    }
    device_close(target);
    if (error && name && *name && !settings->device[0])
        error_format(error, "MOTE_DEVICE: %s", error->message);
    return status;
}
