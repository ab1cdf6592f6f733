#include "core/transport/continuous/curves.h"

#include "core/base/exact_math.h"
#include "core/transport/continuous/continuous.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_GRID_POINTS = 1 << 23, MANTISSA_BITS = 23 };

#define SMALLEST_VALUE 1e-20
#define LARGEST_VALUE 1e18

/* ---- Grids ---- */

void grid_add(energy_grid *grid, double energy)
{
    if (grid->count == grid->capacity && !grid->has_failed) {
        int capacity = grid->capacity ? 2 * grid->capacity : 256;
        float *grown = capacity > MAX_GRID_POINTS
                           ? NULL
                           : arena_allocate(grid->memory, (size_t)capacity, sizeof *grown);
        grid->has_failed = !grown;
        if (grown) {
            if (grid->count > 0)
                memcpy(grown, grid->energies, grid->count * sizeof *grown);
            grid->energies = grown;
            grid->capacity = capacity;
        }
    }
    if (!grid->has_failed)
        grid->energies[grid->count++] = energy < LOWEST_ENERGY    ? LOWEST_ENERGY
                                        : energy > HIGHEST_ENERGY ? HIGHEST_ENERGY
                                                                  : (float)energy;
}

void grid_add_step(energy_grid *grid, double energy)
{
    float nearest = (float)fmin(energy, HIGHEST_ENERGY);
    if (nearest >= energy)
        grid_add(grid, nextafterf(nearest, 0.0f));
    grid_add(grid, nearest);
    if (nearest <= energy)
        grid_add(grid, nextafterf(nearest, INFINITY));
}

static int compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* Most of a large grid comes in order, so only what follows that is sorted, and then merged. */
static void sort_grid(energy_grid *grid)
{
    int ordered = 1;
    while (ordered < grid->count && grid->energies[ordered - 1] <= grid->energies[ordered])
        ordered++;
    float *merged = arena_allocate(grid->memory, (size_t)grid->capacity, sizeof *merged);
    grid->has_failed |= !merged;
    if (grid->has_failed || grid->count == 0)
        return;
    const float *from = grid->energies;
    qsort(grid->energies + ordered, (size_t)(grid->count - ordered), sizeof *from, compare_floats);
    int count = 0;
    for (int a = 0, b = ordered; a < ordered || b < grid->count;) {
        float next =
            b == grid->count || (a < ordered && from[a] <= from[b]) ? from[a++] : from[b++];
        if (count == 0 || next > merged[count - 1])
            merged[count++] = next;
    }
    grid->energies = merged;
    grid->count = count;
}

mote_status grid_finish(energy_grid *grid, mote_error *error)
{
    sort_grid(grid);
    if (grid->has_failed)
        return MOTE_FAIL(error, MOTE_NO_MEMORY,
                         "a function of energy needs more memory than there is, or over %d points",
                         MAX_GRID_POINTS);
    return MOTE_OK;
}

typedef struct {
    energy_grid *grid;
    energy_callback *function;
    const void *context;
    double floor;
} refinement;

static void halve(const refinement *job, double start, double first, double end, double last)
{
    double middle = (float)(0.5 * (start + end));
    if (middle <= start || middle >= end || job->grid->has_failed)
        return;
    double value = job->function(job->context, middle);
    double line = first + (last - first) * (middle - start) / (end - start);
    if (!(fabs(value - line) > CURVE_TOLERANCE * (fabs(value) + job->floor) + SMALLEST_VALUE))
        return;
    grid_add(job->grid, middle);
    halve(job, start, first, middle, value);
    halve(job, middle, value, end, last);
}

void grid_refine(energy_grid *grid, energy_callback *function, const void *context, double floor)
{
    sort_grid(grid);
    refinement job = {grid, function, context, floor};
    double last = 0.0;
    for (int i = 0, count = grid->count; i < count && !grid->has_failed; i++) {
        double first = last;
        last = function(context, grid->energies[i]);
        if (i > 0)
            halve(&job, grid->energies[i - 1], first, grid->energies[i], last);
    }
}

void grid_add_function(energy_grid *grid, const energy_function *function, const double range[2])
{
    if (function->count == 0)
        return;
    energy_grid own = {.memory = grid->memory};
    for (int i = 0; i < (function->x ? function->count : 2); i++) {
        bool is_step = function->x && i > 0 &&
                       (function->x[i] == function->x[i - 1] ||
                        function->laws[i - 1] == INTERPOLATE_HISTOGRAM);
        (is_step ? grid_add_step : grid_add)(&own, function->x ? function->x[i] : range[i]);
    }
    grid_refine(&own, function_at, function, 0.0);
    for (int i = 0; i < own.count; i++)
        grid_add(grid, own.energies[i]);
    grid->has_failed |= own.has_failed;
}

/* ---- The library's functions ---- */

int index_below(const double *values, int count, double x)
{
    int below = 0;
    for (int span = count; span > 1; span -= span / 2)
        below += values[below + span / 2] <= x ? span / 2 : 0;
    return below;
}

/* A logarithmic law is linear where it has no logarithm. */
static double interpolate(interpolation_law law, const double *x, const double *y, double at)
{
    if (law == INTERPOLATE_HISTOGRAM)
        return y[0];
    bool is_log_x = (law == INTERPOLATE_LOG_X || law == INTERPOLATE_LOG_LOG) && x[0] > 0.0;
    bool is_log_y =
        (law == INTERPOLATE_LOG_Y || law == INTERPOLATE_LOG_LOG) && y[0] > 0.0 && y[1] > 0.0;
    double fraction =
        is_log_x ? exact_log(at / x[0]) / exact_log(x[1] / x[0]) : (at - x[0]) / (x[1] - x[0]);
    return is_log_y ? y[0] * exact_exp(fraction * (exact_log(y[1]) - exact_log(y[0])))
                    : y[0] + fraction * (y[1] - y[0]);
}

