#include "core/device/thread_pool.h"

#include "core/base/float_mode.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>

enum {
    /* Some hundred microseconds, which outlasts the uneven end of a launch. Waking a sleeper takes
     * tens of them, several times in a batch that may last only five hundred. */
    POLLS_BEFORE_SLEEP = 8000,
    /* A claim takes this fraction of a thread's share of what is left: few claims, and even ends.
     */
    CLAIMS_PER_SHARE = 4
};

typedef struct {
    thread_pool *pool;
    pthread_t thread;
    int number;
} worker;

struct thread_pool {
    /* Read only by threads that hold a claim, and written only when none does. */
    pool_work *work;
    void *context;
    int tasks;

    atomic_int unclaimed, unfinished, sleepers;
    atomic_bool is_closing;
    pthread_mutex_t lock;
    pthread_cond_t work_posted, work_finished;
    int threads, started;
    worker workers[];
};

static bool has_news(const thread_pool *pool)
{
    return pool->unclaimed > 0 || pool->is_closing;
}

static bool is_finished(const thread_pool *pool)
{
    return pool->unfinished == 0;
}

static void wait_until(thread_pool *pool, bool (*holds)(const thread_pool *), pthread_cond_t *event)
{
    for (int poll = 0; poll < POLLS_BEFORE_SLEEP; poll++) {
        if (holds(pool))
            return;
#ifdef __x86_64__
        __builtin_ia32_pause(); /* Yielding can cost a whole time slice on a busy machine. */
#endif
    }
    pthread_mutex_lock(&pool->lock);
    pool->sleepers++;
    while (!holds(pool))
        pthread_cond_wait(event, &pool->lock);
    pool->sleepers--;
    pthread_mutex_unlock(&pool->lock);
}

static void announce(thread_pool *pool, pthread_cond_t *event)
{
    if (pool->sleepers == 0)
        return;
    pthread_mutex_lock(&pool->lock);
    pthread_cond_broadcast(event);
    pthread_mutex_unlock(&pool->lock);
}

static void take_tasks(thread_pool *pool, int thread)
{
    int left = pool->unclaimed;
    while (left > 0) {
        int claim = 1 + (left - 1) / (CLAIMS_PER_SHARE * pool->threads);
        if (!atomic_compare_exchange_weak(&pool->unclaimed, &left, left - claim))
            continue;
        int first = pool->tasks - left;
        pool->work(pool->context, thread, first, first + claim);
        if (atomic_fetch_sub(&pool->unfinished, claim) == claim && thread != 0)
            announce(pool, &pool->work_finished);
        left = pool->unclaimed;
    }
}

static void *serve(void *argument)
{
    const worker *self = argument;
    (void)float_mode_reset();
    while (!self->pool->is_closing) {
        take_tasks(self->pool, self->number);
        wait_until(self->pool, has_news, &self->pool->work_posted);
    }
    return NULL;
}

/* Workers block signals, which are the host program's business. */
static bool start_workers(thread_pool *pool)
{
    sigset_t all;
    sigset_t previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    for (; pool->started < pool->threads - 1; pool->started++) {
        worker *next = &pool->workers[pool->started];
        *next = (worker){.pool = pool, .number = pool->started + 1};
        if (pthread_create(&next->thread, NULL, serve, next) != 0)
            break;
    }
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return pool->started == pool->threads - 1;
}

mote_status thread_pool_create(int threads, thread_pool **created, mote_error *error)
{
    thread_pool *pool = calloc(1, sizeof *pool + (size_t)threads * sizeof(worker));
    if (!pool)
        return MOTE_FAIL(error, MOTE_NO_MEMORY, "out of memory");
    pool->threads = threads;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->work_posted, NULL);
    pthread_cond_init(&pool->work_finished, NULL);
    if (!start_workers(pool)) {
        thread_pool_destroy(pool);
        return MOTE_FAIL(error, MOTE_NO_MEMORY, "cannot start %d threads; ask for fewer", threads);
    }
    *created = pool;
    return MOTE_OK;
}

void thread_pool_destroy(thread_pool *pool)
{
    if (!pool)
        return;
    pool->is_closing = true;
    announce(pool, &pool->work_posted);
    for (int i = 0; i < pool->started; i++)
        pthread_join(pool->workers[i].thread, NULL);
    pthread_cond_destroy(&pool->work_finished);
    pthread_cond_destroy(&pool->work_posted);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

void thread_pool_run(thread_pool *pool, int tasks, pool_work *work, void *context)
{
    fenv_t host_mode = float_mode_reset();
    if (pool->threads == 1 || tasks <= 1) {
        work(context, 0, 0, tasks);
    } else {
        pool->work = work;
        pool->context = context;
        pool->tasks = tasks;
        pool->unfinished = tasks;
        pool->unclaimed = tasks;
        announce(pool, &pool->work_posted);
        take_tasks(pool, 0);
        wait_until(pool, is_finished, &pool->work_finished);
    }
    float_mode_restore(&host_mode);
}
