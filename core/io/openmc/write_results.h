/* The files that OpenMC's Python package reads. */
#ifndef MOTE_IO_OPENMC_WRITE_RESULTS_H
#define MOTE_IO_OPENMC_WRITE_RESULTS_H

#include "core/io/hdf5_file.h"
#include "core/transport/run/run.h"

/* The model's own tallies, in OpenMC's units and order. */
mote_status write_statepoint(const char *path, const mote_transport *run, mote_error *error);

/* The geometry and the materials. */
mote_status write_summary(const char *path, const transport_model *model, mote_error *error);

/* The windows that the run has generated. */
mote_status write_window_file(const char *path, const mote_transport *run, mote_error *error);

/* As a group within `parent`. */
void put_mesh(hdf5_file *file, const char *parent, const model_mesh *mesh);

/* The root attributes that all these files have. */
void put_openmc_header(hdf5_file *file, const char *type, int major_version, int minor_version);

#endif