double function_at(const void *function, double energy)
{
    const energy_function *f = function;
    if (f->count == 0 || !f->x) {
        double sum = 0.0;
        for (int power = f->count - 1; power >= 0; power--)
            sum = sum * energy + f->y[power];
        return sum;
    }
    int i = index_below(f->x, f->count, energy);
    return energy <= f->x[i] || i == f->count - 1
               ? f->y[i]
               : interpolate(f->laws[i], &f->x[i], &f->y[i], energy);
}

double reaction_at_point(const reaction_xs *xs, int point)
{
    return point < xs->first ? 0.0 : xs->values[point - xs->first];
}

double reaction_at(const nuclide_temperature *grid, const reaction_xs *xs, double energy)
{
    int i = index_below(grid->energies, grid->point_count, energy);
    if (energy <= grid->energies[i] || i == grid->point_count - 1)
        return reaction_at_point(xs, i);
    double ends[2] = {reaction_at_point(xs, i), reaction_at_point(xs, i + 1)};
    return interpolate(INTERPOLATE_LINEAR, &grid->energies[i], ends, energy);
}

/* ---- Packing ---- */

float packed(const compilation *job, double value)
{
    bool fits = fabs(value) <= LARGEST_VALUE;
    job->continuous->is_out_of_range |= !fits;
    return fits && fabs(value) >= SMALLEST_VALUE ? (float)value : 0.0f;
}

/* Each octave gets at least as many buckets as it has rows. Returns how many there are in all. */
static int lay_out_octaves(const curve_row *rows, int count, int32_t *octaves)
{
    int counts[OCTAVES] = {0};
    for (int i = 0; i < count; i++)
        if (rows[i].words[0].real >= LOWEST_ENERGY && rows[i].words[0].real <= HIGHEST_ENERGY)
            counts[(rows[i].words[0].whole - LOWEST_ENERGY_BITS) >> MANTISSA_BITS]++;
    int buckets = 0;
    for (int octave = 0; octave < OCTAVES; octave++) {
        int bits = 0;
        while (1 << bits < counts[octave] && bits < MANTISSA_BITS)
            bits++;
        octaves[octave] = (OCTAVES + buckets) << BUCKET_SHIFT_BITS | (MANTISSA_BITS - bits);
        buckets += 1 << bits;
    }
    return buckets;
}

static int32_t append_with_ends(word_table *table, const curve_row *rows, int count,
                                bool has_energy)
{
    curve_row first = rows[0];
    curve_row last = rows[count - 1];
    if (has_energy) {
        first.words[0].real = 0.0f;
        last.words[0].real = FAR;
    }
    int32_t offset = words_append(table, &first, sizeof first);
    words_append(table, rows, count * sizeof *rows);
    words_append(table, &last, sizeof last);
    return offset;
}

mote_status append_curve(const compilation *job, const curve_row *rows, int count,
                         curve_offsets *offsets)
{
    if (count > MAX_GRID_POINTS)
        return MOTE_FAIL(job->error, MOTE_UNSUPPORTED, "a function of energy has over %d points",
                         MAX_GRID_POINTS);
    int32_t octaves[OCTAVES];
    int bucket_count = lay_out_octaves(rows, count, octaves) + 1;
    int32_t *buckets = NULL;
    ARENA_NEW(job->scratch, buckets, bucket_count, job->error);
    offsets->curve = words_append(job->table, octaves, sizeof octaves);
    int32_t zero_row = offsets->curve + OCTAVES + (bucket_count + 3) / 4 * 4;
    int passed = 0;
    int bucket = 0;
    for (int octave = 0; octave < OCTAVES; octave++) {
        int width = 1 << (octaves[octave] & ((1 << BUCKET_SHIFT_BITS) - 1));
        for (int mantissa = 0; mantissa < 1 << MANTISSA_BITS; mantissa += width) {
            word start = {.whole = LOWEST_ENERGY_BITS + (octave << MANTISSA_BITS) + mantissa};
            while (passed < count &&
                   rows[passed].words[0].real <= fminf(start.real, HIGHEST_ENERGY))
                passed++;
            buckets[bucket++] = zero_row + 4 * passed;
        }
    }
    buckets[bucket] = zero_row + 4 * passed;
    words_append(job->table, buckets, bucket_count * sizeof *buckets);
    offsets->rows = append_with_ends(job->table, rows, count, true);
    return MOTE_OK;
}

int32_t append_beside(const compilation *job, const curve_offsets *curve, const curve_row *rows,
                      int count)
{
    return append_with_ends(job->table, rows, count, false) - curve->rows;
}

mote_status append_function(const compilation *job, energy_grid *grid, energy_callback *function,
                            const void *context, double floor, int32_t *curve)
{
    grid_refine(grid, function, context, floor);
    MOTE_TRY(grid_finish(grid, job->error));
    curve_row *rows = NULL;
    ARENA_NEW(job->scratch, rows, grid->count, job->error);
    int count = 0;
    for (int i = 0; i < grid->count; i++) {
        float value = packed(job, function(context, grid->energies[i]));
        /* Of a run of equal values, the ends are enough. */
        count -= count >= 2 && rows[count - 1].words[1].real == value &&
                 rows[count - 2].words[1].real == value;
        rows[count++] = (curve_row){{{grid->energies[i]}, {value}}};
    }
    curve_offsets offsets;
    MOTE_TRY(append_curve(job, rows, count, &offsets));
    *curve = offsets.curve;
    return MOTE_OK;
}
