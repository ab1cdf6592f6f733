/* Evens out a list of items that the ranks make in unequal, consecutive stretches. The order is
 * kept, so only the ends of a stretch move, and mostly to a neighbour (Romano and Forget, 2012). */
#ifndef MOTE_RANKS_DEAL_H
#define MOTE_RANKS_DEAL_H

#include "core/base/arena.h"
#include "core/ranks/ranks.h"

typedef struct {
    const mote_ranks *ranks;
    int64_t *starts; /* the first item that each rank makes, and then their number */
    mote_message *sends, *receives;
    char *outbox;
    size_t outbox_bytes;
} dealer;

typedef struct {
    int64_t offset, size; /* the items lie from `offset` on in a list of `size`, shared evenly */
    size_t item_bytes;
    void (*make)(void *context, int64_t first, int64_t end, void *items);
    void *context;
} deal_job;

/* `share_bytes` is the most that a rank will be dealt. */
mote_status dealer_create(dealer *created, const mote_ranks *ranks, size_t share_bytes,
                          arena *memory, mote_error *error);

/* Collective; set `starts` first. `own` receives those of the items that fall in this rank's share.
 */
void deal_items(const dealer *table, const deal_job *job, void *own);

#endif
