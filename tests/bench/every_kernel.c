/* Runs the problems of `mote verify` on an OpenCL device, with few neutrons and pixels, and fails
 * unless they give the CPU's bits and reach every kernel. scripts/oclgrind.sh runs it under
 * Oclgrind. Usage, in a folder with each program as NAME.bc: every_kernel [PROBLEM]... */
#include "core/device/backend.h"
#include "core/device/opencl.h"
#include "core/transport/engine.h"
#include "core/verify/problem.h"
#include "mote/piv.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NEUTRONS = 24, MOST_BATCHES = 2 };

extern const verify_problem arithmetic_problem, transport_problem, continuous_problem, piv_problem;
extern const kernel_program selftest_program, transport_program, continuous_program, piv_program;

/* The linker puts each __wrap_ function in front of the real one. */
__typeof__(engine_create) __real_engine_create;
mote_status __wrap_engine_create(transport_model *model, tracking_method tracking,
                                 const mote_device_settings *settings, transport_engine **engine,
                                 mote_error *error)
{
    model->run.particles = NEUTRONS;
    model->run.batches = model->run.batches < MOST_BATCHES ? model->run.batches : MOST_BATCHES;
    return __real_engine_create(model, tracking, settings, engine, error);
}

__typeof__(mote_piv_create) __real_mote_piv_create;
mote_status __wrap_mote_piv_create(mote_piv_settings *settings, const mote_device_settings *where,
                                   int width, int height, mote_piv **created, mote_error *error)
{
    settings->region = (mote_list){4, {30, 25, 50, 35}};
    return __real_mote_piv_create(settings, where, width, height, created, error);
}

__typeof__(opencl_build) __wrap_opencl_build;
mote_status __wrap_opencl_build(const opencl_candidate *candidate, cl_context context,
                                const kernel_program *source, bool relaxed, cl_program *built,
                                bool *is_compiled_anew, mote_error *error)
{
    (void)relaxed;
    static unsigned char bitcode[1 << 26];
    const unsigned char *binary = bitcode;
    char path[64];
    (void)snprintf(path, sizeof path, "%s.bc", source->name);
    FILE *file = fopen(path, "rb");
    if (!file)
        return MOTE_FAIL(error, MOTE_BAD_INPUT, "there is no %s", path);
    size_t bytes = fread(bitcode, 1, sizeof bitcode, file);
    (void)fclose(file);
    cl_int code = CL_SUCCESS;
    *is_compiled_anew = false;
    *built = clCreateProgramWithBinary(context, 1, &candidate->id, &bytes, &binary, NULL, &code);
    MOTE_TRY(opencl_check(candidate, code, "clCreateProgramWithBinary", error));
    code = clBuildProgram(*built, 1, &candidate->id, "", NULL, NULL);
    return opencl_check(candidate, code, "clBuildProgram", error);
}

/* After a fill or a partial write, Oclgrind 21.10 takes most of a buffer for uninitialised. Mote
 * zeroes every buffer, so each is written again whole. Local and private memory stay checked. */
static cl_int rewrite(cl_mem buffer)
{
    size_t bytes = 0;
    cl_context context = NULL;
    cl_device_id id = NULL;
    clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof bytes, &bytes, NULL);
    clGetMemObjectInfo(buffer, CL_MEM_CONTEXT, sizeof(cl_context), &context, NULL);
    clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(cl_device_id), &id, NULL);
    cl_command_queue queue = clCreateCommandQueue(context, id, 0, NULL);
    void *copy = malloc(bytes);
    cl_int code = clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, bytes, copy, 0, NULL, NULL);
    if (code == CL_SUCCESS)
        code = clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, bytes, copy, 0, NULL, NULL);
    free(copy);
    clReleaseCommandQueue(queue);
    return code;
}

__typeof__(device_launch) __real_device_launch;
mote_status __wrap_device_launch(device *target, device_program *program,
                                 const kernel_launch *launch, mote_error *error)
{
    MOTE_TRY(device_finish(target, error));
    for (int i = 0; i < MAX_KERNEL_BUFFERS && !target->traits.is_native; i++)
        if (launch->buffers[i] && rewrite(launch->buffers[i]->handle) != CL_SUCCESS)
            return MOTE_FAIL(error, MOTE_DEVICE_FAILED, "cannot rewrite a buffer");
    return __real_device_launch(target, program, launch, error);
}

static bool has_run_away(const mote_dataset *totals, const char *kernel)
{
    for (size_t row = 0; row < totals->rows; row++)
        if (strncmp(mote_timeline_text(totals, "device", row), "opencl", strlen("opencl")) == 0 &&
            strcmp(mote_timeline_text(totals, "name", row), kernel) == 0)
            return true;
    return false;
}

static mote_status check(const verify_problem *problem, const kernel_program *program,
                         mote_timeline *timeline, mote_error *error)
{
    const mote_device_settings cpu = {.device = "cpu", .threads = 1};
    const mote_device_settings opencl = {.device = "opencl", .threads = 1, .timeline = timeline};
    uint64_t expected = EMPTY_DIGEST, found = EMPTY_DIGEST;
    const mote_dataset *totals = NULL;
    MOTE_TRY(problem->solve(&cpu, &expected, error));
    MOTE_TRY(problem->solve(&opencl, &found, error));
    if (timeline_first_fault(timeline))
        return MOTE_FAIL(error, MOTE_RUN_FAILED, "%s", timeline_first_fault(timeline));
    if (found != expected)
        return MOTE_FAIL(error, MOTE_RUN_FAILED, "the bits differ from the CPU's");
    MOTE_TRY(mote_timeline_totals(timeline, &totals, error));
    /* Only set-up locates points, and it does so on the CPU. */
    for (const native_kernel *kernel = program->native[ISA_BASELINE]; kernel->name; kernel++)
        if (!has_run_away(totals, kernel->name) && strcmp(kernel->name, "locate_points") != 0)
            return MOTE_FAIL(error, MOTE_RUN_FAILED, "kernel %s never ran", kernel->name);
    return MOTE_OK;
}

int main(int count, char **names)
{
    const verify_problem *problems[] = {&arithmetic_problem, &transport_problem,
                                        &continuous_problem, &piv_problem};
    const kernel_program *programs[] = {&selftest_program, &transport_program, &continuous_program,
                                        &piv_program};
    int runs = 0, failures = 0;
    for (size_t i = 0; i < sizeof problems / sizeof(void *); i++) {
        bool is_wanted = count == 1;
        for (int name = 1; name < count; name++)
            is_wanted |= strcmp(names[name], problems[i]->name) == 0;
        mote_timeline *timeline = NULL;
        mote_error error = {"every kernel ran, with the CPU's bits"};
        if (!is_wanted)
            continue;
        runs++;
        failures += mote_timeline_create(0, &timeline, &error) != MOTE_OK ||
                    check(problems[i], programs[i], timeline, &error) != MOTE_OK;
        mote_timeline_destroy(timeline);
        printf("%s: %s\n", problems[i]->name, error.message);
        (void)fflush(stdout);
    }
    return failures > 0 || runs == 0;
}
