/* Finds the cell at a point in the plainest way: in double precision, by trying one cell after
 * another. It shares no code with the engine's compiled geometry, and so can judge it. */
#ifndef MOTE_TRANSPORT_PLAIN_LOCATE_H
#define MOTE_TRANSPORT_PLAIN_LOCATE_H

#include "core/transport/plain/surface.h"

typedef struct {
    const transport_model *model;
    bool *operands;     /* room to evaluate the longest region */
    int64_t *instances; /* of one cell, in each universe */
} plain_locator;

typedef struct {
    int index;    /* into the lattice's universes, or NONE outside the lattice */
    int universe; /* NONE outside a lattice that has no outer universe */
    vector3 centre;
} plain_tile;

typedef struct {
    int universe, cell;
    int tile;         /* the index in the lattice that fills the cell, or NONE */
    vector3 position; /* in the universe's coordinates */
} plain_level;

/* From the root universe down. */
typedef struct {
    int depth;
    plain_level levels[MAX_NESTING + 1];
} plain_path;

mote_status plain_locator_create(const transport_model *model, arena *memory,
                                 plain_locator *locator, mote_error *error);

bool plain_cell_contains(const plain_locator *locator, int cell, vector3 position);

/* A position or a direction in the coordinates of what fills the cell. */
vector3 plain_fill_position(const model_cell *cell, vector3 position);
vector3 plain_fill_direction(const model_cell *cell, vector3 direction);

plain_tile plain_find_tile(const model_lattice *lattice, vector3 position);

/* Where a ray, given relative to a tile's centre, leaves the tile. */
double plain_tile_exit(const model_lattice *lattice, const plain_ray *ray);

/* False in a gap; the path then holds the levels that had a cell. Where cells overlap, the first
 * in the universe wins. */
bool plain_locate(const plain_locator *locator, vector3 position, plain_path *path);

/* Of the path's innermost cell, in OpenMC's order. */
int64_t plain_instance(const plain_locator *locator, const plain_path *path);

/* NONE is void. */
int plain_medium(const plain_locator *locator, const plain_path *path);

#endif
