/* Between generations: summing histories, and choosing the next sites. All sums are integers, so
 * nothing depends on how the histories were shared out. */
#ifndef MOTE_TRANSPORT_BANK_H
#define MOTE_TRANSPORT_BANK_H

#include "core/transport/compile/shapes.h"
#include "core/transport/engine.h"

typedef unsigned __int128 fixed_sum;
#define FIXED_ONE 0x1p40f

typedef struct {
    fixed_sum globals[GLOBAL_COUNT];
    fixed_sum leakage_remainder; /* in units of the last place of the other sums */
    fixed_sum source_weight;
    int64_t site_count;
    fixed_sum site_weight;
} generation_sums;

double fixed_value(fixed_sum sum);
fixed_sum sum_weights(const float *weights, int count);

/* Adds the histories to the sums, and appends their sites. Returns how many were lost. */
int gather_outcomes(const history_outcome *outcomes, int count, generation_sums *sums,
                    fission_site *sites);

/* A number of the stream that belongs to no history: uniform, one for each index. */
double comb_uniform(const random_stream *stream, int index);

/* Systematic sampling: `count` equally spaced teeth across the sites' weights, from an offset. */
void comb_sites(const fission_site *sites, const generation_sums *sums, double offset,
                int64_t count, float weight, fission_site *combed);

typedef struct {
    float lower[3], bins_per_cm[3];
    int size[3];
    bool clamps; /* sites outside count in the nearest bin, instead of none */
    uint32_t *counts;
} entropy_grid;

/* On the model's entropy mesh, or else 512 bins over `fissionable`. */
mote_status entropy_grid_create(const transport_model *model, const box *fissionable, arena *memory,
                                entropy_grid *grid, mote_error *error);

/* Shannon entropy in bits, of sites of equal weight. */
double source_entropy(const entropy_grid *grid, const fission_site *sites, int64_t count);

#endif
