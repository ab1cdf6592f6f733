/* Buffers and launches on an in-order OpenCL queue. A second queue fills the buffers that no
 * unfinished command uses, so that those copies overlap the kernels. */
#include "core/device/opencl.h"

#include "core/device/backend.h"

#include <math.h>
#include <stdio.h>

enum {
    /* OpenCL has no empty buffer, mapping or local array. */
    LEAST_BYTES = 64,
    /* Drivers keep a few bytes of local memory for themselves. */
    RESERVED_LOCAL_BYTES = 256,
    DEFAULT_GROUP_SIZE = 64,
    /* A kernel's arguments are its params, its local memory and then its buffers. */
    FIRST_BUFFER_ARGUMENT = 2,
    MOST_EVENTS = 256
};

typedef struct {
    opencl_candidate candidate;
    cl_context context;
    cl_command_queue queue, uploads;
    uint64_t given, finished; /* counts of the commands on `queue` */
    /* A driver may tell of a command that broke off in its event alone, and go on with the next. */
    cl_event events[MOST_EVENTS];
    int event_count;
    cl_int failure; /* the first that an event showed */
} opencl_state;

typedef struct {
    cl_kernel kernel;
    size_t group_limit;
} opencl_kernel;

typedef struct {
    cl_program program;
    opencl_kernel *kernels;
} opencl_program;

