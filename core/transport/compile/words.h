/* The growing array of 32-bit words that becomes the kernels' tables. After a failure it takes
 * nothing more, so callers check once, with words_status. */
#ifndef MOTE_TRANSPORT_COMPILE_WORDS_H
#define MOTE_TRANSPORT_COMPILE_WORDS_H

#include "core/base/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef union {
    float real;
    int32_t whole;
} word;

/* All zeros is an empty table. */
typedef struct {
    word *words;
    size_t count, capacity;
    bool has_failed;
} word_table;

/* Appends whole words, padded to a row of four, and returns their offset. */
int32_t words_append(word_table *table, const void *data, size_t bytes);

void words_append_zeros(word_table *table, size_t count);

mote_status words_status(const word_table *table, mote_error *error);
void words_free(word_table *table);

/* Stores a value as two floats. */
void split_double(double value, float *high, float *low);

/* One less than the power of two that an alias table of so many choices needs. */
int32_t alias_mask(int choices);

/* Fills `entries` so that choices are drawn in proportion to their weights, which are not negative.
 * If all are zero, the last choice is drawn. `scratch` holds one double for each entry. */
void fill_alias_table(const double *weights, int choices, double *scratch, int32_t *entries);

mote_status words_append_alias(word_table *table, const double *weights, int choices,
                               int32_t *offset, mote_error *error);

#endif
