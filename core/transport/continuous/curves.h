/* Functions of energy as curves: straight lines between energies that floats can hold. */
#ifndef MOTE_TRANSPORT_CONTINUOUS_CURVES_H
#define MOTE_TRANSPORT_CONTINUOUS_CURVES_H

#include "core/transport/compile/compile.h"
#include "kernels/continuous/tables.h"

/* How far, relatively, a curve may stray from its function. */
#define CURVE_TOLERANCE 2e-5

/* Start with only `memory` set. After a failure it takes nothing more, and grid_finish fails. */
typedef struct {
    arena *memory;
    float *energies;
    int count, capacity;
    bool has_failed;
} energy_grid;

typedef double energy_callback(const void *context, double energy);

void grid_add(energy_grid *grid, double energy);

/* With the floats on either side, so that a step or corner there is exact at every float. */
void grid_add_step(energy_grid *grid, double energy);

/* Enough points to follow the function. A polynomial is followed over `range`. */
void grid_add_function(energy_grid *grid, const energy_function *function, const double range[2]);

/* Halves intervals until a line follows the function, to the tolerance of its value plus `floor`.
 */
void grid_refine(energy_grid *grid, energy_callback *function, const void *context, double floor);

/* Sorts the energies and drops repeats. */
mote_status grid_finish(energy_grid *grid, mote_error *error);

/* The last of `count` ascending values that is at most `x`, or 0. */
int index_below(const double *values, int count, double x);

/* An energy_callback for an energy_function; zero if that is absent. */
double function_at(const void *function, double energy);

/* A reaction's cross section at a point of its grid, and at any energy. */
double reaction_at_point(const reaction_xs *xs, int point);
double reaction_at(const nuclide_temperature *grid, const reaction_xs *xs, double energy);

/* To a float that is neither denormal nor so large that products overflow. Notes a value that is
 * too large in the job's `continuous`. */
float packed(const compilation *job, double value);

typedef struct {
    word words[4];
} curve_row;

typedef struct {
    int32_t curve;
    int32_t rows; /* the one at zero energy */
} curve_offsets;

/* The rows' energies must not fall. The first and last rows hold on to 0 and to FAR. */
mote_status append_curve(const compilation *job, const curve_row *rows, int count,
                         curve_offsets *offsets);

/* Further values for the rows of a curve. Returns how far from those rows they lie. */
int32_t append_beside(const compilation *job, const curve_offsets *curve, const curve_row *rows,
                      int count);

/* A curve of one value, on the grid refined for it. */
mote_status append_function(const compilation *job, energy_grid *grid, energy_callback *function,
                            const void *context, double floor, int32_t *curve);

#endif