/* Calls an OpenCL function that returns its code, and gives a status. */
#define CALL(state, error, function, ...)                                                          \
    opencl_check(&(state)->candidate, function(__VA_ARGS__), #function, (error))

static size_t at_least_some(size_t bytes)
{
    return bytes > LEAST_BYTES ? bytes : LEAST_BYTES;
}

static size_t smaller(cl_ulong a, cl_ulong b)
{
    return (size_t)(a < b ? a : b);
}

/* The main queue, for a command on the buffer. */
static cl_command_queue in_line(opencl_state *state, device_buffer *buffer)
{
    buffer->last_command = ++state->given;
    return state->queue;
}

static bool can_overtake(const opencl_state *state, const device_buffer *buffer)
{
    return buffer->last_command <= state->finished && state->finished < state->given;
}

static void collect_events(opencl_state *state)
{
    for (int i = 0; i < state->event_count; i++) {
        cl_int progress = CL_COMPLETE;
        cl_int code = clGetEventInfo(state->events[i], CL_EVENT_COMMAND_EXECUTION_STATUS,
                                     sizeof progress, &progress, NULL);
        if (state->failure == CL_SUCCESS)
            state->failure = progress < 0 ? progress : code;
        clReleaseEvent(state->events[i]);
    }
    state->event_count = 0;
}

/* After a call that waited for the main queue. */
static mote_status has_drained(opencl_state *state, mote_status status, mote_error *error)
{
    collect_events(state);
    MOTE_TRY(status);
    state->finished = state->given;
    return opencl_check(&state->candidate, state->failure, "a queued command", error);
}

static mote_status finish(device *target, mote_error *error)
{
    opencl_state *state = target->state;
    if (!state->queue)
        return MOTE_OK;
    return has_drained(state, CALL(state, error, clFinish, state->queue), error);
}

/* Where a command leaves its event, for keep_event. */
static cl_event *next_event(opencl_state *state)
{
    return &state->events[state->event_count];
}

/* Follows every call that queues a command. One that failed has left no event. */
static mote_status keep_event(device *target, mote_status status, mote_error *error)
{
    opencl_state *state = target->state;
    MOTE_TRY(status);
    cl_event event = state->events[state->event_count++];
    if (target->timed && clRetainEvent(event) == CL_SUCCESS)
        target->timed->handle = event;
    return state->event_count == MOST_EVENTS ? finish(target, error) : MOTE_OK;
}

/* Queues a command that waits for no event. */
#define ENQUEUE(target, error, function, ...)                                                      \
    keep_event((target),                                                                           \
               CALL((opencl_state *)(target)->state, (error), function, __VA_ARGS__, 0, NULL,      \
                    next_event((target)->state)),                                                  \
               (error))

static bool read_time(cl_event event, cl_profiling_info moment, cl_ulong *nanoseconds)
{
    return clGetEventProfilingInfo(event, moment, sizeof *nanoseconds, nanoseconds, NULL) ==
           CL_SUCCESS;
}

/* The two clocks meet at the moment when the command was queued. */
static void read_clock(timed_command *command)
{
    cl_ulong queued = 0;
    cl_ulong start = 0;
    cl_ulong end = 0;
    cl_event event = command->handle;
    command->event.seconds = NAN;
    if (!event)
        return;
    if (read_time(event, CL_PROFILING_COMMAND_QUEUED, &queued) &&
        read_time(event, CL_PROFILING_COMMAND_START, &start) &&
        read_time(event, CL_PROFILING_COMMAND_END, &end) && start > 0 && end >= start) {
        command->event.start += queued > 0 && start > queued ? 1e-9 * (double)(start - queued) : 0;
        command->event.seconds = 1e-9 * (double)(end - start);
    }
    clReleaseEvent(event);
}

static void release_program(const device_program *program)
{
    const opencl_program *built = program->handle;
    if (!built)
        return;
    for (int i = 0; built->kernels && i < program->kernel_count; i++)
        if (built->kernels[i].kernel)
            clReleaseKernel(built->kernels[i].kernel);
    if (built->program)
        clReleaseProgram(built->program);
}

static void release(device *target, device_buffer *buffer)
{
    (void)target;
    if (buffer->handle)
        clReleaseMemObject(buffer->handle);
}

static void close_opencl(device *target)
{
    const opencl_state *state = target->state;
    for (const device_program *program = target->programs; program; program = program->next)
        release_program(program);
    if (state->uploads)
        clReleaseCommandQueue(state->uploads);
    if (state->queue)
        clReleaseCommandQueue(state->queue);
    if (state->context)
        clReleaseContext(state->context);
}

static mote_status create_kernel(const opencl_state *state, cl_program program, const char *name,
                                 opencl_kernel *created, mote_error *error)
{
    cl_int code = CL_SUCCESS;
    created->kernel = clCreateKernel(program, name, &code);
    MOTE_TRY(opencl_check(&state->candidate, code, "clCreateKernel", error));
    size_t limit = 0;
    MOTE_TRY(CALL(state, error, clGetKernelWorkGroupInfo, created->kernel, state->candidate.id,
                  CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, NULL));
    created->group_limit = smaller(limit, state->candidate.group_limit);
    return MOTE_OK;
}

static mote_status load(device *target, device_program *program, mote_error *error)
{
    const opencl_state *state = target->state;
    opencl_program *built = NULL;
    ARENA_NEW(&target->memory, built, 1, error);
    program->handle = built;
    ARENA_NEW(&target->memory, built->kernels, program->kernel_count, error);
    MOTE_TRY(opencl_build(&state->candidate, state->context, program->source,
                          !target->traits.is_exact, &built->program, &program->is_compiled_anew,
                          error));
    for (int i = 0; i < program->kernel_count; i++)
        MOTE_TRY(create_kernel(state, built->program, program->kernels[i].name, &built->kernels[i],
                               error));
    return MOTE_OK;
}

static mote_status zero_buffer(device *target, device_buffer *buffer, size_t offset, size_t bytes,
                               mote_error *error)
{
    opencl_state *state = target->state;
    static const cl_uint zero = 0;
    size_t pattern_bytes = (offset | bytes) % sizeof zero ? 1 : sizeof zero;
    return ENQUEUE(target, error, clEnqueueFillBuffer, in_line(state, buffer), buffer->handle,
                   &zero, pattern_bytes, offset, bytes);
}

static mote_status allocate(device *target, device_buffer *buffer, mote_error *error)
{
    const opencl_state *state = target->state;
    size_t bytes = at_least_some(buffer->bytes);
    cl_int code = CL_SUCCESS;
    buffer->handle = clCreateBuffer(state->context, CL_MEM_READ_WRITE, bytes, NULL, &code);
    MOTE_TRY(opencl_check(&state->candidate, code, "clCreateBuffer", error));
    return zero_buffer(target, buffer, 0, bytes, error);
}

/* A blocking write has only to have taken the data, so the upload is waited for. */
static mote_status write_buffer(device *target, device_buffer *buffer, size_t offset, size_t bytes,
                                const void *data, mote_error *error)
{
    opencl_state *state = target->state;
    bool is_aside = can_overtake(state, buffer);
    cl_command_queue queue = is_aside ? state->uploads : in_line(state, buffer);
    MOTE_TRY(ENQUEUE(target, error, clEnqueueWriteBuffer, queue, buffer->handle, CL_TRUE, offset,
                     bytes, data));
    return is_aside ? CALL(state, error, clFinish, queue) : MOTE_OK;
}

static mote_status read_buffer(device *target, device_buffer *buffer, size_t offset, size_t bytes,
                               void *data, mote_error *error)
{
    opencl_state *state = target->state;
    mote_status status = ENQUEUE(target, error, clEnqueueReadBuffer, state->queue, buffer->handle,
                                 CL_TRUE, offset, bytes, data);
    return has_drained(state, status, error);
}

static mote_status map_buffer(device *target, device_buffer *buffer, size_t bytes,
                              map_access access, mote_error *error)
{
    static const cl_map_flags flags[] = {[MAP_READ] = CL_MAP_READ,
                                         [MAP_OVERWRITE] = CL_MAP_WRITE_INVALIDATE_REGION,
                                         [MAP_UPDATE] = CL_MAP_READ | CL_MAP_WRITE};
    opencl_state *state = target->state;
    cl_int code = CL_SUCCESS;
    buffer->is_mapped_aside = access == MAP_OVERWRITE && can_overtake(state, buffer);
    buffer->mapped =
        clEnqueueMapBuffer(buffer->is_mapped_aside ? state->uploads : state->queue, buffer->handle,
                           CL_TRUE, flags[bytes ? access : MAP_READ], 0,
                           bytes ? bytes : LEAST_BYTES, 0, NULL, next_event(state), &code);
    mote_status status = keep_event(
        target, opencl_check(&state->candidate, code, "clEnqueueMapBuffer", error), error);
    return buffer->is_mapped_aside ? status : has_drained(state, status, error);
}

static mote_status unmap_buffer(device *target, device_buffer *buffer, mote_error *error)
{
    opencl_state *state = target->state;
    cl_command_queue queue = buffer->is_mapped_aside ? state->uploads : in_line(state, buffer);
    MOTE_TRY(CALL(state, error, clEnqueueUnmapMemObject, queue, buffer->handle, buffer->mapped, 0,
                  NULL, next_event(state)));
    buffer->mapped = NULL;
    MOTE_TRY(keep_event(target, MOTE_OK, error));
    return buffer->is_mapped_aside ? CALL(state, error, clFinish, queue) : MOTE_OK;
}

static mote_status launch_kernel(device *target, device_program *program,
                                 const kernel_launch *launch, mote_error *error)
{
    opencl_state *state = target->state;
    const native_kernel *signature = &program->kernels[launch->kernel];
    const opencl_kernel *built = &((opencl_program *)program->handle)->kernels[launch->kernel];
    cl_kernel kernel = built->kernel;
    MOTE_TRY(CALL(state, error, clSetKernelArg, kernel, 0, signature->params_size, launch->params));
    MOTE_TRY(
        CALL(state, error, clSetKernelArg, kernel, 1, at_least_some(launch->local_bytes), NULL));
    for (int i = 0; i < signature->buffer_count; i++) {
        cl_mem buffer = launch->buffers[i]->handle;
        (void)in_line(state, launch->buffers[i]);
        MOTE_TRY(CALL(state, error, clSetKernelArg, kernel, (cl_uint)(FIRST_BUFFER_ARGUMENT + i),
                      sizeof(cl_mem), &buffer));
    }
    size_t wanted = launch->group_size > 0 ? (size_t)launch->group_size : DEFAULT_GROUP_SIZE;
    size_t group_size = smaller(wanted, built->group_limit);
    size_t items = group_size * (size_t)launch->groups;
    MOTE_TRY(ENQUEUE(target, error, clEnqueueNDRangeKernel, state->queue, kernel, 1, NULL, &items,
                     &group_size));
    /* Otherwise a driver may hold the kernel back while the host does other work. */
    return CALL(state, error, clFlush, state->queue);
}

static const device_backend opencl_backend = {.close = close_opencl,
                                              .load = load,
                                              .allocate = allocate,
                                              .release = release,
                                              .write = write_buffer,
                                              .read = read_buffer,
                                              .zero = zero_buffer,
                                              .map = map_buffer,
                                              .unmap = unmap_buffer,
                                              .launch = launch_kernel,
                                              .finish = finish,
                                              .read_clock = read_clock};

device_traits opencl_describe(const opencl_candidate *candidate, bool relaxed)
{
    size_t reserved = smaller(RESERVED_LOCAL_BYTES, candidate->local_bytes);
    device_traits traits = {.is_exact = !relaxed,
                            .compute_units = (int)candidate->compute_units,
                            .local_bytes = (size_t)candidate->local_bytes - reserved,
                            .buffer_bytes = smaller(candidate->buffer_bytes, SIZE_MAX),
                            .memory_bytes = smaller(candidate->memory_bytes, SIZE_MAX)};
    (void)snprintf(traits.name, sizeof traits.name, "opencl:%d (%s%s)", candidate->number,
                   candidate->name, relaxed ? ", relaxed" : "");
    return traits;
}

mote_status opencl_open(device *target, const opencl_candidate *candidate, bool relaxed,
                        mote_error *error)
{
    opencl_state *state = NULL;
    ARENA_NEW(&target->memory, state, 1, error);
    state->candidate = *candidate;
    target->state = state;
    target->backend = &opencl_backend;
    target->traits = opencl_describe(candidate, relaxed);

    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)candidate->platform, 0};
    cl_int code = CL_SUCCESS;
    state->context = clCreateContext(properties, 1, &candidate->id, NULL, NULL, &code);
    MOTE_TRY(opencl_check(candidate, code, "clCreateContext", error));
    cl_command_queue_properties timing =
        target->timeline && candidate->has_clock ? CL_QUEUE_PROFILING_ENABLE : 0;
    state->queue = clCreateCommandQueue(state->context, candidate->id, timing, &code);
    MOTE_TRY(opencl_check(candidate, code, "clCreateCommandQueue", error));
    state->uploads = clCreateCommandQueue(state->context, candidate->id, timing, &code);
    return opencl_check(candidate, code, "clCreateCommandQueue", error);
}
