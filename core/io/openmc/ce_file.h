/* Reading one HDF5 file of a continuous-energy library. Names are relative to the file's current
 * group, arrays are in the model's memory, and all that is read goes into the model's digest. */
#ifndef MOTE_IO_OPENMC_CE_FILE_H
#define MOTE_IO_OPENMC_CE_FILE_H

#include "core/io/openmc/ce.h"
#include "core/io/openmc/xml.h"

typedef struct {
    reader *in;
    hdf5_file file;
} ce_file;

#define CE_DAMAGED(data, name, cause) hdf5_blame(&(data)->file, (name), (cause), (data)->in->error)

/* A group's path. It is copied, so that it outlasts a visit to another group. */
typedef struct {
    char text[sizeof((hdf5_file *)0)->group_name];
} group_path;

group_path ce_here(const ce_file *data);

/* Enters a group that must exist. */
mote_status ce_enter(ce_file *data, const group_path *parent, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Enters a group that may be absent. One that is there but cannot be opened is an error. */
mote_status ce_enter_optional(ce_file *data, const group_path *parent, const char *name,
                              bool *is_there);

/* The position of a text among `choices`. Any other text is refused. */
mote_status ce_choice(ce_file *data, const char *name, const char *choices, int *choice);

mote_status ce_int(ce_file *data, const char *name, int minimum, int maximum, int *value);
mote_status ce_number(ce_file *data, const char *name, double *value);

/* One or more columns of `rows` finite numbers. The list's count is that of the columns. */
mote_status ce_rows(ce_file *data, const char *name, int rows, number_list *list);

/* Energies that are not negative and do not fall. */
mote_status ce_check_grid(ce_file *data, const char *name, number_list grid);
mote_status ce_grid(ce_file *data, const char *name, number_list *grid);

/* Processing codes leave small negative values, which become zero. */
mote_status ce_check_amounts(ce_file *data, const char *name, number_list list);

mote_status ce_check_cosines(ce_file *data, const char *name, number_list cosines);

/* An interval that cannot be logarithmic, as from a zero at a threshold, is linear. */
mote_status ce_function(ce_file *data, const char *name, energy_function *function);
bool logarithms_exist(const energy_function *table, int point, interpolation_law law);

/* Spectra in `name`, a table of `rows` rows whose attributes cut it into `count` parts. A
 * spectrum's value in a later row lies a multiple of the table's count after its x. */
mote_status ce_densities(ce_file *data, const char *name, int rows, int count, number_list *table,
                         tabulated_density **densities);

/* The cosines for each column of a correlated law's table of spectra. */
mote_status ce_cosines_by_energy(ce_file *data, number_list spectra, bool are_discrete,
                                 tabulated_density **cosines);

/* These read the current group. */
mote_status ce_read_law(ce_file *data, bool is_elastic, secondary_law *law);
mote_status ce_read_correlated(ce_file *data, bool is_thermal, secondary_law *law);

mote_status ce_read_nuclide(ce_file *data, const ce_entry *entry, nuclide_data *nuclide);
mote_status ce_read_thermal(ce_file *data, const ce_entry *entry, thermal_data *thermal);

/* Copies the temperatures that are used, into scratch memory. */
mote_status ce_used_temperatures(reader *in, const ce_entry *entry, temperature_list *used);

#endif
