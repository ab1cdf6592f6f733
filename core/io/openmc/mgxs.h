/* OpenMC's multigroup library, mgxs.h5. Data is read when it is first asked for. */
#ifndef MOTE_IO_OPENMC_MGXS_H
#define MOTE_IO_OPENMC_MGXS_H

#include "core/io/openmc/temperatures.h"

#include <libxml/hash.h>

typedef enum { SCATTER_LEGENDRE, SCATTER_HISTOGRAM, SCATTER_TABULAR } scatter_format;

typedef struct {
    const char *name;
    double weight_ratio; /* 0 if the library does not say */
    bool is_fissionable;
    scatter_format format;
    int stored_count; /* values for each pair of groups in the file */
    int angle_count;  /* 0 if isotropic */
    temperature_list temperatures;
    int tallied_index; /* among the model's nuclide names, or NONE */
} mgxs_entry;

typedef struct mgxs_library {
    hdf5_file file;
    int family_count;
    xmlHashTable *entries;
} mgxs_library;

/* Sets the reader's library and the model's groups. */
mote_status mgxs_open(reader *in, const char *path);
void mgxs_close(reader *in);

/* `node` is what asks for it, to be named if the library lacks it. */
mote_status mgxs_find(reader *in, const xmlNode *node, const char *name, mgxs_entry **entry);

mote_status mgxs_load(reader *in, const mgxs_entry *entry, library_temperature *temperature);

#endif
