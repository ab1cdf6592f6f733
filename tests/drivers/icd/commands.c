/* The posing driver's queues, buffers and events. */
#include "tests/drivers/icd/objects.h"

#include <stdlib.h>
#include <string.h>

enum { RUBBISH = 0x7b, MOST_QUEUES = 64, STATUS_BYTES = 64 };

#define NO_WAIT_LIST                                                                               \
    cl_uint wait_count __attribute__((unused)), const cl_event *waits __attribute__((unused))

static cl_command_queue queues[MOST_QUEUES];

static cl_command_queue *place_of(cl_command_queue queue)
{
    for (int i = 0; i < MOST_QUEUES; i++)
        if (queues[i] == queue)
            return &queues[i];
    return NULL;
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *code)
{
    MAY_FAIL_TO_CREATE(device, code);
    if (properties &
        ~(cl_command_queue_properties)(pose.has_clock ? CL_QUEUE_PROFILING_ENABLE : 0)) {
        (void)succeeds(misuse("a queue that the device lacks", CL_INVALID_QUEUE_PROPERTIES), code);
        return NULL;
    }
    cl_command_queue queue = *place_of(NULL) = new_object(context, sizeof *queue);
    queue->context = context;
    queue->is_timed = properties != 0;
    return queue;
}

static cl_int release_queue(cl_command_queue queue)
{
    ONE_AT_A_TIME;
    *place_of(queue) = NULL;
    return free_object(queue->context, queue);
}

static cl_int flush(cl_command_queue queue)
{
    MAY_FAIL(queue->context->device);
    return CL_SUCCESS;
}

static cl_int finish(cl_command_queue queue)
{
    MAY_FAIL(queue->context->device);
    queue->finished = queue->given;
    return CL_SUCCESS;
}

static void enqueue(cl_command_queue queue, int64_t microseconds, cl_event *event)
{
    cl_ulong start = 1 + 1000 * (cl_ulong)posed_log.microseconds;
    posed_log.microseconds += microseconds;
    queue->given++;
    if (!event)
        return;
    *event = new_object(queue->context, sizeof **event);
    **event = (struct _cl_event){&posed_table,
                                 queue->context,
                                 queue->is_timed,
                                 queue,
                                 queue->given,
                                 start,
                                 start + 1000 * (cl_ulong)microseconds,
                                 0,
                                 CL_COMPLETE};
}

static void enqueue_copy(cl_command_queue queue, cl_event *event)
{
    for (int i = 0; i < MOST_QUEUES; i++)
        posed_log.overlapped_copies += queues[i] && queues[i] != queue &&
                                       queues[i]->context == queue->context &&
                                       queues[i]->last_launch > queues[i]->finished;
    enqueue(queue, pose.copy_microseconds, event);
}

/* Notes that the queue's next command uses the buffer. */
static cl_int use(cl_command_queue queue, cl_mem buffer, size_t offset, size_t bytes)
{
    cl_command_queue last = buffer->last_queue;
    if (bytes == 0 || offset + bytes > buffer->bytes || buffer->context != queue->context)
        return misuse("a command outside its buffer", CL_INVALID_VALUE);
    if (buffer->mapped)
        return misuse("a command on a mapped buffer", CL_INVALID_OPERATION);
    if (last && last != queue && buffer->last_command > last->finished)
        return misuse("two queues race for a buffer", CL_INVALID_OPERATION);
    buffer->last_queue = queue;
    buffer->last_command = queue->given + 1;
    return CL_SUCCESS;
}

static cl_int fill_really(cl_mem buffer, const void *pattern, size_t pattern_bytes, size_t offset,
                          size_t bytes)
{
    const real_driver *real = pocl();
    cl_int code = real->api->clEnqueueFillBuffer(real->queue, buffer->real, pattern, pattern_bytes,
                                                 offset, bytes, 0, NULL, NULL);
    return code ? misuse("a fill that PoCL refuses", code) : real->api->clFinish(real->queue);
}

static cl_int read_really(cl_mem buffer, size_t offset, size_t bytes, void *to)
{
    return pocl()->api->clEnqueueReadBuffer(pocl()->queue, buffer->real, CL_TRUE, offset, bytes, to,
                                            0, NULL, NULL);
}

