#ifndef MOTE_SOURCE_PIV_PARTNERS_H
#define MOTE_SOURCE_PIV_PARTNERS_H

#include "core/base/arena.h"

/* A file dialog groups names that differ only in a number, so it offers A001, A002, ... apart from
 * B001, B002, ... If the paths are just one exposure of the pairs in their folder, this adds the
 * other; as a sequence they would give a wrong flow. */
mote_status add_partners(const char ***paths, size_t *count, arena *memory, mote_error *error);

#endif
