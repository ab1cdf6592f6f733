/* The host program: each call is a line of its listing, a chapter and a step. */
#include "core/trace/recorder.h"

#include <stdarg.h>
#include <stdio.h>

enum { MAX_HOST_LINES = 40, LINE_SIZE = 80 };

typedef struct host {
    recorder *record;
    const mote_trace_program *program;
    mote_trace_line *lines;
    int line_count;
} host;

static const char *keep_text(host *self, const char *text)
{
    const char *kept = arena_format(&self->record->trace->memory, "%s", text);
    if (!kept)
        self->record->status = MOTE_FAIL(self->record->error, MOTE_NO_MEMORY, "out of memory");
    return kept;
}

/* Adds a line to the current call. */
__attribute__((format(printf, 2, 3))) static void list(host *self, const char *format, ...)
{
    char text[LINE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    self->lines[self->line_count++] =
        (mote_trace_line){self->record->step.host_tag, keep_text(self, text)};
}

/* The call's tag is the verb and the noun together. */
static void begin_call(host *self, mote_trace_phase phase, const char *verb, const char *noun)
{
    char tag[LINE_SIZE];
    (void)snprintf(tag, sizeof tag, "%s %s", verb, noun);
    record_chapter(self->record);
    self->record->step.phase = phase;
    self->record->step.host_tag = keep_text(self, tag);
    self->record->step.kernel_tag = "";
}

static void end_call(host *self, int object, int value)
{
    record_change(self->record, MOTE_TRACE_OBJECTS, object, value);
    record_step(self->record, MOTE_COST_HOST);
}

static void prepare_data(host *self)
{
    const trace_kernel *kernel = self->record->trace->kernel;
    begin_call(self, MOTE_PHASE_HOST_DATA, "fill", "arrays");
    for (int b = 0; b < self->program->buffer_count; b++) {
        const mote_trace_buffer *buffer = &self->program->buffers[b];
        list(self, "int %s[%d]%s;", buffer->name, cell_count(buffer),
             buffer->is_output ? "" : " = {...}");
        for (int i = 0; i < cell_count(buffer) && !buffer->is_output; i++)
            record_change(
                self->record, MOTE_TRACE_HOST + b, i,
                kernel->buffers[b].input(i % buffer->size[0], i / buffer->size[0], buffer->size));
    }
    narrate(self->record, "The host, an ordinary program on the CPU, holds %s.", kernel->task);
    record_step(self->record, MOTE_COST_HOST);
}

static void open_device(host *self)
{
    const mote_trace_program *program = self->program;
    begin_call(self, MOTE_PHASE_PLATFORM, "get", "platform");
    list(self, "clGetPlatformIDs(1, &platform, ...);");
    narrate(self->record, "The host asks for a platform: one vendor's OpenCL driver.");
    end_call(self, MOTE_OBJECT_PLATFORM, 0);

    begin_call(self, MOTE_PHASE_DEVICE, "get", "device");
    list(self, "clGetDeviceIDs(platform, ..., &device);");
    narrate(self->record,
            "The platform offers a device with its own memory and %d compute unit%s, each with %d "
            "processing element%s, or lane%s.",
            program->units, plural(program->units), program->lanes, plural(program->lanes),
            plural(program->lanes));
    end_call(self, MOTE_OBJECT_DEVICE, 0);

    begin_call(self, MOTE_PHASE_CONTEXT, "create", "context");
    list(self, "ctx = clCreateContext(..., &device);");
    narrate(self->record, "A context will own all that the host makes for this device: buffers, "
                          "programs and queues.");
    end_call(self, MOTE_OBJECT_CONTEXT, 0);

    begin_call(self, MOTE_PHASE_QUEUE, "create", "queue");
    list(self, "q = clCreateCommandQueue(ctx, device);");
    narrate(self->record, "The host gives the device work only through a command queue, which runs "
                          "copies and kernels in order.");
    end_call(self, MOTE_OBJECT_QUEUE, 0);
}

static void create_buffer(host *self, int b)
{
    const mote_trace_buffer *buffer = &self->program->buffers[b];
    begin_call(self, MOTE_PHASE_BUFFERS, "create", buffer->name);
    list(self, "d_%s = clCreateBuffer(ctx, ...);", buffer->name);
    narrate(self->record,
            "The device cannot see host memory, so %s[] gets a buffer of %d cell%s in global "
            "memory, %s.",
            buffer->name, cell_count(buffer), plural(cell_count(buffer)),
            buffer->is_output ? "for the kernel to fill" : "which holds nothing yet");
    end_call(self, MOTE_OBJECT_BUFFER + b, 0);
}

static void copy_over_bus(host *self, int b, int from, int to)
{
    for (int i = 0; i < cell_count(&self->program->buffers[b]); i++)
        record_write(self->record, to + b, i, record_read(self->record, from + b, i, -1), -1);
    record_step(self->record, MOTE_COST_BUS);
}

static void upload(host *self, int b)
{
    const char *name = self->program->buffers[b].name;
    begin_call(self, MOTE_PHASE_UPLOAD, "write", name);
    list(self, "clEnqueueWriteBuffer(q, d_%s, %s);", name, name);
    narrate(
        self->record,
        "The array %s[] is copied from the host to its buffer over the bus, the slowest path in "
        "this picture.",
        name);
    copy_over_bus(self, b, MOTE_TRACE_HOST, MOTE_TRACE_GLOBAL);
}

static void build_kernel(host *self)
{
    begin_call(self, MOTE_PHASE_PROGRAM, "create", "program");
    list(self, "p = clCreateProgramWithSource(ctx, ...);");
    narrate(self->record, "The host hands the kernel's source to the driver, as plain text.");
    end_call(self, MOTE_OBJECT_PROGRAM, 0);

    begin_call(self, MOTE_PHASE_PROGRAM, "build", "program");
    list(self, "clBuildProgram(p, 1, &device, ...);");
    narrate(self->record, "The driver compiles the source now, at run time, for this very device.");
    end_call(self, MOTE_OBJECT_PROGRAM, 1);

    begin_call(self, MOTE_PHASE_KERNEL, "create", "kernel");
    list(self, "k = clCreateKernel(p, \"%s\");", self->program->kernel);
    self->record->step.kernel_tag = "kernel";
    narrate(self->record, "A kernel object picks the function %s out of the compiled program.",
            self->program->kernel);
    end_call(self, MOTE_OBJECT_KERNEL, 0);
}

static void set_argument(host *self, int index)
{
    const mote_trace_program *program = self->program;
    bool is_local = index == program->buffer_count;
    const char *name = is_local ? program->local_array : program->buffers[index].name;
    begin_call(self, MOTE_PHASE_ARGUMENTS, "pass", name);
    self->record->step.kernel_tag = name;
    if (is_local) {
        list(self, "clSetKernelArg(k, %d, %d * 4, NULL);", index, program->group_size);
        narrate(self->record,
                "Argument %d, %s[], is only a size: each work-group will get %d cell%s of local "
                "memory of its own.",
                index, name, program->group_size, plural(program->group_size));
    } else {
        list(self, "clSetKernelArg(k, %d, ..., &d_%s);", index, name);
        narrate(self->record,
                "Argument %d of the kernel, %s[], is tied to its buffer; no data moves.", index,
                name);
    }
    end_call(self, MOTE_OBJECT_KERNEL, index + 1);
}

static void launch(host *self)
{
    const mote_trace_program *program = self->program;
    const int *global = program->global, *local = program->local;
    begin_call(self, MOTE_PHASE_NDRANGE, "enqueue", "kernel");
    self->record->step.kernel_tag = "kernel";
    if (program->dimensions == 1) {
        list(self, "size_t global = %d, local = %d;", global[0], local[0]);
        narrate(self->record, "The launch asks for an NDRange of %d work-item%s", global[0],
                plural(global[0]));
    } else {
        list(self, "size_t global[]={%d,%d}, local[]={%d,%d};", global[0], global[1], local[0],
             local[1]);
        narrate(self->record, "The launch asks for an NDRange of %d by %d work-items", global[0],
                global[1]);
    }
    list(self, "clEnqueueNDRangeKernel(q, k, %d, ...);", program->dimensions);
    narrate(self->record, ", each one run of the kernel, in %d work-group%s of %d.",
            program->groups, plural(program->groups), program->group_size);
    for (int group = 0; group < program->groups; group++)
        record_change(self->record, MOTE_TRACE_GROUPS, group, MOTE_GROUP_QUEUED);
    record_step(self->record, MOTE_COST_HOST);

    self->record->step.host_tag = "finish queue";
    list(self, "clFinish(q);  // waits for the device");
    simulate_launch(self->record);
}

static void read_back(host *self, int b)
{
    const char *name = self->program->buffers[b].name;
    begin_call(self, MOTE_PHASE_READ_BACK, "read", name);
    list(self, "clEnqueueReadBuffer(q, d_%s, %s);", name, name);
    narrate(self->record,
            "The host sees the result only once %s[] is copied back over the bus: %s.", name,
            self->record->trace->kernel->result);
    copy_over_bus(self, b, MOTE_TRACE_GLOBAL, MOTE_TRACE_HOST);
}

static void release(host *self, int object, const char *noun, const char *call, const char *why)
{
    begin_call(self, MOTE_PHASE_RELEASE, "release", noun);
    list(self, "%s", call);
    narrate(self->record, "The host releases the %s%s.", noun, why);
    end_call(self, object, MOTE_TRACE_BLANK);
}

static void release_buffer(host *self, int b)
{
    const mote_trace_buffer *buffer = &self->program->buffers[b];
    begin_call(self, MOTE_PHASE_RELEASE, "release", buffer->name);
    list(self, "clReleaseMemObject(d_%s);", buffer->name);
    narrate(self->record, "The buffer of %s[] is released, and its global memory is free again.",
            buffer->name);
    for (int i = 0; i < cell_count(buffer); i++)
        record_change(self->record, MOTE_TRACE_GLOBAL + b, i, MOTE_TRACE_BLANK);
    end_call(self, MOTE_OBJECT_BUFFER + b, MOTE_TRACE_BLANK);
}

static void release_all(host *self)
{
    for (int group = 0; group < self->program->groups; group++)
        record_change(self->record, MOTE_TRACE_GROUPS, group, MOTE_TRACE_BLANK);
    release(self, MOTE_OBJECT_KERNEL, "kernel", "clReleaseKernel(k);",
            "; a real program would first launch it many more times");
    release(self, MOTE_OBJECT_PROGRAM, "program", "clReleaseProgram(p);", " and its compiled code");
    for (int b = 0; b < self->program->buffer_count; b++)
        release_buffer(self, b);
    release(self, MOTE_OBJECT_QUEUE, "queue", "clReleaseCommandQueue(q);", ", which is empty");
    release(self, MOTE_OBJECT_CONTEXT, "context", "clReleaseContext(ctx);",
            ", and only its own arrays remain, with the result");
}

mote_status simulate_host(recorder *record)
{
    const mote_trace_program *program = &record->trace->program;
    host self = {.record = record, .program = program};
    ARENA_NEW(&record->trace->memory, self.lines, MAX_HOST_LINES, record->error);
    record->trace->program.host_lines = self.lines;
    prepare_data(&self);
    open_device(&self);
    for (int b = 0; b < program->buffer_count; b++)
        create_buffer(&self, b);
    for (int b = 0; b < program->buffer_count; b++)
        if (!program->buffers[b].is_output)
            upload(&self, b);
    build_kernel(&self);
    for (int index = 0; index < program->buffer_count + (program->local_array != NULL); index++)
        set_argument(&self, index);
    launch(&self);
    for (int b = 0; b < program->buffer_count; b++)
        if (program->buffers[b].is_output)
            read_back(&self, b);
    release_all(&self);
    return record->status;
}
