/* The temperatures at which a library holds its data, and the choice among them. */
#ifndef MOTE_IO_OPENMC_TEMPERATURES_H
#define MOTE_IO_OPENMC_TEMPERATURES_H

#include "core/io/hdf5_file.h"
#include "core/io/openmc/reader.h"

typedef struct {
    double kt, kelvin;
    char group[32];
    struct mgxs_data *data; /* multigroup, once read */
    bool is_used;           /* continuous energy */
} library_temperature;

typedef struct {
    const char *name, *path; /* of the data, and of its file */
    int count;
    library_temperature *items; /* ascending */
} temperature_list;

/* Leaves the file in another group. */
mote_status read_temperatures(reader *in, hdf5_file *file, const char *name,
                              temperature_list *list);

/* By the settings' method. `material` is named if no temperature will do. */
mote_status choose_temperature(reader *in, int material, const temperature_list *list,
                               double kelvin, temperature_choice *choice);

#endif
