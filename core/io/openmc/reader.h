/* The state of one reading of a model, and the steps that read_model takes. */
#ifndef MOTE_IO_OPENMC_READER_H
#define MOTE_IO_OPENMC_READER_H

#include "core/transport/model.h"
#include "mote/transport.h"

#include <libxml/tree.h>

/* Elements of one kind in the file's order, and a sorted index of their ids. */
typedef struct {
    const char *noun;
    int count;
    xmlNode **nodes;
    int *ids;
    struct id_entry {
        int id, index;
    } * sorted;
} id_map;

enum { MAX_DOCUMENTS = 5 };

/* How the settings want the library's data taken. */
typedef struct {
    double default_temperature, temperature_tolerance;
    bool interpolates_temperature;
    int max_order;       /* of Legendre moments */
    int legendre_points; /* in the table that stands for them */
} data_options;

typedef struct {
    transport_model *model;
    mote_error *error;
    arena scratch;
    const char *folder; /* the model's: empty, or ending in a slash */
    int document_count;
    xmlDoc *documents[MAX_DOCUMENTS];
    xmlNode *geometry_node, *materials_node, *settings_node;
    xmlNode *tallies_node; /* may be NULL */
    id_map surfaces, cells, universes, lattices, materials, meshes, filters;
    data_options data;
    struct mgxs_library *library; /* only one of these two */
    struct ce_library *ce_library;
} reader;

#define MODEL_NEW(in, pointer, count) ARENA_NEW(&(in)->model->memory, pointer, count, (in)->error)
#define SCRATCH_NEW(in, pointer, count) ARENA_NEW(&(in)->scratch, pointer, count, (in)->error)

/* Finds a file that the model names: beside the model, or else in the working folder. */
mote_status find_input(reader *in, const char *name, const char **path);

/* Adds a file to the model's list of inputs. */
mote_status note_input(reader *in, const char *path);

mote_status read_material_names(reader *in);
mote_status read_surfaces(reader *in);
mote_status read_region(reader *in, const xmlNode *node, model_cell *cell);
mote_status read_lattices(reader *in);

/* Leaves the index of a material in each of a cell's media, for read_media to replace. */
mote_status read_geometry(reader *in);

mote_status read_settings(reader *in, const mote_transport_settings *overrides);
mote_status read_trigger_limit(reader *in, const xmlNode *node, model_trigger *trigger);
mote_status read_meshes(reader *in);
mote_status read_response(reader *in, const xmlNode *node, model_filter *filter);
mote_status read_tallies(reader *in);
mote_status check_tallied_data(reader *in);
mote_status read_compositions(reader *in);

/* After the tallies and the compositions. It also loads the nuclear data. */
mote_status read_media(reader *in);
mote_status read_distribution(reader *in, const xmlNode *node, model_distribution *distribution);
mote_status read_source_file(reader *in, const xmlNode *node, const char *name,
                             model_source *source);
mote_status read_windows(reader *in, const mote_transport_settings *overrides);
mote_status read_sources(reader *in);

#endif
