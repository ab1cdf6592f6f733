#include "core/base/arena.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

#ifdef MOTE_FUZZ
#include <sanitizer/asan_interface.h>
#endif

enum { ALIGNMENT = 64, HUGE_PAGE = 2 << 20, LARGE_BLOCK = 4 * HUGE_PAGE };

struct arena_block {
    struct arena_block *next;
};

/* Touching a large tally's small pages for the first time takes as long as a batch. */
static void ask_for_huge_pages(char *start, size_t bytes)
{
    size_t before = -(uintptr_t)start % HUGE_PAGE;
    (void)madvise(start + before, (bytes - before) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}

void *arena_allocate(arena *memory, size_t count, size_t size)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2)
        return NULL;
    /* calloc leaves large blocks untouched until they are used. */
    struct arena_block *block = calloc(1, sizeof *block + ALIGNMENT + bytes);
    if (!block)
        return NULL;
    block->next = memory->blocks;
    memory->blocks = block;
    char *start = (char *)(block + 1);
    if (bytes >= LARGE_BLOCK)
        ask_for_huge_pages(start, bytes);
    size_t padding = -(uintptr_t)start & (ALIGNMENT - 1);
#ifdef MOTE_FUZZ /* or the room for alignment would hide small overruns */
    ASAN_POISON_MEMORY_REGION(start, padding);
    ASAN_POISON_MEMORY_REGION(start + padding + bytes, ALIGNMENT - padding);
#endif
    return start + padding;
}

char *arena_format(arena *memory, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = length < 0 ? NULL : arena_allocate(memory, (size_t)length + 1, 1);
    if (!text)
        return NULL;
    va_start(arguments, format);
    (void)vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return text;
}

void arena_free(arena *memory)
{
    while (memory->blocks) {
        struct arena_block *block = memory->blocks;
        memory->blocks = block->next;
        free(block);
    }
}
