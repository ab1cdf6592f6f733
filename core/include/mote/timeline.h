/* A record of what the devices did, as measured. Put one in mote_device_settings before opening a
 * run. It must outlive the run, and is up to date after each batch or pair. Runs on several threads
 * may share one. */
#ifndef MOTE_TIMELINE_H
#define MOTE_TIMELINE_H

#include "mote/dataset.h"

typedef struct mote_timeline mote_timeline;

/* Keeps the first `most_events` events, which may be none, and the totals of all. */
MOTE_API mote_status mote_timeline_create(size_t most_events, mote_timeline **created,
                                          mote_error *error);

/* Takes NULL. */
MOTE_API void mote_timeline_destroy(mote_timeline *timeline);

/* Each gives a table that lasts until the next call of either, with these columns:
 *     device, name    text; the name of a kernel or program, or the words of a note or fault
 *     activity        text: compile, load, copy in, run, copy out, clear, note or fault
 *     start           s since the timeline was created
 *     seconds         by an OpenCL device's own clock, or NaN if it has none; the host's clock
 *                     times the CPU's kernels, and compiling and loading
 *     count, bytes
 *     live_particles  histories in flight when a tracking launch ended; otherwise NaN
 *     live_share      of the lanes, over the steps of such a launch; otherwise NaN
 * The totals have a row for each device, activity and name. The attribute "left_out" counts the
 * events that were not kept. */
MOTE_API mote_status mote_timeline_events(mote_timeline *timeline, const mote_dataset **table,
                                          mote_error *error);
MOTE_API mote_status mote_timeline_totals(mote_timeline *timeline, const mote_dataset **table,
                                          mote_error *error);

/* One cell of such a table. */
MOTE_API const char *mote_timeline_text(const mote_dataset *table, const char *column, size_t row);
MOTE_API double mote_timeline_number(const mote_dataset *table, const char *column, size_t row);

/* Fails if mote_timeline_write could not serve this path. Changes no file. */
MOTE_API mote_status mote_timeline_check_output(const char *path, mote_error *error);

/* Writes the events: .json is a Chrome trace, which Perfetto opens; .csv and .vtt are the table. */
MOTE_API mote_status mote_timeline_write(mote_timeline *timeline, const char *path,
                                         mote_error *error);

#endif
