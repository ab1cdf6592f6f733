/* The one kind of result: a grid or a table with named, typed arrays. A dataset is read-only and
 * belongs to the object that returned it. */
#ifndef MOTE_DATASET_H
#define MOTE_DATASET_H

#include "mote/status.h"

#include <stddef.h>

typedef enum mote_dataset_kind {
    MOTE_REGULAR_GRID,     /* origin and spacing */
    MOTE_RECTILINEAR_GRID, /* coordinates along each axis */
    MOTE_CURVED_GRID,      /* a position for every point */
    MOTE_TABLE
} mote_dataset_kind;

typedef enum mote_value_type {
    MOTE_UINT8,
    MOTE_INT32,
    MOTE_FLOAT32,
    MOTE_FLOAT64,
    MOTE_TEXT /* const char *, in UTF-8; tables only */
} mote_value_type;

typedef enum mote_location { MOTE_ON_POINTS, MOTE_ON_CELLS, MOTE_ON_ROWS } mote_location;

typedef struct mote_array {
    const char *name;
    const char *unit; /* empty for a pure number */
    mote_value_type type;
    mote_location location;
    int components;
    const void *values; /* components fastest, then x, y and z */
} mote_array;

/* A fact about the whole dataset, such as the estimator behind it. */
typedef struct mote_attribute {
    const char *name;
    const char *text;
} mote_attribute;

typedef struct mote_dataset {
    const char *name;
    mote_dataset_kind kind;
    int points[3];                /* grids: points along each axis, 1 along an axis it lacks */
    double origin[3], spacing[3]; /* MOTE_REGULAR_GRID */
    const double *coordinates[3]; /* MOTE_RECTILINEAR_GRID */
    const double *positions;      /* MOTE_CURVED_GRID: x, y and z of each point */
    const char *length_unit;
    size_t rows; /* MOTE_TABLE */
    int array_count;
    const mote_array *arrays; /* the first scalar and the first vector are the ones to show */
    int attribute_count;
    const mote_attribute *attributes;
} mote_dataset;

/* The number of points, cells or rows. */
MOTE_API size_t mote_dataset_count(const mote_dataset *dataset, mote_location location);

/* NULL if there is no array of that name. */
MOTE_API const mote_array *mote_dataset_find(const mote_dataset *dataset, const char *name);

/* Bytes in one component. */
MOTE_API size_t mote_value_size(mote_value_type type);

#endif
