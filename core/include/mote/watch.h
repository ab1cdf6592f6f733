/* PIV on a folder that a camera is still writing. docs/catalyst.md says when a frame counts as
 * whole. The observer's progress is called while waiting too, with a total of 0; returning false
 * there ends the recording, which is no failure. */
#ifndef MOTE_WATCH_H
#define MOTE_WATCH_H

#include "mote/recording.h"

typedef struct mote_watch_settings {
    double settle; /* s for which a file must stay as it is */
    double idle;   /* s without a change that end the recording; 0 to wait for ever */
} mote_watch_settings;

MOTE_API mote_watch_settings mote_watch_default_settings(void);
MOTE_API const mote_setting *mote_watch_setting_table(void);

/* Like mote_recording_open, but waits until there are frames enough to tell how they pair. */
MOTE_API mote_status mote_watch_open(const char *const *paths, size_t path_count,
                                     const mote_recording_settings *settings,
                                     const mote_watch_settings *watch_settings,
                                     const mote_recording_observer *observer,
                                     mote_recording **opened, mote_error *error);

/* Like mote_recording_run, and with its results, but takes up new pairs until the recording ends.
 * It runs once, and always from the first pair. */
MOTE_API mote_status mote_watch_run(mote_recording *recording, const char *const *outputs,
                                    size_t output_count, const mote_recording_observer *observer,
                                    mote_error *error);

#endif
