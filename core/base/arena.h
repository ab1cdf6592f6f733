/* Allocations that are freed together, so that a failure half-way through set-up leaks nothing. */
#ifndef MOTE_BASE_ARENA_H
#define MOTE_BASE_ARENA_H

#include "core/base/error.h"

#include <stddef.h>

/* All zeros is an empty arena. Not thread-safe. */
typedef struct arena {
    struct arena_block *blocks;
} arena;

/* Zeroed memory on a 64-byte boundary, or NULL. A count of zero gives a valid pointer. */
void *arena_allocate(arena *memory, size_t count, size_t size);

/* Formatted text, or NULL. */
char *arena_format(arena *memory, const char *format, ...) __attribute__((format(printf, 2, 3)));

void arena_free(arena *memory);

/* Points `pointer` at `count` zeroed elements, or returns MOTE_NO_MEMORY from the caller. */
#define ARENA_NEW(memory, pointer, count, error)                                                   \
    do {                                                                                           \
        (pointer) = arena_allocate((memory), (size_t)(count), sizeof(__typeof__(*(pointer))));     \
        if (!(pointer))                                                                            \
            return MOTE_FAIL((error), MOTE_NO_MEMORY, "out of memory");                            \
    } while (0)

#endif