static cl_int write_really(cl_mem buffer, size_t offset, size_t bytes, const void *from)
{
    return pocl()->api->clEnqueueWriteBuffer(pocl()->queue, buffer->real, CL_TRUE, offset, bytes,
                                             from, 0, NULL, NULL);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
                            cl_int *code)
{
    MAY_FAIL_TO_CREATE(context->device, code);
    cl_int refusal = bytes == 0 || bytes > (size_t)pose.buffer_bytes
                         ? misuse("a buffer of a size not allowed", CL_INVALID_BUFFER_SIZE)
                     : context->device->used_bytes + (int64_t)bytes > pose.memory_bytes
                         ? CL_MEM_OBJECT_ALLOCATION_FAILURE
                         : CL_SUCCESS;
    if (!succeeds(refusal, code))
        return NULL;
    cl_mem buffer = new_object(context, sizeof *buffer);
    buffer->context = context;
    buffer->bytes = bytes;
    buffer->real = pocl()->api->clCreateBuffer(pocl()->context, flags, bytes, host, code);
    context->device->used_bytes += (int64_t)bytes;
    (void)fill_really(buffer, &(char){RUBBISH}, 1, 0, bytes);
    return buffer;
}

static void drop_mapping(cl_mem buffer)
{
    posed_log.live_mappings -= buffer->mapped != NULL;
    free(buffer->mapped);
    buffer->mapped = NULL;
}

static cl_int release_buffer(cl_mem buffer)
{
    ONE_AT_A_TIME;
    /* A device that has failed may have refused to take its mapping back. */
    if (pose.failing_call > 0 && posed_log.calls >= pose.failing_call)
        drop_mapping(buffer);
    buffer->context->device->used_bytes -= (int64_t)buffer->bytes;
    pocl()->api->clReleaseMemObject(buffer->real);
    return free_object(buffer->context, buffer);
}

#define TRY(call)                                                                                  \
    do {                                                                                           \
        cl_int result = (call);                                                                    \
        if (result)                                                                                \
            return result;                                                                         \
    } while (0)

static cl_int fill(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_bytes,
                   size_t offset, size_t bytes, NO_WAIT_LIST, cl_event *event)
{
    MAY_FAIL(queue->context->device);
    TRY(use(queue, buffer, offset, bytes));
    enqueue(queue, pose.copy_microseconds, event);
    return fill_really(buffer, pattern, pattern_bytes, offset, bytes);
}

/* Even a blocking write promises only that `from` may be reused. */
static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t bytes, const void *from, NO_WAIT_LIST, cl_event *event)
{
    (void)blocks;
    MAY_FAIL(queue->context->device);
    TRY(use(queue, buffer, offset, bytes));
    enqueue_copy(queue, event);
    return write_really(buffer, offset, bytes, from);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                          size_t bytes, void *to, NO_WAIT_LIST, cl_event *event)
{
    memset(to, RUBBISH, bytes);
    MAY_FAIL(queue->context->device);
    TRY(use(queue, buffer, offset, bytes));
    enqueue_copy(queue, event);
    queue->finished = blocks ? queue->given : queue->finished;
    bool is_garbled = bytes == STATUS_BYTES && ++posed_log.status_reads == pose.garbled_status;
    return is_garbled ? CL_SUCCESS : read_really(buffer, offset, bytes, to);
}

static void *map(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags access,
                 size_t offset, size_t bytes, NO_WAIT_LIST, cl_event *event, cl_int *code)
{
    MAY_FAIL_TO_CREATE(queue->context->device, code);
    if (!succeeds(use(queue, buffer, offset, bytes), code))
        return NULL;
    void *copy = buffer->mapped = malloc(bytes);
    if (!copy)
        abort();
    memset(copy, RUBBISH, bytes);
    buffer->mapped_offset = offset;
    buffer->mapped_bytes = bytes;
    buffer->access = access;
    posed_log.live_mappings++;
    if (access == CL_MAP_WRITE_INVALIDATE_REGION) {
        enqueue(queue, 0, event);
    } else {
        enqueue_copy(queue, event);
        (void)succeeds(read_really(buffer, offset, bytes, copy), code);
    }
    queue->finished = blocks ? queue->given : queue->finished;
    return copy;
}

