#include "core/io/openmc/temperatures.h"

#include "core/io/openmc/xml.h"

#include <math.h>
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
    SCRATCH_NEW(in, list->items, list->count);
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

mote_status choose_temperature(reader *in, int material, const temperature_list *list,
                               double kelvin, temperature_choice *choice)
{
    const library_temperature *listed = list->items;
    int at = 0;
    while (at + 1 < list->count && listed[at + 1].kelvin <= kelvin)
        at++;
    if (at + 1 < list->count && kelvin > listed[at].kelvin) {
        double share = (kelvin - listed[at].kelvin) / (listed[at + 1].kelvin - listed[at].kelvin);
        *choice = (temperature_choice){at, share};
        if (in->data.interpolates_temperature)
            return MOTE_OK;
        at += share > 0.5;
    }
    *choice = (temperature_choice){at, 0};
    double nearest = round(listed[at].kelvin);
    if (fabs(nearest - kelvin) < in->data.temperature_tolerance || nearest == kelvin)
        return MOTE_OK;
    return XML_BAD(in, in->materials.nodes[material], NULL,
                   "is used at %g K, but the nearest data for \"%s\" in %s is at %.0f K; change "
                   "the temperature, temperature_method or temperature_tolerance",
                   kelvin, list->name, list->path, nearest);
}
