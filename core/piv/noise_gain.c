#include "core/piv/noise_gain.h"

#include "core/base/exact_math.h"

#include <math.h>

enum { WAVES = 32 };

/* Scatter understates the error, as patches cut through particles and a parabola is flatter than
 * a Gaussian; and a window of few patches fits part of its own noise. Both constants were fitted
 * to synthetic pairs. */
static const double understatement = 1.42;
static const double fitted_area = 60; /* px^2 */

typedef struct {
    double window, predictor;
} response;

static double sinc(double turns)
{
    return exact_sin_turns(turns / 2) / (MOTE_PI * turns);
}

/* How much of a wave passes, for waves down to half a window long. */
static response respond(grid_axis axis, double taper, int wave)
{
    const double frequency = 2 * (wave + 0.5) / (WAVES * axis.window);
    const double per_node = fmin(frequency * axis.spacing, 0.5);
    const double l = 2 - 2 * exact_cos_turns(per_node);
    return (response){sinc(frequency * axis.window) * sinc(frequency * taper),
                      (1 + l / 6 - PREDICTOR_STIFFNESS * l * l) * (1 - l / 6)};
}

/* Each iteration restores more of the short waves that a window averages out, noise included. */
static double gain_of_iteration(const piv_pass *pass)
{
    double once = 0;
    double iterated = 0;
    for (int i = 0; i < WAVES; i++) {
        const response across = respond(pass->grid.x, pass->taper_x, i);
        for (int j = 0; j < WAVES; j++) {
            const response down = respond(pass->grid.y, pass->taper_y, j);
            const double window = across.window * down.window;
            double total = window;
            for (int iteration = 1; iteration < pass->iterations; iteration++)
                total = window + (1 - window) * across.predictor * down.predictor * total;
            once += window * window;
            iterated += total * total;
        }
    }
    return sqrt(iterated / once);
}

double noise_gain(const piv_pass *pass)
{
    const double area = pass->grid.x.window * pass->grid.y.window;
    return understatement * (1 + fitted_area / area) * gain_of_iteration(pass);
}
