/* The posing driver's programs and kernels. */
#include "tests/drivers/icd/objects.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXACT_DIVISION "-cl-fp32-correctly-rounded-divide-sqrt"

static cl_program new_program(cl_context context, const char *text, size_t length)
{
    cl_program program = new_object(context, sizeof *program);
    program->context = context;
    program->source = strndup(text, length);
    return program;
}

static cl_program from_source(cl_context context, cl_uint count, const char **texts,
                              const size_t *lengths, cl_int *code)
{
    (void)count;
    MAY_FAIL_TO_CREATE(context->device, code);
    return new_program(context, texts[0], lengths ? lengths[0] : strlen(texts[0]));
}

static cl_program from_binary(cl_context context, cl_uint count, const cl_device_id *ids,
                              const size_t *lengths, const unsigned char **binaries,
                              cl_int *statuses, cl_int *code)
{
    (void)count, (void)ids;
    MAY_FAIL_TO_CREATE(context->device, code);
    (void)succeeds(CL_SUCCESS, statuses);
    cl_program program = new_program(context, (const char *)binaries[0], lengths[0]);
    program->is_from_binary = true;
    return program;
}

/* PoCL builds each program once in a process, so that a test can afford thousands of runs. */
static cl_program build_with_pocl(const char *source, const char *options)
{
    enum { MOST_PROGRAMS = 32 };
    static struct {
        char *source, *options;
        cl_program program;
    } built[MOST_PROGRAMS];
    int i = 0;
    for (; i < MOST_PROGRAMS - 1 && built[i].program; i++)
        if (strcmp(built[i].options, options) == 0 && strcmp(built[i].source, source) == 0)
            return built[i].program;
    const real_driver *real = pocl();
    cl_program program =
        real->api->clCreateProgramWithSource(real->context, 1, &source, NULL, NULL);
    if (real->api->clBuildProgram(program, 1, &real->device, options, NULL, NULL) != CL_SUCCESS)
        return NULL;
    built[i].source = strdup(source);
    built[i].options = strdup(options);
    built[i].program = program;
    return program;
}

/* Lets the compiler multiply by reciprocals and estimate roots, but keeps the order of sums. */
static cl_program build_inexactly(const char *source, const char *options)
{
    char *looser_source = NULL;
    char looser_options[256];
    if (asprintf(&looser_source, "#pragma clang fp reassociate(off)\n%s", source) < 0)
        return NULL;
    (void)snprintf(looser_options, sizeof looser_options, "%s -cl-unsafe-math-optimizations",
                   options);
    cl_program program = build_with_pocl(looser_source, looser_options);
    free(looser_source);
    return program;
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *ids, const char *options,
                    void (*notify)(cl_program, void *), void *data)
{
    (void)count, (void)ids, (void)notify, (void)data;
    MAY_FAIL(program->context->device);
    if (!pose.divides_exactly && strstr(options, EXACT_DIVISION))
        return misuse("exact division of a device without it", CL_INVALID_BUILD_OPTIONS);
    if (strstr(program->source, "OPENCL EXTENSION") || strstr(program->source, " atom_"))
        return misuse("an extension that the device lacks", CL_BUILD_PROGRAM_FAILURE);
    posed_log.compilations += !program->is_from_binary;
    posed_log.microseconds += program->is_from_binary ? 0 : pose.compile_microseconds;
    program->real = pose.divides_exactly ? build_with_pocl(program->source, options)
                                         : build_inexactly(program->source, options);
    return program->real ? CL_SUCCESS : CL_BUILD_PROGRAM_FAILURE;
}

static cl_int describe_program(cl_program program, cl_program_info question, size_t room, void *to,
                               size_t *size)
{
    MAY_FAIL(program->context->device);
    size_t bytes = strlen(program->source);
    if (question == CL_PROGRAM_BINARY_SIZES)
        return answer(&bytes, sizeof bytes, room, to, size);
    if (question != CL_PROGRAM_BINARIES || room < sizeof(void *))
        return misuse("a question that the posing driver cannot answer", CL_INVALID_VALUE);
    return answer(program->source, bytes, bytes, *(void **)to, NULL);
}

static cl_int describe_build(cl_program program, cl_device_id device,
                             cl_program_build_info question, size_t room, void *to, size_t *size)
{
    (void)program, (void)question;
    MAY_FAIL(device);
    static const char log[] = "the posed compiler\ngave up";
    return answer(log, sizeof log, room, to, size);
}

static cl_int release_program(cl_program program)
{
    ONE_AT_A_TIME;
    free(program->source);
    return free_object(program->context, program);
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *code)
{
    MAY_FAIL_TO_CREATE(program->context->device, code);
    cl_kernel real = pocl()->api->clCreateKernel(program->real, name, code);
    if (!real)
        return NULL;
    cl_kernel kernel = new_object(program->context, sizeof *kernel);
    kernel->context = program->context;
    kernel->real = real;
    return kernel;
}

static cl_int describe_kernel(cl_kernel kernel, cl_device_id device,
                              cl_kernel_work_group_info question, size_t room, void *to,
                              size_t *size)
{
    (void)kernel;
    MAY_FAIL(device);
    size_t limit = (size_t)pose.kernel_group_limit;
    if (question != CL_KERNEL_WORK_GROUP_SIZE)
        return misuse("a question that the posing driver cannot answer", CL_INVALID_VALUE);
    return answer(&limit, sizeof limit, room, to, size);
}

/* Mote's kernels take their params, then local memory, then buffers. */
static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t bytes, const void *value)
{
    enum { LEAST_PARAMETER_BYTES = 1024 };
    MAY_FAIL(kernel->context->device);
    if (index >= MOST_ARGUMENTS || (value && bytes + MOST_ARGUMENTS * 8UL > LEAST_PARAMETER_BYTES))
        return misuse("more arguments than every device takes", CL_INVALID_ARG_SIZE);
    kernel->local_bytes[index] = value ? 0 : bytes;
    if (value && index > 0) {
        cl_mem buffer = kernel->buffers[index] = *(const cl_mem *)value;
        if (buffer->context != kernel->context)
            return misuse("a buffer of another context", CL_INVALID_MEM_OBJECT);
        value = &buffer->real;
    }
    return pocl()->api->clSetKernelArg(kernel->real, index, bytes, value);
}

static cl_int release_kernel(cl_kernel kernel)
{
    ONE_AT_A_TIME;
    pocl()->api->clReleaseKernel(kernel->real);
    return free_object(kernel->context, kernel);
}

void add_program_calls(cl_icd_dispatch *table)
{
    table->clCreateProgramWithSource = from_source;
    table->clCreateProgramWithBinary = from_binary;
    table->clBuildProgram = build;
    table->clGetProgramInfo = describe_program;
    table->clGetProgramBuildInfo = describe_build;
    table->clReleaseProgram = release_program;
    table->clCreateKernel = create_kernel;
    table->clGetKernelWorkGroupInfo = describe_kernel;
    table->clSetKernelArg = set_argument;
    table->clReleaseKernel = release_kernel;
}
