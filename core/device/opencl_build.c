/* Compiles programs, or takes them from the cache. */
#include "core/base/digest.h"
#include "core/device/opencl.h"

/* Without -w, some drivers print warnings on the host program's stderr. */
static const char *options_for(const opencl_candidate *candidate, bool relaxed)
{
    if (relaxed)
        return "-cl-std=CL1.2 -w -cl-mad-enable -DMOTE_RELAXED";
    if (candidate->rounds_correctly)
        return "-cl-std=CL1.2 -w -cl-fp32-correctly-rounded-divide-sqrt";
    return "-cl-std=CL1.2 -w"; /* Asking would be an error; the self-test judges what it does. */
}

cache_key opencl_program_key(const opencl_candidate *candidate, const kernel_program *source,
                             bool relaxed)
{
    cache_key key = {candidate->identity, EMPTY_DIGEST};
    digest_text(&key.slot, source->name);
    digest_text(&key.slot, options_for(candidate, relaxed));
    digest_text(&key.revision, source->opencl_source);
    return key;
}

static cl_program build_from_cache(cl_context context, cl_device_id id, cache_key key,
                                   const char *options)
{
    arena memory = {0};
    size_t bytes = 0;
    const unsigned char *binary = cache_fetch(key, &memory, &bytes);
    cl_program program =
        binary ? clCreateProgramWithBinary(context, 1, &id, &bytes, &binary, NULL, NULL) : NULL;
    if (program && clBuildProgram(program, 1, &id, options, NULL, NULL) != CL_SUCCESS) {
        clReleaseProgram(program);
        program = NULL;
    }
    arena_free(&memory);
    return program;
}

static void store_binary(cl_program program, cache_key key)
{
    size_t bytes = 0;
    if (clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL) !=
            CL_SUCCESS ||
        bytes == 0)
        return;
    arena memory = {0};
    unsigned char *binary = arena_allocate(&memory, bytes, 1);
    if (binary &&
        clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL) == CL_SUCCESS)
        cache_store(key, binary, bytes);
    arena_free(&memory);
}

static mote_status report_build_log(const opencl_candidate *candidate, cl_program program,
                                    const char *name, mote_error *error)
{
    arena memory = {0};
    size_t bytes = 0;
    clGetProgramBuildInfo(program, candidate->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    char *log = arena_allocate(&memory, bytes + 1, 1);
    if (log)
        clGetProgramBuildInfo(program, candidate->id, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
    error_format(error, "opencl:%d (%s) cannot compile the %s kernels: %s", candidate->number,
                 candidate->name, name, log ? log : "");
    arena_free(&memory);
    return MOTE_DEVICE_FAILED;
}

mote_status opencl_build(const opencl_candidate *candidate, cl_context context,
                         const kernel_program *source, bool relaxed, cl_program *built,
                         bool *is_compiled_anew, mote_error *error)
{
    const char *options = options_for(candidate, relaxed);
    cache_key key = opencl_program_key(candidate, source, relaxed);
    *built = build_from_cache(context, candidate->id, key, options);
    *is_compiled_anew = !*built;
    if (*built)
        return MOTE_OK;

    cl_int code = CL_SUCCESS;
    const char *text = source->opencl_source;
    *built = clCreateProgramWithSource(context, 1, &text, NULL, &code);
    MOTE_TRY(opencl_check(candidate, code, "clCreateProgramWithSource", error));
    code = clBuildProgram(*built, 1, &candidate->id, options, NULL, NULL);
    /* NVIDIA's driver gives the second code when its assembler fails. */
    if (code == CL_BUILD_PROGRAM_FAILURE || code == CL_INVALID_BINARY)
        return report_build_log(candidate, *built, source->name, error);
    MOTE_TRY(opencl_check(candidate, code, "clBuildProgram", error));
    store_binary(*built, key);
    return MOTE_OK;
}
