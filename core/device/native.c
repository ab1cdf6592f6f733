#include "core/device/native.h"

#include "core/device/backend.h"
#include "core/device/self_test.h"
#include "core/device/thread_pool.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Address space only: a page costs memory once a kernel touches it. */
enum { LOCAL_BYTES = 4 << 20 };
enum { HUGE_PAGE = 2 << 20, COPY_PART = 128 << 10 };

typedef struct {
    instruction_set isa;
    thread_pool *pool;
    unsigned huge_buffers;
    float **local_memory; /* of each thread */
} native_state;

typedef struct {
    const native_state *state;
    const native_kernel *kernel;
    const kernel_launch *launch;
    void *buffers[MAX_KERNEL_BUFFERS];
} native_job;

const char *instruction_set_name(instruction_set isa)
{
    static const char *const names[] = {
        [ISA_BASELINE] = "baseline", [ISA_AVX2] = "avx2", [ISA_AVX512] = "avx512"};
    return names[isa];
}

/* The features are the ones that cmake/Programs.cmake compiles for. */
bool instruction_set_is_available(instruction_set isa)
{
    if (!selftest_program.native[isa])
        return false;
#ifdef __x86_64__
    bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                    __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
    if (isa == ISA_AVX2)
        return has_avx2;
    if (isa == ISA_AVX512)
        return has_avx2 && __builtin_cpu_supports("avx512f") &&
               __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
               __builtin_cpu_supports("avx512bw");
#endif
    return isa == ISA_BASELINE;
}

instruction_set widest_instruction_set(void)
{
    instruction_set isa = ISA_COUNT - 1;
    while (!instruction_set_is_available(isa))
        isa--;
    return isa;
}

int default_threads(int core_sharers)
{
    /* Batch systems and OpenMC's users state a job's share of the machine this way. */
    const char *stated = getenv("OMP_NUM_THREADS");
    long threads = stated ? strtol(stated, NULL, 10) : 0;
    if (threads < 1) {
        cpu_set_t allowed;
        threads = sysconf(_SC_NPROCESSORS_ONLN);
        if (sched_getaffinity(0, sizeof allowed, &allowed) == 0 && CPU_COUNT(&allowed) < threads)
            threads = CPU_COUNT(&allowed);
        threads /= core_sharers > 1 ? core_sharers : 1;
    }
    return threads < 1 ? 1 : threads < MAX_THREADS ? (int)threads : MAX_THREADS;
}

device_traits native_describe(instruction_set isa, int threads)
{
    size_t memory = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    device_traits traits = {.is_native = true,
                            .is_exact = true,
                            .compute_units = threads,
                            .local_bytes = LOCAL_BYTES,
                            .buffer_bytes = memory,
                            .memory_bytes = memory};
    (void)snprintf(traits.name, sizeof traits.name, "cpu:%s (%d thread%s)",
                   instruction_set_name(isa), traits.compute_units,
                   traits.compute_units == 1 ? "" : "s");
    return traits;
}

static void close_native(device *target)
{
    const native_state *state = target->state;
    thread_pool_destroy(state->pool);
}

static mote_status load(device *target, device_program *program, mote_error *error)
{
    (void)error;
    const native_state *state = target->state;
    program->kernels = program->source->native[state->isa];
    return MOTE_OK;
}

/* The first touch of small pages can cost a short job as much as its arithmetic. */
static void *allocate_huge_pages(device *target, arena *memory, size_t bytes)
{
    /* Buffers that all began on a page boundary would compete for the same sets of the cache. */
    native_state *state = target->state;
    size_t stagger = (size_t)(state->huge_buffers++ % 16) * (4096 + 256);
    size_t pages = (stagger + bytes + HUGE_PAGE * 3 / 4) / HUGE_PAGE;
    char *start = arena_allocate(memory, pages + 2, HUGE_PAGE);
    if (!start)
        return NULL;
    start += -(uintptr_t)start % HUGE_PAGE;
    (void)madvise(start, pages * HUGE_PAGE, MADV_HUGEPAGE);
    return start + stagger;
}

static mote_status allocate(device *target, device_buffer *buffer, mote_error *error)
{
    buffer->handle = buffer->bytes >= HUGE_PAGE / 2
                         ? allocate_huge_pages(target, &buffer->memory, buffer->bytes)
                         : arena_allocate(&buffer->memory, buffer->bytes, 1);
    if (!buffer->handle)
        return MOTE_FAIL(error, MOTE_NO_MEMORY, "out of memory for an array of %zu bytes",
                         buffer->bytes);
    return MOTE_OK;
}

