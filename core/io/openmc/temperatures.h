/* The temperatures at which a library holds its data. */
#ifndef MOTE_IO_OPENMC_TEMPERATURES_H
#define MOTE_IO_OPENMC_TEMPERATURES_H

#include "core/io/hdf5_file.h"
#include "core/io/openmc/reader.h"
#include "core/transport/media/media.h"

/* Leaves the file in another group. */
mote_status read_temperatures(reader *in, hdf5_file *file, const char *name,
                              temperature_list *list);

#endif
