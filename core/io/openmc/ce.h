/* OpenMC's continuous-energy library: cross_sections.xml and the HDF5 files that it lists. Media
 * and tallies mark what they need, and ce_load then reads that alone. */
#ifndef MOTE_IO_OPENMC_CE_H
#define MOTE_IO_OPENMC_CE_H

#include "core/io/openmc/temperatures.h"

#include <libxml/hash.h>

/* A nuclide or a thermal table. All but its name and path is read when it is first found. */
typedef struct {
    const char *name, *path;
    double weight_ratio;
    temperature_list temperatures;
    int bound_count; /* a thermal table: the nuclides that it can bind */
    char **bound_names;
    int model_index; /* among the model's nuclides or thermal tables, or NONE */
} ce_entry;

typedef enum { CE_NUCLIDE, CE_THERMAL, CE_KIND_COUNT } ce_kind;

typedef struct ce_library {
    const char *path;
    struct {
        xmlHashTable *by_name;
        int used_count;
        ce_entry **used; /* in the model's order */
    } kinds[CE_KIND_COUNT];
} ce_library;

mote_status ce_open(reader *in, const char *path);
void ce_close(reader *in);

/* `node` is what asks for it, to be named if the library lacks it. */
mote_status ce_find(reader *in, const xmlNode *node, ce_kind kind, const char *name,
                    ce_entry **entry);

/* Gives the entry a place in the model, if it has none, and returns that. */
int ce_use(reader *in, ce_kind kind, ce_entry *entry);

/* ---- Media ---- */

typedef struct {
    ce_entry *nuclide, *thermal; /* `thermal` may be NULL */
    double thermal_fraction;
} ce_component;

/* Reads a material's <sab> elements into its components, whose nuclides are found already. */
mote_status ce_bind_components(reader *in, int material, ce_component *components);

/* Reads the data, once the media and the tallies are complete. */
mote_status ce_load(reader *in);

#endif
