/* Compiled programs and self-test verdicts, kept between runs in MOTE_CACHE_DIR, or else in
 * $XDG_CACHE_HOME/mote or ~/.cache/mote. The cache only saves time: whatever goes wrong with it is
 * a miss. Any number of processes may share it. */
#ifndef MOTE_DEVICE_CACHE_H
#define MOTE_DEVICE_CACHE_H

#include "core/base/arena.h"

#include <stdint.h>

/* A slot holds one revision at a time, so that upgrades do not pile up files. */
typedef struct cache_key {
    uint64_t slot, revision;
} cache_key;

/* The stored bytes, with a zero after them, or NULL. */
void *cache_fetch(cache_key key, arena *memory, size_t *bytes);

void cache_store(cache_key key, const void *data, size_t bytes);

#endif
