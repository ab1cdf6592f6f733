/* Figures that tell a user whether a result can be trusted. */
#include "core/piv/result.h"

#include <math.h>

enum {
    BINS_PER_PIXEL = 8,
    LARGEST_DISPLACEMENT = 2 * FARTHEST_SHIFT,
    BINS = 2 * LARGEST_DISPLACEMENT * BINS_PER_PIXEL,
    ZERO_BIN = BINS / 2,
    FEWEST_FOR_LOCKING = 200
};

typedef struct {
    uint32_t counts[BINS];
    size_t total;
} histogram;

static void add_displacement(histogram *bins, double pixels)
{
    const double bin = pixels * BINS_PER_PIXEL + ZERO_BIN;
    bins->counts[bin < 0 ? 0 : bin < BINS ? (int)bin : BINS - 1]++;
    bins->total++;
}

/* The upper edge of the bin that holds this share of the displacements. */
static double quantile(const histogram *bins, double share)
{
    size_t below = 0;
    int bin = 0;
    while (bin < BINS && (double)below < share * (double)bins->total)
        below += bins->counts[bin++];
    return (double)(bin - ZERO_BIN) / BINS_PER_PIXEL;
}

/* Fractions of a pixel are only spread evenly where displacements span more than a pixel. */
static double peak_locking(const histogram *bins)
{
    if (bins->total < FEWEST_FOR_LOCKING || quantile(bins, 0.75) - quantile(bins, 0.25) < 1.25)
        return 0;
    size_t near_whole = 0;
    for (int bin = 0; bin < BINS; bin++)
        if ((bin + BINS_PER_PIXEL / 4) % BINS_PER_PIXEL < BINS_PER_PIXEL / 2)
            near_whole += bins->counts[bin];
    const double excess = 2.0 * (double)near_whole / (double)bins->total - 1;
    return excess > 0 ? excess : 0;
}

void diagnose_result(piv_result *result)
{
    const size_t count = (size_t)result->nodes.width * result->nodes.height;
    const double to_pixels = 1 / result->velocity_scale;
    size_t flagged[3] = {0};
    histogram lengths = {0};
    histogram components[2] = {0};
    double total_length = 0;
    for (size_t point = 0; point < count; point++) {
        flagged[result->flags[point]]++;
        if (result->flags[point] != MOTE_VECTOR_MEASURED)
            continue;
        add_displacement(&lengths, result->speed[point] * to_pixels);
        total_length += result->speed[point] * to_pixels;
        for (int axis = 0; axis < 2; axis++) {
            /* Fluid at rest is near a whole number without any locking. */
            const double pixels = result->velocity[3 * point + axis] * to_pixels;
            if (fabs(pixels) > 0.5)
                add_displacement(&components[axis], fabs(pixels));
        }
    }
    mote_piv_diagnostics *found = &result->diagnostics;
    found->measured = flagged[MOTE_VECTOR_MEASURED];
    found->replaced = flagged[MOTE_VECTOR_REPLACED];
    found->masked = flagged[MOTE_VECTOR_MASKED];
    found->outlier_share =
        found->replaced ? (double)found->replaced / (double)(count - found->masked) : 0;
    found->mean_displacement = found->measured ? total_length / (double)found->measured : 0;
    found->largest_displacement = found->measured ? quantile(&lengths, 0.99) : 0;
    found->window_share = found->largest_displacement / found->first_window;
    found->peak_locking = fmax(peak_locking(&components[0]), peak_locking(&components[1]));
}
