/* Turns a run's record into datasets. */
#ifndef MOTE_TRANSPORT_RUN_RESULTS_H
#define MOTE_TRANSPORT_RUN_RESULTS_H

#include "core/transport/run/run.h"

typedef struct {
    const mote_transport *run;
    const transport_model *model;
    arena *memory;
    mote_error *error;
    int batches;  /* active ones */
    double scale; /* source neutrons per second at the power asked for, or 1 */
    /* The dataset being made. */
    mote_dataset *dataset;
    mote_array *arrays;
    mote_attribute *attributes;
} results_builder;

#define RESULTS_NEW(out, pointer, count) ARENA_NEW((out)->memory, pointer, count, (out)->error)

/* Sets `text`, or returns MOTE_NO_MEMORY from the caller. */
#define RESULTS_FORMAT(out, text, ...)                                                             \
    do {                                                                                           \
        (text) = arena_format((out)->memory, __VA_ARGS__);                                         \
        if (!(text))                                                                               \
            return MOTE_FAIL((out)->error, MOTE_NO_MEMORY, "out of memory");                       \
    } while (0)

/* These append to the dataset being made. An array has one component, on its cells or rows. */
mote_status results_add_array(results_builder *out, const char *name, const char *unit,
                              mote_value_type type, const void *values);
mote_status results_add_attribute(results_builder *out, const char *name, const char *text);

/* Attributes that say what a tally is and how it was estimated. */
mote_status results_describe_tally(results_builder *out, int tally);

/* "tally7", as it starts the names of that tally's attributes. */
mote_status results_tally_label(results_builder *out, int tally, const char **label);

/* What a builder's `scale` is after so many active batches. */
double power_scale(const mote_transport *run, int batches);

/* One value from its sum and sum of squares, scaled to the power. */
mote_estimate results_estimate(const results_builder *out, const double sums[2], score_kind score);

/* An energy function's own unit, which the model does not give, is called "response". */
mote_status results_unit(results_builder *out, const model_tally *tally, score_kind score,
                         bool is_per_volume, const char **unit);

/* Heating and dose lack the part that photons would bring. */
bool lacks_photons(const transport_model *model, const model_tally *tally, score_kind score);

/* The cells of a dataset's grid. A curved mesh's bins are cut into several, to follow the curve. */
typedef struct {
    size_t count;
    int *bins;           /* the mesh bin of each cell */
    double *bin_volumes; /* a missing axis counts as 1 cm */
    double *volumes;     /* of each cell, exactly; NULL unless the mesh is curved */
} grid_cells;

/* Gives the dataset the shape of a mesh filter. */
mote_status results_shape_grid(results_builder *out, const model_filter *filter, grid_cells *cells);

/* Whether two mesh filters, either of which may be NULL, lay the same mesh in the same place. */
bool is_same_grid(const model_filter *first, const model_filter *second);

/* Fills the dataset with this tally and every later one on the same grid. */
mote_status results_fill_grid(results_builder *out, int first_tally);

mote_status results_fill_table(results_builder *out, int tally);
mote_status results_fill_batches(results_builder *out);

#endif
