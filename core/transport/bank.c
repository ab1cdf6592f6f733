#include "core/transport/bank.h"

#include "core/base/exact_math.h"
#include "kernels/transport/random.h"

#include <string.h>

/* Weights that grow without bound saturate here, and the run fails on their account. */
static uint64_t to_fixed(float value)
{
    float scaled = value * FIXED_ONE;
    return (uint64_t)(int64_t)(scaled < 0x1p62f ? scaled : 0x1p62f);
}

static float remainder_of(float small)
{
    float scaled = small * FIXED_ONE;
    return scaled - (float)(int32_t)scaled;
}

double fixed_value(fixed_sum sum)
{
    return (double)sum / FIXED_ONE;
}

int gather_outcomes(const history_outcome *outcomes, int count, generation_sums *sums,
                    fission_site *sites)
{
    generation_sums own = *sums;
    int lost = 0;
    for (const history_outcome *outcome = outcomes; outcome < outcomes + count; outcome++) {
        uint64_t neutrons = to_fixed(outcome->site.weight);
        own.globals[GLOBAL_K_COLLISION] += to_fixed(outcome->k_collision);
        own.globals[GLOBAL_K_TRACK_LENGTH] += to_fixed(outcome->k_track_length);
        own.site_weight += neutrons;
        own.globals[GLOBAL_LEAKAGE] += to_fixed(outcome->leaked);
        /* What little passes a shield would be lost in the rounding. */
        if (outcome->leaked < 0x1p-17f)
            own.leakage_remainder += to_fixed(remainder_of(outcome->leaked));
        lost += WAS_LOST(outcome->fate);
        sites[own.site_count] = outcome->site;
        own.site_count += outcome->site.weight > 0.0f;
    }
    own.globals[GLOBAL_K_ABSORPTION] = own.site_weight;
    *sums = own;
    return lost;
}

fixed_sum sum_weights(const float *weights, int count)
{
    fixed_sum sum = 0;
    for (int i = 0; i < count; i++)
        sum += to_fixed(weights[i]);
    return sum;
}

double comb_uniform(const random_stream *stream, int index)
{
    return uniform(draw(stream, DRAW_COMB, splat_int(0), splat_int(index)).a)[0];
}

void comb_sites(const fission_site *sites, const generation_sums *sums, double offset,
                int64_t count, float weight, fission_site *combed)
{
    /* Rounding the spacing down keeps the last tooth within the sites. */
    fixed_sum spacing = sums->site_weight / (fixed_sum)count;
    fixed_sum tooth = (fixed_sum)((double)spacing * offset);
    fixed_sum passed = 0;
    int64_t taken = 0;
    for (const fission_site *site = sites; taken < count; site++)
        for (passed += to_fixed(site->weight); tooth < passed && taken < count; tooth += spacing) {
            combed[taken] = *site;
            combed[taken++].weight = weight;
        }
}

static size_t bin_count(const entropy_grid *grid)
{
    return (size_t)grid->size[0] * (size_t)grid->size[1] * (size_t)grid->size[2];
}

static void lay_default_grid(const box *bounds, entropy_grid *grid)
{
    /* Nine halvings, shared among the axes that have a width. */
    for (int halvings = 0, turn = 0; halvings < 9 && turn < 27; turn++)
        if (bounds->upper[turn % 3] > bounds->lower[turn % 3]) {
            grid->size[turn % 3] *= 2;
            halvings++;
        }
    for (int axis = 0; axis < 3; axis++)
        if (grid->size[axis] > 1) {
            grid->lower[axis] = (float)bounds->lower[axis];
            grid->bins_per_cm[axis] =
                (float)(grid->size[axis] / (bounds->upper[axis] - bounds->lower[axis]));
        }
}

mote_status entropy_grid_create(const transport_model *model, const box *fissionable, arena *memory,
                                entropy_grid *grid, mote_error *error)
{
    *grid = (entropy_grid){.size = {1, 1, 1}, .clamps = model->run.entropy_mesh == NONE};
    if (grid->clamps)
        lay_default_grid(fissionable, grid);
    const model_mesh *mesh = grid->clamps ? NULL : &model->meshes[model->run.entropy_mesh];
    for (int axis = 0; mesh && axis < mesh->dimensions; axis++) {
        const double *edges = mesh->edges[axis];
        grid->size[axis] = mesh->size[axis];
        double lower = within_reach(edges[0]);
        grid->lower[axis] = (float)lower;
        grid->bins_per_cm[axis] =
            (float)(mesh->size[axis] / (within_reach(edges[mesh->size[axis]]) - lower));
    }
    ARENA_NEW(memory, grid->counts, bin_count(grid), error);
    return MOTE_OK;
}

double source_entropy(const entropy_grid *grid, const fission_site *sites, int64_t count)
{
    memset(grid->counts, 0, bin_count(grid) * sizeof *grid->counts);
    double counted = 0.0;
    for (const fission_site *site = sites; site < sites + count; site++) {
        int bin = 0;
        bool is_inside = true;
        for (int axis = 2; axis >= 0; axis--) {
            float index = (site->position[axis] - grid->lower[axis]) * grid->bins_per_cm[axis];
            float last = (float)(grid->size[axis] - 1);
            is_inside &= (index >= 0.0f) & (index < last + 1.0f);
            index = index > 0.0f ? index : 0.0f;
            bin = bin * grid->size[axis] + (int)(index < last ? index : last);
        }
        grid->counts[bin] += is_inside | grid->clamps;
    }
    double sum = 0.0;
    for (size_t bin = 0; bin < bin_count(grid); bin++)
        if (grid->counts[bin] > 0) {
            counted += grid->counts[bin];
            sum += grid->counts[bin] * exact_log(grid->counts[bin]);
        }
    return counted > 0.0 ? (exact_log(counted) - sum / counted) / exact_log(2.0) : 0.0;
}
