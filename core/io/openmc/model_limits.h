/* What a model may not exceed. docs/limits.md states these for users. */
#ifndef MOTE_IO_OPENMC_MODEL_LIMITS_H
#define MOTE_IO_OPENMC_MODEL_LIMITS_H

#include <stdbool.h>

enum {
    MAX_XML_BYTES = 1 << 30,
    MAX_XML_DEPTH = 64,
    MAX_CELLS = 2000000, /* and as many surfaces */
    MAX_PARENTHESES = 500,
    MAX_MESH_SIDE = 1000000,
    MAX_BINS = 1 << 28, /* in a mesh, and values in all tallies together */
    MAX_GROUPS = 10000,
    MAX_DELAYED_GROUPS = 64,
    MAX_ANGLE_POINTS = 10000,
};

static inline bool is_mesh_too_large(const int size[3])
{
    return size[0] > MAX_MESH_SIDE || size[1] > MAX_MESH_SIDE || size[2] > MAX_MESH_SIDE ||
           (double)size[0] * size[1] * size[2] > MAX_BINS;
}

/* A format and its arguments, to follow the mesh's name. */
#define MESH_TOO_LARGE_FORMAT "has %d x %d x %d bins; the limit is %d, and %d along an axis"
#define MESH_TOO_LARGE_VALUES(size) (size)[0], (size)[1], (size)[2], MAX_BINS, MAX_MESH_SIDE

#endif
