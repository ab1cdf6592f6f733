/* A run's state in a file, from which it continues with the same bits. docs/transport.md describes
 * the format. */
#ifndef MOTE_IO_CHECKPOINT_H
#define MOTE_IO_CHECKPOINT_H

#include "core/transport/run/run.h"

/* Stands for all that decides a run's batches: its model, library, size, seed and tracking. */
uint64_t checkpoint_identity(const mote_transport *run);

/* These two are collective. The file is the same whatever the ranks, and none holds all its sites.
 */
mote_status checkpoint_write(const char *path, const mote_transport *run, mote_error *error);

/* Fills in the record of a run that has not yet advanced. */
mote_status checkpoint_read(const char *path, mote_transport *run, mote_error *error);

/* Fails unless the file is a checkpoint, and so may be replaced by one. */
mote_status checkpoint_recognize(const char *path, mote_error *error);

#endif
