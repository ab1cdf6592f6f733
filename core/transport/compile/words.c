#include "core/transport/compile/words.h"

#include <stdlib.h>
#include <string.h>

/* Offsets are 32-bit, and kernels add to them. */
#define MAX_WORDS ((size_t)1 << 30)

/* Returns where the new words start, or NULL if there are none. */
static word *extend(word_table *table, size_t count)
{
    size_t padded = (count + 3) / 4 * 4;
    size_t needed = table->count + padded;
    if (!table->has_failed && needed > table->capacity) {
        size_t capacity = needed + needed / 2;
        word *grown = needed > MAX_WORDS ? NULL : realloc(table->words, capacity * sizeof(word));
        table->has_failed = !grown;
        if (grown) {
            table->words = grown;
            table->capacity = capacity;
        }
    }
    if (table->has_failed || padded == 0)
        return NULL;
    memset(table->words + needed - 4, 0, 4 * sizeof(word));
    table->count = needed;
    return table->words + needed - padded;
}

int32_t words_append(word_table *table, const void *data, size_t bytes)
{
    word *start = extend(table, bytes / sizeof(word));
    if (!start)
        return 0;
    memcpy(start, data, bytes);
    return (int32_t)(start - table->words);
}

void words_append_zeros(word_table *table, size_t count)
{
    word *start = extend(table, count);
    if (start)
        memset(start, 0, count * sizeof *start);
}

mote_status words_status(const word_table *table, mote_error *error)
{
    if (table->has_failed)
        return MOTE_FAIL(error, MOTE_NO_MEMORY,
                         "the compiled model does not fit in memory, or within the 4 GiB limit");
    return MOTE_OK;
}

void words_free(word_table *table)
{
    free(table->words);
    *table = (word_table){0};
}

void split_double(double value, float *high, float *low)
{
    *high = (float)value;
    *low = (float)(value - *high);
}

int32_t alias_mask(int choices)
{
    int32_t size = 1;
    while (size < choices)
        size *= 2;
    return size - 1;
}

static int next_where(const double *shares, int size, int from, bool is_rich)
{
    while (from < size && (shares[from] >= 1.0) != is_rich)
        from++;
    return from;
}

/* Walker's method in one sweep: each entry short of a full share is topped up by a richer one. */
void fill_alias_table(const double *weights, int choices, double *scratch, int32_t *entries)
{
    int32_t mask = alias_mask(choices);
    int size = mask + 1;
    double *shares = scratch;
    double total = 0.0;
    int likeliest = choices - 1;
    for (int i = 0; i < choices; i++) {
        total += weights[i];
        likeliest = weights[i] > weights[likeliest] ? i : likeliest;
    }
    /* What the sweep leaves is its own alias, unless it must never be drawn. */
    for (int i = 0; i < size; i++) {
        shares[i] = i < choices && weights[i] > 0.0 ? weights[i] / total * size : 0.0;
        entries[i] = shares[i] > 0.0 ? i : likeliest;
    }
    int rich = next_where(shares, size, 0, true);
    int sweep = next_where(shares, size, 0, false);
    for (int poor = sweep; poor < size && rich < size;) {
        entries[poor] = (int32_t)((uint32_t)(shares[poor] * 0x1p32) & ~(uint32_t)mask) | rich;
        shares[rich] -= 1.0 - shares[poor];
        int donor = rich;
        if (shares[donor] < 1.0)
            rich = next_where(shares, size, donor + 1, true);
        if (shares[donor] < 1.0 && donor < sweep)
            poor = donor;
        else
            poor = sweep = next_where(shares, size, sweep + 1, false);
    }
}

mote_status words_append_alias(word_table *table, const double *weights, int choices,
                               int32_t *offset, mote_error *error)
{
    size_t size = (size_t)alias_mask(choices) + 1;
    double *scratch = malloc(size * (sizeof(double) + sizeof(int32_t)));
    if (!scratch)
        return MOTE_FAIL(error, MOTE_NO_MEMORY, "out of memory");
    int32_t *entries = (int32_t *)(scratch + size);
    fill_alias_table(weights, choices, scratch, entries);
    *offset = words_append(table, entries, size * sizeof *entries);
    free(scratch);
    return MOTE_OK;
}
