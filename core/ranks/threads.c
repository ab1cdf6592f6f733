/* Ranks as threads of one process. They read each other's buffers where they lie. */
#include "core/base/arena.h"
#include "core/ranks/ranks.h"

#include <pthread.h>
#include <string.h>

typedef struct thread_team thread_team;

typedef struct {
    mote_ranks table;
    thread_team *team;
    pthread_t thread;
    mote_status status;
    mote_error error;
    void *offered; /* between the barriers of a collective */

    /* Under the lock: the messages that it waits to receive, and the next from each peer. */
    const mote_message *receives;
    int receive_count, unreceived;
    int *next_receive;
    int *next_send; /* to each peer */
} member;

struct thread_team {
    mote_rank_work *work;
    void *context;
    member *members;
    int count;
    pthread_barrier_t barrier;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool is_complete;
};

static const member *offer(member *self, const void *data)
{
    self->offered = (void *)data;
    pthread_barrier_wait(&self->team->barrier);
    return self->team->members;
}

static void withdraw(member *self)
{
    pthread_barrier_wait(&self->team->barrier);
}

static void gather(void *context, const void *own, void *all, size_t bytes)
{
    member *self = context;
    const member *members = offer(self, own);
    for (int rank = 0; rank < self->table.count; rank++)
        memcpy((char *)all + (size_t)rank * bytes, members[rank].offered, bytes);
    withdraw(self);
}

static void broadcast(void *context, int root, void *data, size_t bytes)
{
    member *self = context;
    const member *members = offer(self, data);
    if (self->table.rank != root)
        memcpy(data, members[root].offered, bytes);
    withdraw(self);
}

static void sum(void *context, uint64_t *values, size_t count)
{
    member *self = context;
    const mote_ranks *ranks = &self->table;
    const member *members = offer(self, values);
    int64_t end = share_start(ranks, ranks->rank + 1, (int64_t)count);
    for (int64_t i = share_start(ranks, ranks->rank, (int64_t)count); i < end; i++) {
        uint64_t total = 0;
        for (int rank = 0; rank < ranks->count; rank++)
            if (__builtin_add_overflow(total, ((uint64_t *)members[rank].offered)[i], &total))
                total = UINT64_MAX;
        for (int rank = 0; rank < ranks->count; rank++)
            ((uint64_t *)members[rank].offered)[i] = total;
    }
    withdraw(self);
}

static bool deliver(const member *from, const mote_message *message)
{
    member *to = &from->team->members[message->peer];
    int *next = &to->next_receive[from->table.rank];
    while (*next < to->receive_count && to->receives[*next].peer != from->table.rank)
        ++*next;
    if (*next >= to->receive_count)
        return false;
    memcpy(to->receives[(*next)++].data, message->data, message->bytes);
    to->unreceived--;
    pthread_cond_broadcast(&from->team->changed);
    return true;
}

/* Returns how many are left. */
static int deliver_awaited(member *self, const mote_message *sends, int count)
{
    int left = 0;
    for (int i = 0; i < count; i++) {
        int *next = &self->next_send[sends[i].peer];
        if (i >= *next && deliver(self, &sends[i]))
            *next = i + 1;
        left += i >= *next;
    }
    return left;
}

static void exchange(void *context, const mote_message *sends, int send_count,
                     const mote_message *receives, int receive_count)
{
    member *self = context;
    thread_team *team = self->team;
    pthread_mutex_lock(&team->lock);
    self->receives = receives;
    self->receive_count = self->unreceived = receive_count;
    for (int rank = 0; rank < team->count; rank++)
        self->next_receive[rank] = self->next_send[rank] = 0;
    pthread_cond_broadcast(&team->changed);
    while (deliver_awaited(self, sends, send_count) > 0 || self->unreceived > 0)
        pthread_cond_wait(&team->changed, &team->lock);
    self->receive_count = 0;
    pthread_mutex_unlock(&team->lock);
}

static void *serve(void *context)
{
    member *self = context;
    thread_team *team = self->team;
    pthread_mutex_lock(&team->lock);
    bool is_complete = team->is_complete;
    pthread_mutex_unlock(&team->lock);
    if (is_complete)
        self->status = team->work(&self->table, team->context, &self->error);
    return NULL;
}

static mote_status enrol(thread_team *team, arena *memory, mote_error *error)
{
    int count = team->count;
    ARENA_NEW(memory, team->members, count, error);
    for (int rank = 0; rank < count; rank++) {
        member *next = &team->members[rank];
        next->team = team;
        next->table =
            (mote_ranks){rank, count, rank, count, next, gather, broadcast, sum, exchange, NULL};
        ARENA_NEW(memory, next->next_receive, count, error);
        ARENA_NEW(memory, next->next_send, count, error);
    }
    return MOTE_OK;
}

/* No rank begins until all have started, or it would wait for ever for one that could not. */
static mote_status run_team(thread_team *team, mote_error *error)
{
    member *members = team->members;
    int started = 1;
    pthread_mutex_lock(&team->lock);
    while (started < team->count &&
           pthread_create(&members[started].thread, NULL, serve, &members[started]) == 0)
        started++;
    team->is_complete = started == team->count;
    pthread_mutex_unlock(&team->lock);
    (void)serve(&members[0]);
    for (int rank = 1; rank < started; rank++)
        pthread_join(members[rank].thread, NULL);
    if (!team->is_complete)
        return MOTE_FAIL(error, MOTE_NO_MEMORY, "cannot start %d threads", team->count);
    for (int rank = 0; rank < team->count; rank++)
        if (members[rank].status != MOTE_OK)
            return MOTE_FAIL(error, members[rank].status, "%s", members[rank].error.message);
    return MOTE_OK;
}

mote_status mote_ranks_run_threads(int count, mote_rank_work *work, void *context,
                                   mote_error *error)
{
    thread_team team = {.work = work,
                        .context = context,
                        .count = count,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .changed = PTHREAD_COND_INITIALIZER};
    if (count < 1 || pthread_barrier_init(&team.barrier, NULL, (unsigned)count) != 0)
        return MOTE_FAIL(error, MOTE_BAD_SETTING, "there cannot be %d ranks", count);
    arena memory = {0};
    mote_status status = enrol(&team, &memory, error);
    if (status == MOTE_OK)
        status = run_team(&team, error);
    arena_free(&memory);
    pthread_barrier_destroy(&team.barrier);
    return status;
}
