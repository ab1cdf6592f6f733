#include "core/io/openmc/temperatures.h"

#include <stdlib.h>

#define BOLTZMANN_EV_PER_K 8.617333262e-5

static int compare_temperatures(const void *first, const void *second)
{
    double a = ((const library_temperature *)first)->kelvin;
    double b = ((const library_temperature *)second)->kelvin;
    return (a > b) - (a < b);
}

mote_status read_temperatures(reader *in, hdf5_file *file, const char *name, temperature_list *list)
{
    *list = (temperature_list){.name = name, .path = file->path};
    if (hdf5_enter(file, "%s/kTs", name))
        list->count = hdf5_member_count(file);
    if (list->count == 0)
        return MOTE_FAIL(in->error, MOTE_BAD_INPUT, "%s: %s lists no temperatures", file->path,
                         name);
    MODEL_NEW(in, list->items, list->count);
    for (int i = 0; i < list->count; i++) {
        library_temperature *temperature = &list->items[i];
        hdf5_member_name(file, i, temperature->group, sizeof temperature->group);
        MOTE_TRY(hdf5_read_doubles(file, temperature->group, 1, &temperature->kt, in->error));
        if (temperature->kt < 0)
            return hdf5_blame(file, temperature->group, "is negative", in->error);
        temperature->kelvin = temperature->kt / BOLTZMANN_EV_PER_K;
    }
    qsort(list->items, (size_t)list->count, sizeof *list->items, compare_temperatures);
    return MOTE_OK;
}
