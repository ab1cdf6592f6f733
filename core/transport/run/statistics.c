#include "core/transport/run/statistics.h"

#include <math.h>

mote_estimate estimate_from_sums(double sum, double sum_of_squares, int count)
{
    if (count < 2)
        return (mote_estimate){count ? sum : 0, INFINITY};
    double mean = sum / count;
    return (mote_estimate){mean, sqrt(fmax(sum_of_squares / count - mean * mean, 0) / (count - 1))};
}

double batch_score(const active_batches *active, int batch, global_score score)
{
    const generation_record *first = active->generations + batch * active->generations_per_batch;
    double sum = 0;
    for (int i = 0; i < active->generations_per_batch; i++)
        sum += first[i].globals[score];
    return sum / active->generations_per_batch;
}

mote_estimate estimate_global(const active_batches *active, global_score score)
{
    /* Sums about the first value keep their digits when the spread is small. */
    double first = active->batch_count ? batch_score(active, 0, score) : 0;
    double sum = 0;
    double squares = 0;
    for (int batch = 0; batch < active->batch_count; batch++) {
        double offset = batch_score(active, batch, score) - first;
        sum += offset;
        squares += offset * offset;
    }
    mote_estimate estimate = estimate_from_sums(sum, squares, active->batch_count);
    estimate.mean += first;
    return estimate;
}

enum { MAX_K_ESTIMATORS = 3, FEWEST_BATCHES_TO_COMBINE = 8 };

/* Variable 0 is the collision estimate, and each other one is an estimate's excess over it. */
typedef struct {
    int count;
    double means[MAX_K_ESTIMATORS];
    double products[MAX_K_ESTIMATORS][MAX_K_ESTIMATORS]; /* summed, about the means */
} k_moments;

static double k_variable(const active_batches *active, int batch, int variable)
{
    double collision = batch_score(active, batch, GLOBAL_K_COLLISION);
    return variable ? batch_score(active, batch, (global_score)variable) - collision : collision;
}

static k_moments measure_k(const active_batches *active, int count)
{
    k_moments moments = {.count = count};
    for (int i = 0; i < count; i++) {
        for (int batch = 0; batch < active->batch_count; batch++)
            moments.means[i] += k_variable(active, batch, i);
        moments.means[i] /= active->batch_count;
    }
    for (int batch = 0; batch < active->batch_count; batch++)
        for (int i = 0; i < count; i++)
            for (int j = 0; j < count; j++)
                moments.products[i][j] += (k_variable(active, batch, i) - moments.means[i]) *
                                          (k_variable(active, batch, j) - moments.means[j]);
    return moments;
}

/* Takes from every other variable the part that `pivot` explains. */
static void regress_on(k_moments *moments, int pivot)
{
    const double *row = moments->products[pivot];
    for (int i = 0; i < moments->count; i++) {
        if (i == pivot)
            continue;
        double slope = row[i] / row[pivot];
        moments->means[i] -= slope * moments->means[pivot];
        for (int j = 0; j < moments->count; j++)
            moments->products[i][j] -= slope * row[j];
    }
}

/* Urbatsch and others (1995): the differences between estimators have mean zero, so the best blend
 * is the intercept of a regression on them. A difference that hardly varies is left out, since it
 * holds only rounding error; in an infinite medium, estimators can be equal in every batch. */
mote_estimate combine_k(const active_batches *active, int estimator_count)
{
    int batches = active->batch_count;
    if (batches < FEWEST_BATCHES_TO_COMBINE)
        return estimate_global(active, GLOBAL_K_COLLISION);
    k_moments moments = measure_k(active, estimator_count);
    double negligible =
        fmax(1e-6 * moments.products[0][0], 1e-12 * batches * moments.means[0] * moments.means[0]);
    double leverage = 1.0 / batches;
    int freedom = batches - 1;
    for (int i = 1; i < estimator_count; i++) {
        if (moments.products[i][i] <= negligible)
            continue;
        leverage += moments.means[i] * moments.means[i] / moments.products[i][i];
        regress_on(&moments, i);
        freedom--;
    }
    return (mote_estimate){moments.means[0],
                           sqrt(fmax(moments.products[0][0], 0) / freedom * leverage)};
}

static double mean_entropy(const generation_record *generations, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += generations[i].entropy;
    return sum / count;
}

/* The later half of the active generations shows the settled level and its scatter. A steady drift
 * puts the first twentieth five such deviations away; settled but correlated generations seldom
 * stray so far. */
int count_unsettled_generations(const active_batches *active)
{
    int count = active->batch_count * active->generations_per_batch;
    if (count < 16)
        return 0;
    int half = count / 2;
    const generation_record *late = active->generations + count - half;
    double level = mean_entropy(late, half);
    double squares = 0;
    for (int i = 0; i < half; i++)
        squares += (late[i].entropy - level) * (late[i].entropy - level);
    double scatter = sqrt(squares / (half - 1));
    double offset = mean_entropy(active->generations, count / 20 + 1) - level;
    if (fabs(offset) <= 4 * scatter + 1e-9)
        return 0;
    int unsettled = 0;
    while (unsettled < count && (active->generations[unsettled].entropy - level) * offset > 0)
        unsettled++;
    return unsettled < count - half ? unsettled : count;
}
