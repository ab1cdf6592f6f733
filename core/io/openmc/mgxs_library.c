/* What a library holds: its groups, and its entries with their temperatures. */
#include "core/base/digest.h"
#include "core/io/openmc/mgxs.h"
#include "core/io/openmc/model_limits.h"
#include "core/io/openmc/xml.h"

#include <string.h>

static mote_status read_count(reader *in, const char *name, int minimum, int maximum, int *count)
{
    const hdf5_file *file = &in->library->file;
    MOTE_TRY(hdf5_read(file, name, H5T_NATIVE_INT, 1, count, in->error));
    if (*count < minimum || *count > maximum)
        return MOTE_FAIL(in->error, MOTE_BAD_INPUT, "%s: \"%s\" in %s is %d, not from %d to %d",
                         file->path, name + 1, file->group_name, *count, minimum, maximum);
    return MOTE_OK;
}

static mote_status read_groups(reader *in)
{
    transport_model *model = in->model;
    const hdf5_file *file = &in->library->file;
    MOTE_TRY(read_count(in, "@energy_groups", 1, MAX_GROUPS, &model->group_count));
    int delayed = 0;
    if (hdf5_has(file, "@delayed_groups"))
        MOTE_TRY(read_count(in, "@delayed_groups", 0, MAX_DELAYED_GROUPS, &delayed));
    in->library->family_count = 1 + delayed;
    size_t count = (size_t)model->group_count + 1;
    double *rising = NULL;
    SCRATCH_NEW(in, rising, count);
    MODEL_NEW(in, model->group_edges, count);
    MOTE_TRY(hdf5_read_doubles(file, "@group structure", count, rising, in->error));
    digest_bytes(&model->digest, rising, count * sizeof *rising);
    for (size_t i = 0; i < count; i++) {
        if (i > 0 ? rising[i] <= rising[i - 1] : rising[i] < 0)
            return MOTE_FAIL(in->error, MOTE_BAD_INPUT,
                             "%s: the energies of the group structure must rise from 0 or more",
                             file->path);
        model->group_edges[count - 1 - i] = rising[i];
    }
    return MOTE_OK;
}

mote_status mgxs_open(reader *in, const char *path)
{
    mgxs_library *library = NULL;
    SCRATCH_NEW(in, library, 1);
    MOTE_TRY(hdf5_open(&library->file, path, in->error));
    in->library = library;
    library->entries = xmlHashCreate(0);
    if (!library->entries)
        return MOTE_FAIL(in->error, MOTE_NO_MEMORY, "out of memory");
    char type[32];
    hdf5_read_text(&library->file, "@filetype", type, sizeof type);
    if (strcmp(type, "mgxs") != 0)
        return MOTE_FAIL(in->error, MOTE_BAD_INPUT, "%s is not a multigroup library", path);
    int version[2];
    MOTE_TRY(hdf5_read(&library->file, "@version", H5T_NATIVE_INT, 2, version, in->error));
    if (version[0] != 1)
        return MOTE_FAIL(in->error, MOTE_UNSUPPORTED,
                         "%s has format %d.%d, and Mote reads format 1", path, version[0],
                         version[1]);
    MOTE_TRY(note_input(in, path));
    return read_groups(in);
}

void mgxs_close(reader *in)
{
    if (!in->library)
        return;
    xmlHashFree(in->library->entries, NULL);
    hdf5_close(&in->library->file);
}

/* An absent attribute means the first choice. */
static mote_status read_choice(reader *in, const char *name, const char *choices, int *choice)
{
    const hdf5_file *file = &in->library->file;
    char text[64];
    hdf5_read_text(file, name, text, sizeof text);
    *choice = *text ? word_position(choices, text) : 0;
    if (*choice == NONE)
        return MOTE_FAIL(in->error, MOTE_UNSUPPORTED,
                         "%s: %s has the %s \"%s\", which is not supported; use: %s", file->path,
                         file->group_name, name + 1, text, choices);
    return MOTE_OK;
}

static mote_status read_scatter_format(reader *in, mgxs_entry *entry)
{
    int choice = 0;
    MOTE_TRY(read_choice(in, "@representation", "isotropic", &choice));
    MOTE_TRY(read_choice(in, "@scatter_shape", "[G][G'][Order]", &choice));
    MOTE_TRY(read_choice(in, "@scatter_format", "legendre histogram tabular", &choice));
    entry->format = (scatter_format)choice;
    static const int least[] = {
        [SCATTER_LEGENDRE] = 0, [SCATTER_HISTOGRAM] = 1, [SCATTER_TABULAR] = 2};
    int order = 0;
    MOTE_TRY(read_count(in, "@order", least[choice], MAX_ANGLE_POINTS, &order));
    entry->stored_count = order + (entry->format == SCATTER_LEGENDRE);
    if (entry->format != SCATTER_LEGENDRE)
        entry->angle_count = order > 1 ? order : 0;
    else if (order > 0 && in->data.max_order > 0)
        entry->angle_count = in->data.legendre_points;
    return MOTE_OK;
}

static mote_status read_entry(reader *in, mgxs_entry *entry)
{
    const hdf5_file *file = &in->library->file;
    if (hdf5_has(file, "@atomic_weight_ratio"))
        MOTE_TRY(
            hdf5_read_doubles(file, "@atomic_weight_ratio", 1, &entry->weight_ratio, in->error));
    int is_fissionable = 0;
    MOTE_TRY(read_count(in, "@fissionable", 0, 1, &is_fissionable));
    entry->is_fissionable = is_fissionable;
    MOTE_TRY(read_scatter_format(in, entry));
    return read_temperatures(in, &in->library->file, entry->name, &entry->temperatures);
}

mote_status mgxs_find(reader *in, const xmlNode *node, const char *name, mgxs_entry **entry)
{
    mgxs_library *library = in->library;
    *entry = xmlHashLookup(library->entries, (const xmlChar *)name);
    if (*entry)
        return MOTE_OK;
    if (!*name || !hdf5_enter(&library->file, "%s", name))
        return XML_BAD(in, node, NULL, "needs \"%.100s\", which is not in %s", name,
                       library->file.path);
    SCRATCH_NEW(in, *entry, 1);
    (*entry)->name = arena_format(&in->model->memory, "%s", name);
    (*entry)->tallied_index = NONE;
    if (!(*entry)->name || xmlHashAddEntry(library->entries, (const xmlChar *)name, *entry) != 0)
        return MOTE_FAIL(in->error, MOTE_NO_MEMORY, "out of memory");
    return read_entry(in, *entry);
}