static cl_int unmap(cl_command_queue queue, cl_mem buffer, void *mapped, NO_WAIT_LIST,
                    cl_event *event)
{
    MAY_FAIL(queue->context->device);
    if (!mapped || mapped != buffer->mapped)
        return misuse("unmapping what is not mapped", CL_INVALID_VALUE);
    if (buffer->access == CL_MAP_READ) {
        enqueue(queue, 0, event);
    } else {
        enqueue_copy(queue, event);
        TRY(write_really(buffer, buffer->mapped_offset, buffer->mapped_bytes, mapped));
    }
    drop_mapping(buffer);
    buffer->last_queue = queue;
    buffer->last_command = queue->given;
    return CL_SUCCESS;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offsets, const size_t *items, const size_t *group, NO_WAIT_LIST,
                     cl_event *event)
{
    MAY_FAIL(queue->context->device);
    size_t local_bytes = 0;
    for (int i = 0; i < MOST_ARGUMENTS; i++) {
        local_bytes += kernel->local_bytes[i];
        if (kernel->buffers[i])
            TRY(use(queue, kernel->buffers[i], 0, 1));
    }
    if (local_bytes > (size_t)pose.local_bytes)
        return misuse("too much local memory", CL_OUT_OF_RESOURCES);
    if (*group > (size_t)pose.group_limit || *group > (size_t)pose.kernel_group_limit ||
        *items == 0 || *items % *group)
        return misuse("a work-group of a size not allowed", CL_INVALID_WORK_GROUP_SIZE);
    enqueue(queue, pose.launch_microseconds, event);
    queue->last_launch = queue->given;
    int64_t number = ++posed_log.launches[queue->context->device->number];
    if (pose.aborted_launch > 0 && number >= pose.aborted_launch) {
        if (event && number == pose.aborted_launch)
            (*event)->outcome = CL_OUT_OF_RESOURCES;
        return CL_SUCCESS;
    }
    const real_driver *real = pocl();
    TRY(real->api->clEnqueueNDRangeKernel(real->queue, kernel->real, dimensions, offsets, items,
                                          group, 0, NULL, NULL));
    return real->api->clFinish(real->queue);
}

static cl_int read_time(cl_event event, cl_profiling_info moment, size_t room, void *to,
                        size_t *size)
{
    MAY_FAIL(event->context->device);
    if (!event->is_timed || event->command > event->queue->finished)
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    return answer(moment == CL_PROFILING_COMMAND_END ? &event->end : &event->start,
                  sizeof event->end, room, to, size);
}

static cl_int describe_event(cl_event event, cl_event_info question, size_t room, void *to,
                             size_t *size)
{
    ONE_AT_A_TIME;
    if (question != CL_EVENT_COMMAND_EXECUTION_STATUS)
        return misuse("a question that the posing driver cannot answer", CL_INVALID_VALUE);
    cl_int progress = event->command > event->queue->finished ? CL_SUBMITTED : event->outcome;
    return answer(&progress, sizeof progress, room, to, size);
}

static cl_int retain_event(cl_event event)
{
    ONE_AT_A_TIME;
    event->retains++;
    return CL_SUCCESS;
}

static cl_int release_event(cl_event event)
{
    ONE_AT_A_TIME;
    return event->retains-- > 0 ? CL_SUCCESS : free_object(event->context, event);
}

void add_command_calls(cl_icd_dispatch *table)
{
    table->clCreateCommandQueue = create_queue;
    table->clReleaseCommandQueue = release_queue;
    table->clFlush = flush;
    table->clFinish = finish;
    table->clCreateBuffer = create_buffer;
    table->clReleaseMemObject = release_buffer;
    table->clEnqueueFillBuffer = fill;
    table->clEnqueueWriteBuffer = write_buffer;
    table->clEnqueueReadBuffer = read_buffer;
    table->clEnqueueMapBuffer = map;
    table->clEnqueueUnmapMemObject = unmap;
    table->clEnqueueNDRangeKernel = launch;
    table->clGetEventProfilingInfo = read_time;
    table->clGetEventInfo = describe_event;
    table->clRetainEvent = retain_event;
    table->clReleaseEvent = release_event;
}
