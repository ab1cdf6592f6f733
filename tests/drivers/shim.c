#include "tests/drivers/shim.h"

#include "core/device/device.h"
#include "tests/drivers/icd/pose.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

/* The linker wraps the calls of a sanitizer's library too. */
#pragma GCC visibility push(default)

int64_t cpu_launch_microseconds;

/* The loader reads this once, at the first OpenCL call. */
__attribute__((constructor)) static void name_the_driver(void)
{
    Dl_info driver;
    if (!dladdr((void *)reset_pose, &driver) || setenv("OCL_ICD_VENDORS", driver.dli_fname, 1))
        abort();
}

double __wrap_clock_seconds(void)
{
    return (double)pass_microseconds(1) / 1e6;
}

__typeof__(device_launch) __real_device_launch;
mote_status __wrap_device_launch(device *target, device_program *program,
                                 const kernel_launch *launch, mote_error *error)
{
    if (device_describe(target)->is_native)
        pass_microseconds(cpu_launch_microseconds);
    return __real_device_launch(target, program, launch, error);
}

enum { MOST_BLOCKS = 1 << 14 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    bool is_on;
    long failing, asked, held;
    void *blocks[MOST_BLOCKS];
} watch;

void watch_allocations(long failing)
{
    pthread_mutex_lock(&lock);
    watch.is_on = true;
    watch.failing = failing;
    watch.asked = watch.held = 0;
    pthread_mutex_unlock(&lock);
}

allocation_count stop_watching_allocations(void)
{
    pthread_mutex_lock(&lock);
    watch.is_on = false;
    allocation_count count = {watch.asked, watch.held};
    pthread_mutex_unlock(&lock);
    return count;
}

static bool is_refused(void)
{
    pthread_mutex_lock(&lock);
    bool fails = watch.is_on && ++watch.asked == watch.failing;
    pthread_mutex_unlock(&lock);
    errno = fails ? ENOMEM : errno;
    return fails;
}

static void *hold(void *block)
{
    pthread_mutex_lock(&lock);
    if (watch.held == MOST_BLOCKS)
        abort();
    if (watch.is_on && block)
        watch.blocks[watch.held++] = block;
    pthread_mutex_unlock(&lock);
    return block;
}

/* Blocks that libraries allocated are not in the list. */
static void *let_go(void *block)
{
    pthread_mutex_lock(&lock);
    for (long i = watch.held - 1; watch.is_on && i >= 0; i--)
        if (watch.blocks[i] == block) {
            watch.blocks[i] = watch.blocks[--watch.held];
            break;
        }
    pthread_mutex_unlock(&lock);
    return block;
}

#define WATCHED(name, parameters, arguments)                                                       \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters                                                                 \
    {                                                                                              \
        return is_refused() ? NULL : hold(__real_##name arguments);                                \
    }

WATCHED(malloc, (size_t size), (size))
WATCHED(calloc, (size_t count, size_t size), (count, size))
WATCHED(realloc, (void *block, size_t size), (let_go(block), size))
WATCHED(aligned_alloc, (size_t alignment, size_t size), (alignment, size))

void __real_free(void *block);
void __wrap_free(void *block)
{
    __real_free(let_go(block));
}

__typeof__(pthread_create) __real_pthread_create;
int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*work)(void *), void *context)
{
    return is_refused() ? EAGAIN : __real_pthread_create(thread, attributes, work, context);
}
