/* Datasets to files. The extension picks the format, in any letter case; docs/formats.md describes
 * each. A write that fails leaves nothing partial behind, and an earlier file whole. */
#ifndef MOTE_OUTPUT_H
#define MOTE_OUTPUT_H

#include "mote/dataset.h"

/* A MOTE_UINT8 array of this name hides points or cells, with VTK's own bits. */
#define MOTE_GHOST_ARRAY "vtkGhostType"
enum { MOTE_HIDDEN_POINT = 2, MOTE_HIDDEN_CELL = 32 };

/* The scalar (1 component) or vector (3) that a viewer should show first: the first one that holds
 * real numbers, or else integers. Three bytes are a colour, and count as a scalar. NULL if there is
 * none. */
MOTE_API const mote_array *mote_dataset_shown(const mote_dataset *dataset, mote_location location,
                                              int components);

/* Bits, so that a set of formats is their sum. */
typedef enum mote_format {
    MOTE_FORMAT_UNKNOWN = 0,
    MOTE_FORMAT_VTI = 1 << 0, /* a regular grid */
    MOTE_FORMAT_VTR = 1 << 1, /* a rectilinear grid */
    MOTE_FORMAT_VTS = 1 << 2, /* a curved grid */
    MOTE_FORMAT_VTT = 1 << 3, /* a table */
    MOTE_FORMAT_VTM = 1 << 4, /* several datasets */
    MOTE_FORMAT_PVD = 1 << 5, /* a series in time */
    MOTE_FORMAT_CSV = 1 << 6, /* a grid or a table */
    MOTE_FORMAT_H5 = 1 << 7   /* a statepoint, which mote/transport.h writes */
} mote_format;

MOTE_API mote_format mote_format_of_path(const char *path);

/* The VTK format that holds one dataset of this kind. */
MOTE_API mote_format mote_format_of_kind(mote_dataset_kind kind);

/* Call before a run, so that no work is lost to a bad name. Fails with MOTE_BAD_SETTING unless
 * `path` has one of the `formats` and is none of the `inputs` under any name, and with
 * MOTE_WRITE_FAILED unless it can be written. Changes no file. */
MOTE_API mote_status mote_output_check(const char *path, unsigned formats,
                                       const char *const *inputs, size_t input_count,
                                       mote_error *error);

/* Writes one dataset as .csv, as .vtm, or in the VTK format of its kind. */
MOTE_API mote_status mote_write_dataset(const char *path, const mote_dataset *dataset,
                                        mote_error *error);

/* Writes NAME.vtm, and a file for each dataset in the folder NAME_files beside it. */
MOTE_API mote_status mote_write_datasets(const char *path, const mote_dataset *const *datasets,
                                         size_t count, mote_error *error);

/* A file for each step. NAME.pvd lists NAME_files/step_000012.vti and the rest with their times;
 * any other NAME.EXT stands for NAME_000012.EXT and the rest. One thread at a time may use it. */
typedef struct mote_series mote_series;

/* Touches no file until the first step is written. */
MOTE_API mote_status mote_series_open(const char *path, mote_series **series, mote_error *error);

/* Steps may have gaps, but their times must rise. A .pvd is brought up to date as it grows. */
MOTE_API mote_status mote_series_write(mote_series *series, size_t step, double time,
                                       const mote_dataset *dataset, mote_error *error);

/* Lists every step that was written, then frees the series, which may be NULL. */
MOTE_API mote_status mote_series_close(mote_series *series, mote_error *error);

#endif
