/* Weight windows as OpenMC's files give them. */
#ifndef MOTE_IO_OPENMC_WINDOWS_H
#define MOTE_IO_OPENMC_WINDOWS_H

#include "core/io/openmc/xml.h"

typedef struct {
    const char *place;
    int mesh;
    number_list energies;     /* edges; empty for all energies */
    number_list lower, upper; /* the mesh bin runs fastest */
    double survival_ratio;
    int max_split;
} given_windows;

/* Checks them and adds them to the model. */
mote_status keep_windows(reader *in, const given_windows *given);

/* A weight_windows.h5. `path` must last as long as the model. */
mote_status read_window_file(reader *in, const char *path);

#endif
