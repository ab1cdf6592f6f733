/* Raising and passing on errors inside the library. */
#ifndef MOTE_BASE_ERROR_H
#define MOTE_BASE_ERROR_H

#include "mote/status.h"

#define MOTE_TRY(call)                                                                             \
    do {                                                                                           \
        mote_status tried_ = (call);                                                               \
        if (tried_ != MOTE_OK)                                                                     \
            return tried_;                                                                         \
    } while (0)

/* Use as `return MOTE_FAIL(error, MOTE_BAD_INPUT, "%s: ...", path)`. `error` may be NULL. */
#define MOTE_FAIL(error, status, ...) (error_format((error), __VA_ARGS__), (status))

/* The arguments may include the error's own message, to put a place in front of it. */
void error_format(mote_error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
