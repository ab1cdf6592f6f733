#include "core/io/openmc/ce_file.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

group_path ce_here(const ce_file *data)
{
    group_path here;
    (void)snprintf(here.text, sizeof here.text, "%s", data->file.group_name + 1);
    return here;
}

mote_status ce_enter(ce_file *data, const group_path *parent, const char *format, ...)
{
    char name[128];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(name, sizeof name, format, arguments);
    va_end(arguments);
    if (hdf5_enter(&data->file, "%s%s%s", parent->text, *parent->text && *name ? "/" : "", name))
        return MOTE_OK;
    return MOTE_FAIL(data->in->error, MOTE_BAD_INPUT, "%s: the group %s is missing or damaged",
                     data->file.path, data->file.group_name);
}

mote_status ce_enter_optional(ce_file *data, const group_path *parent, const char *name,
                              bool *is_there)
{
    MOTE_TRY(ce_enter(data, parent, "%s", ""));
    *is_there = hdf5_has(&data->file, name);
    return *is_there ? ce_enter(data, parent, "%s", name) : MOTE_OK;
}

/* By whole numbers, since a library can hold gigabytes. */
static void add_to_digest(ce_file *data, const double *values, size_t count)
{
    uint64_t digest = data->in->model->digest;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, &values[i], sizeof bits);
        digest = ((digest << 23 | digest >> 41) ^ bits) * UINT64_C(0x9e3779b97f4a7c15);
    }
    data->in->model->digest = digest;
}

mote_status ce_choice(ce_file *data, const char *name, const char *choices, int *choice)
{
    char text[64];
    hdf5_read_text(&data->file, name, text, sizeof text);
    if (!*text)
        return CE_DAMAGED(data, name, "is missing");
    *choice = word_position(choices, text);
    if (*choice == NONE)
        return MOTE_FAIL(data->in->error, MOTE_UNSUPPORTED,
                         "%s: \"%s\" in %s is \"%s\", which is not supported", data->file.path,
                         name + (*name == '@'), data->file.group_name, text);
    add_to_digest(data, &(double){*choice}, 1);
    return MOTE_OK;
}

mote_status ce_int(ce_file *data, const char *name, int minimum, int maximum, int *value)
{
    MOTE_TRY(hdf5_read(&data->file, name, H5T_NATIVE_INT, 1, value, data->in->error));
    add_to_digest(data, &(double){*value}, 1);
    return *value < minimum || *value > maximum ? CE_DAMAGED(data, name, "is out of range")
                                                : MOTE_OK;
}

mote_status ce_number(ce_file *data, const char *name, double *value)
{
    MOTE_TRY(hdf5_read_doubles(&data->file, name, 1, value, data->in->error));
    add_to_digest(data, value, 1);
    return MOTE_OK;
}

mote_status ce_rows(ce_file *data, const char *name, int rows, number_list *list)
{
    int count = 0;
    MOTE_TRY(hdf5_read_list(&data->file, name, &data->in->model->memory, &count, &list->values,
                            data->in->error));
    if (count == 0 || count % rows != 0)
        return CE_DAMAGED(data, name, "has the wrong shape");
    list->count = count / rows;
    add_to_digest(data, list->values, (size_t)count);
    return MOTE_OK;
}

mote_status ce_check_grid(ce_file *data, const char *name, number_list grid)
{
    for (int i = 0; i < grid.count; i++)
        if (grid.values[i] < (i ? grid.values[i - 1] : 0))
            return CE_DAMAGED(data, name, "has energies that are negative or out of order");
    return MOTE_OK;
}

mote_status ce_grid(ce_file *data, const char *name, number_list *grid)
{
    MOTE_TRY(ce_rows(data, name, 1, grid));
    return ce_check_grid(data, name, *grid);
}

mote_status ce_check_amounts(ce_file *data, const char *name, number_list list)
{
    double least = 0;
    double most = 0;
    for (int i = 0; i < list.count; i++) {
        double value = list.values[i];
        least = value < least ? value : least;
        most = value > most ? value : most;
        list.values[i] = value < 0 ? 0 : value;
    }
    if (most > 1e30)
        return CE_DAMAGED(data, name, "holds a value that is far too large");
    return -least > 0.1 * most + 1e-6 ? CE_DAMAGED(data, name, "holds negative values") : MOTE_OK;
}

/* A whole number from `minimum` to `maximum`, or else NONE. */
static int whole_number(double value, int minimum, int maximum)
{
    return value >= minimum && value <= maximum && value == floor(value) ? (int)value : NONE;
}

/* An attribute of a dataset that holds `count` numbers, or any number of them if that is NONE. */
static mote_status read_attribute(ce_file *data, const char *name, const char *attribute, int count,
                                  number_list *list)
{
    char path[128];
    (void)snprintf(path, sizeof path, "%s@%s", name, attribute);
    MOTE_TRY(ce_rows(data, path, 1, list));
    return count == NONE || list->count == count ? MOTE_OK
                                                 : CE_DAMAGED(data, path, "has the wrong shape");
}

/* ---- Functions ---- */

bool logarithms_exist(const energy_function *table, int point, interpolation_law law)
{
    int next = point + 1 < table->count ? point + 1 : point;
    bool logs_x = law == INTERPOLATE_LOG_X || law == INTERPOLATE_LOG_LOG;
    bool logs_y = law == INTERPOLATE_LOG_Y || law == INTERPOLATE_LOG_LOG;
    return (!logs_x || table->x[point] > 0) &&
           (!logs_y || (table->y[point] > 0 && table->y[next] > 0));
}

