/* A text file, or what a pipe delivers, in memory. */
#ifndef MOTE_IO_WHOLE_FILE_H
#define MOTE_IO_WHOLE_FILE_H

#include "core/base/error.h"

#include <stddef.h>

typedef struct whole_file {
    char *bytes; /* followed by a zero; the caller frees them, unless reading failed */
    size_t size;
} whole_file;

/* A file of more than `limit` bytes is refused unread. */
mote_status read_whole_file(const char *path, size_t limit, whole_file *file, mote_error *error);

#endif
