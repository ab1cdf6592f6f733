/* Telling a caller about work under way. The observer may be NULL. */
#ifndef MOTE_IO_RECORDING_OBSERVER_H
#define MOTE_IO_RECORDING_OBSERVER_H

#include "core/base/error.h"
#include "mote/recording.h"

#define OBSERVER_WARN(observer, ...)                                                               \
    do {                                                                                           \
        mote_error warning_;                                                                       \
        error_format(&warning_, __VA_ARGS__);                                                      \
        if ((observer) && (observer)->warn)                                                        \
            (observer)->warn((observer)->context, warning_.message);                               \
    } while (0)

static inline mote_status observer_progress(const mote_recording_observer *observer,
                                            const char *stage, size_t done, size_t total,
                                            mote_error *error)
{
    if (observer && observer->progress &&
        !observer->progress(observer->context, stage, done, total))
        return MOTE_FAIL(error, MOTE_CANCELLED, "stopped");
    return MOTE_OK;
}

static inline const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

#endif
