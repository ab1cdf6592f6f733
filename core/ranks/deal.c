#include "core/ranks/deal.h"

typedef struct {
    int64_t first, end;
} stretch;

mote_status dealer_create(dealer *created, const mote_ranks *ranks, size_t share_bytes,
                          arena *memory, mote_error *error)
{
    int count = rank_count(ranks);
    *created = (dealer){.ranks = ranks, .outbox_bytes = count > 1 ? share_bytes : 0};
    ARENA_NEW(memory, created->starts, count + 1, error);
    ARENA_NEW(memory, created->sends, count, error);
    ARENA_NEW(memory, created->receives, count, error);
    ARENA_NEW(memory, created->outbox, created->outbox_bytes, error);
    return MOTE_OK;
}

/* The items that one rank makes for another. */
static stretch made_for(const dealer *table, const deal_job *job, int maker, int owner)
{
    int64_t first = share_start(table->ranks, owner, job->size) - job->offset;
    int64_t end = share_start(table->ranks, owner + 1, job->size) - job->offset;
    const int64_t *made = &table->starts[maker];
    return (stretch){first > made[0] ? first : made[0], end < made[1] ? end : made[1]};
}

static size_t bytes_of(const deal_job *job, stretch items)
{
    return items.end > items.first ? (size_t)(items.end - items.first) * job->item_bytes : 0;
}

static void *place_in_share(const dealer *table, const deal_job *job, void *own, stretch items)
{
    int64_t first = share_start(table->ranks, own_rank(table->ranks), job->size) - job->offset;
    return (char *)own + bytes_of(job, (stretch){first > 0 ? first : 0, items.first});
}

static int list_receives(const dealer *table, const deal_job *job, void *own)
{
    int count = 0;
    for (int peer = 0; peer < table->ranks->count; peer++) {
        stretch items = made_for(table, job, peer, table->ranks->rank);
        if (peer != table->ranks->rank && items.first < items.end)
            table->receives[count++] =
                (mote_message){peer, place_in_share(table, job, own, items), bytes_of(job, items)};
    }
    return count;
}

/* A rank that made far more than its share empties its outbox several times. That cannot lock up:
 * all receives start with the first exchange, and no boundary is crossed in both directions. */
static void trade(const dealer *table, const deal_job *job, void *own)
{
    const mote_ranks *ranks = table->ranks;
    int receive_count = list_receives(table, job, own);
    int send_count = 0;
    size_t used = 0;
    for (int peer = 0; peer < ranks->count; peer++) {
        stretch items = made_for(table, job, ranks->rank, peer);
        size_t bytes = bytes_of(job, items);
        if (peer == ranks->rank || bytes == 0)
            continue;
        if (used + bytes > table->outbox_bytes) {
            ranks->exchange(ranks->context, table->sends, send_count, table->receives,
                            receive_count);
            send_count = receive_count = 0;
            used = 0;
        }
        job->make(job->context, items.first, items.end, table->outbox + used);
        table->sends[send_count++] = (mote_message){peer, table->outbox + used, bytes};
        used += bytes;
    }
    if (send_count + receive_count > 0)
        ranks->exchange(ranks->context, table->sends, send_count, table->receives, receive_count);
}

void deal_items(const dealer *table, const deal_job *job, void *own)
{
    if (rank_count(table->ranks) > 1)
        trade(table, job, own);
    stretch kept = made_for(table, job, own_rank(table->ranks), own_rank(table->ranks));
    if (kept.first < kept.end)
        job->make(job->context, kept.first, kept.end, place_in_share(table, job, own, kept));
}
