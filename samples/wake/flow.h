/* Water flowing past a cylinder at a Reynolds number of 150, by the lattice Boltzmann method.
 * Lengths are in cells and times in steps; y points up. */
#ifndef WAKE_FLOW_H
#define WAKE_FLOW_H

#include <stdbool.h>

enum { FLOW_WIDTH = 320, FLOW_HEIGHT = 112, FLOW_CELLS = FLOW_WIDTH * FLOW_HEIGHT };

/* A cylinder of 12 mm in a stream of 12.5 mm/s. */
#define MILLIMETRES_PER_CELL 0.6
#define SECONDS_PER_STEP 0.0048

typedef struct flow flow;

/* Runs until the vortex street fills the domain, which takes a second or two. Release it with free.
 * NULL if memory runs out. */
flow *flow_create(void);

void flow_advance(flow *water, int steps);

/* In cells per step. Positions outside the domain take the value at its edge. */
void flow_velocity(const flow *water, float x, float y, float *u, float *v);

/* Negative inside the cylinder. */
float distance_from_cylinder(float x, float y);

#endif
