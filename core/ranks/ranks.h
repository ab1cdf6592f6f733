/* The collectives of mote/ranks.h as the library calls them: they take NULL for one rank alone. */
#ifndef MOTE_RANKS_RANKS_H
#define MOTE_RANKS_RANKS_H

#include "core/base/error.h"
#include "mote/ranks.h"

static inline int own_rank(const mote_ranks *ranks)
{
    return ranks ? ranks->rank : 0;
}

static inline int rank_count(const mote_ranks *ranks)
{
    return ranks ? ranks->count : 1;
}

/* Items are shared out in order and evenly. A share ends where the next rank's starts. */
static inline int64_t share_start(const mote_ranks *ranks, int rank, int64_t total)
{
    return total * rank / rank_count(ranks);
}

static inline int64_t share_size(const mote_ranks *ranks, int rank, int64_t total)
{
    return share_start(ranks, rank + 1, total) - share_start(ranks, rank, total);
}

static inline int64_t largest_share(const mote_ranks *ranks, int64_t total)
{
    return (total + rank_count(ranks) - 1) / rank_count(ranks);
}

void ranks_gather(const mote_ranks *ranks, const void *own, void *all, size_t bytes);
void ranks_broadcast(const mote_ranks *ranks, int root, void *data, size_t bytes);
void ranks_sum(const mote_ranks *ranks, uint64_t *values, size_t count);
void ranks_send(const mote_ranks *ranks, int peer, const void *data, size_t bytes);
void ranks_receive(const mote_ranks *ranks, int peer, void *data, size_t bytes);

/* Fails unless all have the same digest of their `inputs` and settings. */
mote_status ranks_check_same_job(const mote_ranks *ranks, uint64_t digest, const char *inputs,
                                 mote_error *error);

#endif
