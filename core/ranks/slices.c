#include "core/ranks/slices.h"

mote_status slicer_create(slicer *created, const mote_ranks *ranks, size_t items, size_t item_bytes,
                          arena *memory, mote_error *error)
{
    *created = (slicer){.ranks = ranks,
                        .items = items,
                        .item_bytes = item_bytes,
                        .first = (size_t)share_start(ranks, ranks->rank, (int64_t)items),
                        .count = (size_t)share_size(ranks, ranks->rank, (int64_t)items)};
    char *own = NULL;
    ARENA_NEW(memory, own, items * item_bytes, error);
    created->own = own;
    ARENA_NEW(memory, created->inbox, created->count * item_bytes * (size_t)ranks->count, error);
    ARENA_NEW(memory, created->sends, ranks->count, error);
    ARENA_NEW(memory, created->receives, ranks->count, error);
    return MOTE_OK;
}

static mote_message slice_of(const slicer *slices, int rank, void *array, size_t item_bytes)
{
    int64_t items = (int64_t)slices->items;
    return (mote_message){
        rank, (char *)array + (size_t)share_start(slices->ranks, rank, items) * item_bytes,
        (size_t)share_size(slices->ranks, rank, items) * item_bytes};
}

static mote_message place_in_inbox(const slicer *slices, int rank)
{
    size_t bytes = slices->count * slices->item_bytes;
    return (mote_message){rank, slices->inbox + (size_t)rank * bytes, bytes};
}

static void append(mote_message *list, int *count, mote_message message)
{
    if (message.bytes > 0)
        list[(*count)++] = message;
}

/* Each rank starts with its neighbour, so that they do not all call on the first at once. */
static int peer_at(const mote_ranks *ranks, int distance)
{
    return (ranks->rank + distance) % ranks->count;
}

void trade_slices(const slicer *slices, const bool *has_array)
{
    const mote_ranks *ranks = slices->ranks;
    int sends = 0, receives = 0;
    for (int distance = 1; distance < ranks->count; distance++) {
        int peer = peer_at(ranks, distance);
        if (has_array[ranks->rank])
            append(slices->sends, &sends, slice_of(slices, peer, slices->own, slices->item_bytes));
        if (has_array[peer])
            append(slices->receives, &receives, place_in_inbox(slices, peer));
    }
    ranks->exchange(ranks->context, slices->sends, sends, slices->receives, receives);
}

const void *slice_from(const slicer *slices, int rank)
{
    return rank == slices->ranks->rank
               ? slice_of(slices, rank, slices->own, slices->item_bytes).data
               : place_in_inbox(slices, rank).data;
}

void join_slices(const slicer *slices, void *sum, size_t item_bytes)
{
    const mote_ranks *ranks = slices->ranks;
    mote_message own = slice_of(slices, ranks->rank, sum, item_bytes);
    int sends = 0, receives = 0;
    for (int distance = 1; distance < ranks->count; distance++) {
        own.peer = peer_at(ranks, distance);
        append(slices->sends, &sends, own);
        append(slices->receives, &receives, slice_of(slices, own.peer, sum, item_bytes));
    }
    ranks->exchange(ranks->context, slices->sends, sends, slices->receives, receives);
}
