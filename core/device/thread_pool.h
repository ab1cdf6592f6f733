/* Threads that share out numbered tasks. Unlike OpenMP's, they belong to one device, report a
 * failure to start instead of exiting, and never wait for a thread that has no task. */
#ifndef MOTE_DEVICE_THREAD_POOL_H
#define MOTE_DEVICE_THREAD_POOL_H

#include "core/base/error.h"

typedef struct thread_pool thread_pool;

/* Does tasks `first` to `end - 1`. Thread 0 is the caller of thread_pool_run. */
typedef void pool_work(void *context, int thread, int first, int end);

/* `threads` counts the caller. */
mote_status thread_pool_create(int threads, thread_pool **created, mote_error *error);

/* Takes NULL. */
void thread_pool_destroy(thread_pool *pool);

/* Returns when every task is done. Tasks run in the default floating-point mode. */
void thread_pool_run(thread_pool *pool, int tasks, pool_work *work, void *context);

#endif
