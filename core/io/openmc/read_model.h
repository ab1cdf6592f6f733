/* Reads OpenMC's input files into a transport model. */
#ifndef MOTE_IO_OPENMC_READ_MODEL_H
#define MOTE_IO_OPENMC_READ_MODEL_H

#include "core/transport/model.h"
#include "mote/transport.h"

/* `path` is a model.xml, any one of the separate XML files, or their folder. `settings` overrides
 * the run's size, seed and library, and may be NULL. On failure the model is left empty. */
mote_status read_model(const char *path, const mote_transport_settings *settings,
                       transport_model *model, mote_error *error);

/* Reads the geometry and the materials' names alone, and needs no library or settings: each
 * material has one medium, without cross sections. */
mote_status read_model_geometry(const char *path, transport_model *model, mote_error *error);

void model_free(transport_model *model);

#endif
