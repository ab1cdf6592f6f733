/* Where the engine's kernels run. The home station is the CPU: it always has the tables, and
 * batches are folded from its sums. Waves run at `engine->here`, which may be an OpenCL device. */
#ifndef MOTE_TRANSPORT_STATIONS_H
#define MOTE_TRANSPORT_STATIONS_H

#include "core/device/device.h"
#include "core/transport/compile/words.h"
#include "core/transport/engine.h"

enum { LEADING_ZEROS = 64 }; /* of the tables: more words than a kernel reads from any record */

typedef struct {
    device *target;
    device_program *program;
    int worker_groups, group_size;
    size_t pool_bytes;
    device_buffer *tables, *sites, *births, *pools, *outcomes, *sums, *status, *located;
} station;

/* Also sets the size of waves. */
mote_status open_stations(transport_engine *engine, const mote_device_settings *settings,
                          mote_error *error);
void close_stations(transport_engine *engine);

/* Between batches, these two may be called again, and replace what was there. allocate_sums wants
 * `params.tallies` as compile_tallies leaves it. */
mote_status upload_tables(transport_engine *engine, word_table *table, mote_error *error);
mote_status allocate_sums(transport_engine *engine, mote_error *error);

/* Overwrites part of the tables, from an offset in words. */
mote_status patch_tables(transport_engine *engine, int32_t offset, const void *data, size_t bytes,
                         mote_error *error);

mote_status clear_sums(transport_engine *engine, mote_error *error);

#endif