static mote_status read_regions(ce_file *data, const char *name, energy_function *function)
{
    number_list ends;
    number_list laws;
    MOTE_TRY(read_attribute(data, name, "breakpoints", NONE, &ends));
    MOTE_TRY(read_attribute(data, name, "interpolation", ends.count, &laws));
    MODEL_NEW(data->in, function->laws, function->count);
    int region = 0;
    for (int i = 0; i < function->count; i++) {
        while (region + 1 < ends.count && i + 1 >= ends.values[region])
            region++;
        int law = whole_number(laws.values[region], INTERPOLATE_HISTOGRAM, INTERPOLATE_LOG_LOG);
        if (law == NONE)
            return CE_DAMAGED(data, name, "has an unknown interpolation");
        function->laws[i] = logarithms_exist(function, i, (interpolation_law)law)
                                ? (interpolation_law)law
                                : INTERPOLATE_LINEAR;
    }
    return MOTE_OK;
}

mote_status ce_function(ce_file *data, const char *name, energy_function *function)
{
    char type[128];
    int is_table = 0;
    number_list table;
    (void)snprintf(type, sizeof type, "%s@type", name);
    MOTE_TRY(ce_choice(data, type, "Polynomial Tabulated1D", &is_table));
    MOTE_TRY(ce_rows(data, name, is_table ? 2 : 1, &table));
    *function = (energy_function){.count = table.count, .y = table.values};
    if (!is_table)
        return MOTE_OK;
    function->x = table.values;
    function->y += table.count;
    MOTE_TRY(ce_check_grid(data, name, table));
    return read_regions(data, name, function);
}

/* ---- Densities ---- */

/* Evaluations keep about six digits, so points may be out of order by a little. */
static mote_status check_density(ce_file *data, const char *name, tabulated_density *part)
{
    double *x = part->x;
    double *cumulative = part->cumulative;
    for (int i = 0; i < part->count; i++) {
        double before = i ? cumulative[i - 1] : 0;
        if (cumulative[i] < before - 0.01 || cumulative[i] > 1.1)
            return CE_DAMAGED(data, name, "has probabilities that do not rise from 0 to 1");
        cumulative[i] = cumulative[i] < before ? before : cumulative[i];
        if (i <= part->line_count || x[i] >= x[i - 1])
            continue;
        if (x[i] < x[i - 1] - 1e-3 * fabs(x[i - 1]))
            return CE_DAMAGED(data, name, "has points out of order");
        x[i] = x[i - 1];
    }
    return ce_check_amounts(data, name, (number_list){part->count, part->density});
}

/* The columns from `first` to before `end`, which the file gives as numbers of any kind. */
static mote_status cut_density(ce_file *data, const char *name, number_list table, double first,
                               double end, tabulated_density *part)
{
    int start = whole_number(first, 0, table.count - 1);
    int stop = whole_number(end, start + 1, table.count);
    if (start == NONE || stop == NONE)
        return CE_DAMAGED(data, name, "has offsets that do not fit it");
    part->count = stop - start;
    part->x = table.values + start;
    part->density = part->x + table.count;
    part->cumulative = part->density + table.count;
    return MOTE_OK;
}

mote_status ce_densities(ce_file *data, const char *name, int rows, int count, number_list *table,
                         tabulated_density **densities)
{
    number_list offsets;
    number_list laws;
    number_list lines = {0};
    MOTE_TRY(ce_rows(data, name, rows, table));
    MOTE_TRY(read_attribute(data, name, "offsets", count, &offsets));
    MOTE_TRY(read_attribute(data, name, "interpolation", count, &laws));
    if (strcmp(name, "mu") != 0)
        MOTE_TRY(read_attribute(data, name, "n_discrete_lines", count, &lines));
    MODEL_NEW(data->in, *densities, count);
    for (int i = 0; i < count; i++) {
        tabulated_density *part = &(*densities)[i];
        MOTE_TRY(cut_density(data, name, *table, offsets.values[i],
                             i + 1 < count ? offsets.values[i + 1] : table->count, part));
        part->is_histogram = laws.values[i] != INTERPOLATE_LINEAR;
        part->line_count = lines.count ? whole_number(lines.values[i], 0, part->count) : 0;
        if (part->line_count == NONE || whole_number(laws.values[i], 0, INTERPOLATE_LINEAR) == NONE)
            return CE_DAMAGED(data, name, "has an unknown interpolation or too many lines");
        MOTE_TRY(check_density(data, name, part));
    }
    return MOTE_OK;
}

mote_status ce_cosines_by_energy(ce_file *data, number_list spectra, bool are_discrete,
                                 tabulated_density **cosines)
{
    const double *laws = spectra.values + 3 * (size_t)spectra.count;
    const double *offsets = laws + spectra.count;
    number_list table;
    MOTE_TRY(ce_rows(data, "mu", 3, &table));
    MOTE_TRY(ce_check_cosines(data, "mu", table));
    MODEL_NEW(data->in, *cosines, spectra.count);
    for (int i = 0; i < spectra.count; i++) {
        tabulated_density *part = &(*cosines)[i];
        MOTE_TRY(cut_density(data, "mu", table, offsets[i],
                             i + 1 < spectra.count ? offsets[i + 1] : table.count, part));
        part->is_histogram = laws[i] != INTERPOLATE_LINEAR;
        if (!are_discrete)
            MOTE_TRY(check_density(data, "mu", part));
    }
    return MOTE_OK;
}

/* Thermal data from NJOY can lie a little beyond 1. */
mote_status ce_check_cosines(ce_file *data, const char *name, number_list cosines)
{
    for (double *cosine = cosines.values; cosine < cosines.values + cosines.count; cosine++) {
        if (fabs(*cosine) > 2)
            return CE_DAMAGED(data, name, "holds a cosine that is not from -1 to 1");
        *cosine = *cosine < -1 ? -1 : *cosine > 1 ? 1 : *cosine;
    }
    return MOTE_OK;
}
