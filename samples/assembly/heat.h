/* Steady heat flow in the assembly of model.xml. Water rises through it and mixes fully in each
 * layer; each length of pin is warmer than its water in proportion to its power. */
#ifndef ASSEMBLY_HEAT_H
#define ASSEMBLY_HEAT_H

enum { ROWS = 17, PINS = ROWS * ROWS, LAYERS = 12, SEGMENTS = LAYERS * PINS };

#define PIN_PITCH 1.26    /* cm */
#define LAYER_HEIGHT 10.0 /* cm */

/* Segments run along x, then y, then upwards, as the cells of Mote's meshes do. */
typedef struct heat_state {
    double inlet_temperature;           /* K */
    double power[SEGMENTS];             /* W */
    double fuel_temperature[SEGMENTS];  /* K */
    double coolant_temperature[LAYERS]; /* K */
    double coolant_density[LAYERS];     /* g/cm3 */
} heat_state;

/* Takes the inlet temperature and the power. Returns the RMS change of fuel temperatures. */
double solve_heat(heat_state *state);

/* The upper half's share of the power, less the lower half's. */
double axial_offset(const double power[SEGMENTS]);

#endif
