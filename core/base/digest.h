/* A 64-bit fingerprint (FNV-1a), for telling whether bytes are the same. Not cryptographic. */
#ifndef MOTE_BASE_DIGEST_H
#define MOTE_BASE_DIGEST_H

#include "mote/dataset.h"

#include <stdint.h>

#define EMPTY_DIGEST UINT64_C(0xcbf29ce484222325)

void digest_bytes(uint64_t *digest, const void *data, size_t bytes);

/* Includes the terminator, so that "ab", "c" differs from "a", "bc". */
void digest_text(uint64_t *digest, const char *text);

/* The name and values of every array. */
void digest_dataset(uint64_t *digest, const mote_dataset *dataset);

#endif
