#include "heat.h"

#include <math.h>

static const double MASS_FLOW = 22;       /* kg/s */
static const double HEAT_CAPACITY = 5600; /* J/(kg K) */
static const double PIN_RESISTANCE = 2.2; /* K per W/cm, from the fuel's mean to the water */

/* Roughly that of water at 15.5 MPa, from 520 to 615 K. */
static double water_density(double kelvin)
{
    double excess = kelvin - 560;
    return 0.752 - 1.72e-3 * excess - 1.38e-5 * excess * excess;
}

double solve_heat(heat_state *state)
{
    double entering = state->inlet_temperature;
    double squares = 0;
    for (int layer = 0; layer < LAYERS; layer++) {
        double rise = 0;
        for (int i = layer * PINS; i < (layer + 1) * PINS; i++)
            rise += state->power[i] / (MASS_FLOW * HEAT_CAPACITY);
        double coolant = state->coolant_temperature[layer] = entering + rise / 2;
        state->coolant_density[layer] = water_density(coolant);
        entering += rise;
        for (int i = layer * PINS; i < (layer + 1) * PINS; i++) {
            double fuel = coolant + PIN_RESISTANCE * state->power[i] / LAYER_HEIGHT;
            squares += pow(fuel - state->fuel_temperature[i], 2);
            state->fuel_temperature[i] = fuel;
        }
    }
    return sqrt(squares / SEGMENTS);
}

double axial_offset(const double power[SEGMENTS])
{
    double halves[2] = {0, 0};
    for (int i = 0; i < SEGMENTS; i++)
        halves[i >= SEGMENTS / 2] += power[i];
    return (halves[1] - halves[0]) / (halves[1] + halves[0]);
}