static void release(device *target, device_buffer *buffer)
{
    (void)target, (void)buffer;
}

thread_pool *device_threads(const device *target)
{
    return ((const native_state *)target->state)->pool;
}

typedef struct {
    char *to;
    const char *from; /* NULL for zeros */
    size_t bytes;
} copy_job;

static void copy_parts(void *context, int thread, int first, int end)
{
    (void)thread;
    const copy_job *job = context;
    size_t start = (size_t)first * COPY_PART;
    size_t stop = (size_t)end * COPY_PART < job->bytes ? (size_t)end * COPY_PART : job->bytes;
    if (job->from)
        memcpy(job->to + start, job->from + start, stop - start);
    else
        memset(job->to + start, 0, stop - start);
}

static mote_status copy_bytes(const device *target, copy_job job)
{
    int parts = (int)((job.bytes + COPY_PART - 1) / COPY_PART);
    thread_pool_run(device_threads(target), parts, copy_parts, &job);
    return MOTE_OK;
}

static mote_status write_buffer(device *target, device_buffer *buffer, size_t offset, size_t bytes,
                                const void *data, mote_error *error)
{
    (void)error;
    return copy_bytes(target, (copy_job){(char *)buffer->handle + offset, data, bytes});
}

static mote_status read_buffer(device *target, device_buffer *buffer, size_t offset, size_t bytes,
                               void *data, mote_error *error)
{
    (void)error;
    return copy_bytes(target, (copy_job){data, (const char *)buffer->handle + offset, bytes});
}

static mote_status zero_buffer(device *target, device_buffer *buffer, size_t offset, size_t bytes,
                               mote_error *error)
{
    (void)error;
    return copy_bytes(target, (copy_job){(char *)buffer->handle + offset, NULL, bytes});
}

static mote_status map_buffer(device *target, device_buffer *buffer, size_t bytes,
                              map_access access, mote_error *error)
{
    (void)target, (void)bytes, (void)access, (void)error;
    buffer->mapped = buffer->handle;
    return MOTE_OK;
}

static mote_status unmap_buffer(device *target, device_buffer *buffer, mote_error *error)
{
    (void)target, (void)buffer, (void)error;
    return MOTE_OK;
}

static void run_groups(void *context, int thread, int first, int end)
{
    const native_job *job = context;
    native_group group = {first, job->launch->groups, job->state->local_memory[thread]};
    for (; group.index < end; group.index++)
        job->kernel->run_group(&group, job->launch->params, job->buffers);
}

static mote_status launch_kernel(device *target, device_program *program,
                                 const kernel_launch *launch, mote_error *error)
{
    (void)error;
    native_job job = {target->state, &program->kernels[launch->kernel], launch, {NULL}};
    for (int i = 0; i < job.kernel->buffer_count; i++)
        job.buffers[i] = launch->buffers[i]->handle;
    thread_pool_run(job.state->pool, launch->groups, run_groups, &job);
    return MOTE_OK;
}

static mote_status finish(device *target, mote_error *error)
{
    (void)target, (void)error;
    return MOTE_OK;
}

static const device_backend native_backend = {.close = close_native,
                                              .load = load,
                                              .allocate = allocate,
                                              .release = release,
                                              .write = write_buffer,
                                              .read = read_buffer,
                                              .zero = zero_buffer,
                                              .map = map_buffer,
                                              .unmap = unmap_buffer,
                                              .launch = launch_kernel,
                                              .finish = finish};

mote_status native_open(device *target, instruction_set isa, int threads, mote_error *error)
{
    if (!instruction_set_is_available(isa))
        return MOTE_FAIL(error, MOTE_DEVICE_FAILED, "this processor has no %s; use cpu:%s",
                         instruction_set_name(isa), instruction_set_name(widest_instruction_set()));
    native_state *state = NULL;
    ARENA_NEW(&target->memory, state, 1, error);
    state->isa = isa;
    target->state = state;
    target->backend = &native_backend;
    target->traits = native_describe(isa, threads);
    ARENA_NEW(&target->memory, state->local_memory, threads, error);
    for (int thread = 0; thread < threads; thread++)
        ARENA_NEW(&target->memory, state->local_memory[thread], LOCAL_BYTES / sizeof(float), error);
    return thread_pool_create(threads, &state->pool, error);
}
