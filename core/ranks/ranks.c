#include "core/ranks/ranks.h"

#include <string.h>

void ranks_gather(const mote_ranks *ranks, const void *own, void *all, size_t bytes)
{
    if (rank_count(ranks) > 1)
        ranks->gather(ranks->context, own, all, bytes);
    else
        memcpy(all, own, bytes);
}

void ranks_broadcast(const mote_ranks *ranks, int root, void *data, size_t bytes)
{
    if (rank_count(ranks) > 1 && bytes > 0)
        ranks->broadcast(ranks->context, root, data, bytes);
}

void ranks_sum(const mote_ranks *ranks, uint64_t *values, size_t count)
{
    if (rank_count(ranks) > 1 && count > 0)
        ranks->sum(ranks->context, values, count);
}

void ranks_send(const mote_ranks *ranks, int peer, const void *data, size_t bytes)
{
    ranks->exchange(ranks->context, &(mote_message){peer, (void *)data, bytes}, 1, NULL, 0);
}

void ranks_receive(const mote_ranks *ranks, int peer, void *data, size_t bytes)
{
    ranks->exchange(ranks->context, NULL, 0, &(mote_message){peer, data, bytes}, 1);
}

mote_status ranks_check_same_job(const mote_ranks *ranks, uint64_t digest, const char *inputs,
                                 mote_error *error)
{
    uint64_t first = digest;
    ranks_broadcast(ranks, 0, &first, sizeof first);
    if (!mote_ranks_any(ranks, digest != first))
        return MOTE_OK;
    return MOTE_FAIL(error, MOTE_BAD_INPUT,
                     "the ranks have different %s or settings; give them the same, or set "
                     "MOTE_MPI=off if each has a job of its own",
                     inputs);
}

static uint64_t count_ranks(const mote_ranks *ranks, bool holds)
{
    uint64_t count = holds;
    ranks_sum(ranks, &count, 1);
    return count;
}

bool mote_ranks_any(const mote_ranks *ranks, bool holds)
{
    return count_ranks(ranks, holds) > 0;
}

/* By bisection, which needs no memory: running out of it may be the failure. */
static int lowest_rank(const mote_ranks *ranks, bool holds)
{
    int low = 0;
    for (int high = ranks->count - 1; low < high;) {
        int middle = low + (high - low) / 2;
        if (mote_ranks_any(ranks, holds && ranks->rank <= middle))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

mote_status mote_ranks_agree(const mote_ranks *ranks, mote_status status, mote_error *error)
{
    if (rank_count(ranks) == 1 || !mote_ranks_any(ranks, status != MOTE_OK))
        return status;
    int culprit = lowest_rank(ranks, status != MOTE_OK);
    struct {
        mote_status status;
        mote_error error;
    } failure = {status, {""}};
    if (ranks->rank == culprit && error)
        error_format(&failure.error, "%s", error->message);
    ranks_broadcast(ranks, culprit, &failure, sizeof failure);
    /* The first rank did not meet this fault, so it may lie with one machine. */
    if (culprit > 0 && failure.status != MOTE_CANCELLED)
        return MOTE_FAIL(error, failure.status, "%s (on rank %d)", failure.error.message, culprit);
    return MOTE_FAIL(error, failure.status, "%s", failure.error.message);
}

bool mote_ranks_is_first(const mote_ranks *ranks)
{
    return own_rank(ranks) == 0;
}

void mote_ranks_close(const mote_ranks *ranks)
{
    if (ranks && ranks->close)
        ranks->close(ranks->context);
}
