/* Datasets that are shared by counting references. A snapshot starts with one. */
#ifndef MOTE_BASE_SNAPSHOT_H
#define MOTE_BASE_SNAPSHOT_H

#include "core/base/arena.h"
#include "mote/source.h"

/* Copies the datasets and all that they point to. */
mote_status snapshot_copy(const mote_dataset *const *datasets, int count, mote_snapshot **snapshot,
                          mote_error *error);

/* Copies nothing: `dataset` and all that it points to are static or lie in `memory`, which this
 * takes over and leaves empty, even on failure. */
mote_status snapshot_adopt(const mote_dataset *dataset, arena *memory, mote_snapshot **snapshot,
                           mote_error *error);

/* As snapshot_adopt, for a dataset that also points into another snapshot, which it keeps alive. */
mote_status snapshot_derive(mote_snapshot *whole, const mote_dataset *dataset, arena *memory,
                            mote_snapshot **snapshot, mote_error *error);

/* Returns its argument, which may be NULL. */
mote_snapshot *snapshot_retain(mote_snapshot *snapshot);

#endif
