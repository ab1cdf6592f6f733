#include "flow.h"

#include <math.h>
#include <stdlib.h>

enum { DIRECTIONS = 9, SPIN_UP_STEPS = 4400 };

static const float stream_speed = 0.1f;
static const float reynolds_number = 150;
static const float cylinder_x = 42, cylinder_y = 55.5f, cylinder_diameter = 20;

static const int along_x[DIRECTIONS] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
static const int along_y[DIRECTIONS] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
static const int opposite[DIRECTIONS] = {0, 3, 4, 1, 2, 7, 8, 5, 6};
static const float weight[DIRECTIONS] = {4.f / 9,  1.f / 9,  1.f / 9,  1.f / 9, 1.f / 9,
                                         1.f / 36, 1.f / 36, 1.f / 36, 1.f / 36};

/* The padding keeps the directions from competing for the same cache lines. */
typedef float lattice[DIRECTIONS][FLOW_CELLS + 80];

struct flow {
    lattice populations[2];
    int current;
    float u[FLOW_CELLS], v[FLOW_CELLS];
    int solid[FLOW_CELLS], solid_count;
};

float distance_from_cylinder(float x, float y)
{
    float dx = x - cylinder_x, dy = y - cylinder_y;
    return sqrtf(dx * dx + dy * dy) - cylinder_diameter / 2;
}

static inline float equilibrium(int direction, float density, float u, float v)
{
    float along = 3 * (along_x[direction] * u + along_y[direction] * v);
    return weight[direction] * density *
           (1 + along + 0.5f * along * along - 1.5f * (u * u + v * v));
}

static inline int upstream(int cell, int direction)
{
    return cell - along_x[direction] - along_y[direction] * FLOW_WIDTH;
}

/* The cells on the edges never change, and so hold the free stream. */
static void stream_and_collide(flow *water, lattice from, lattice to, int row)
{
    float viscosity = stream_speed * cylinder_diameter / reynolds_number;
    float relaxation = 1 / (3 * viscosity + 0.5f);
#pragma omp simd
    for (int cell = row * FLOW_WIDTH + 1; cell < (row + 1) * FLOW_WIDTH - 1; cell++) {
        float density = 0, u = 0, v = 0;
#pragma GCC unroll 9
        for (int i = 0; i < DIRECTIONS; i++) {
            float arriving = from[i][upstream(cell, i)];
            density += arriving;
            u += along_x[i] * arriving;
            v += along_y[i] * arriving;
        }
        water->u[cell] = u /= density;
        water->v[cell] = v /= density;
#pragma GCC unroll 9
        for (int i = 0; i < DIRECTIONS; i++) {
            float arriving = from[i][upstream(cell, i)];
            to[i][cell] = arriving + relaxation * (equilibrium(i, density, u, v) - arriving);
        }
    }
}

static void bounce_off_cylinder(flow *water, lattice from, lattice to)
{
    for (int n = 0; n < water->solid_count; n++) {
        int cell = water->solid[n];
        for (int i = 0; i < DIRECTIONS; i++)
            to[opposite[i]][cell] = from[i][upstream(cell, i)];
        water->u[cell] = water->v[cell] = 0;
    }
}

void flow_advance(flow *water, int steps)
{
    for (int step = 0; step < steps; step++) {
        lattice *from = &water->populations[water->current];
        lattice *to = &water->populations[water->current ^= 1];
        for (int row = 1; row < FLOW_HEIGHT - 1; row++)
            stream_and_collide(water, *from, *to, row);
        bounce_off_cylinder(water, *from, *to);
    }
}

/* Inviscid flow around the cylinder, and an eddy behind it that starts the shedding at once. */
static void start_cell(flow *water, int cell, float x, float y)
{
    float u = 0, v = 0;
    if (distance_from_cylinder(x, y) < 0) {
        water->solid[water->solid_count++] = cell;
    } else {
        float dx = (x - cylinder_x) / cylinder_diameter, dy = (y - cylinder_y) / cylinder_diameter;
        float doublet = 0.25f / ((dx * dx + dy * dy) * (dx * dx + dy * dy));
        float eddy = 3 * expf(-4 * ((dx - 1.2f) * (dx - 1.2f) + dy * dy));
        u = stream_speed * (1 - doublet * (dx * dx - dy * dy) - eddy * dy);
        v = stream_speed * (eddy * (dx - 1.2f) - doublet * 2 * dx * dy);
    }
    water->u[cell] = u;
    water->v[cell] = v;
    for (int i = 0; i < DIRECTIONS; i++)
        water->populations[0][i][cell] = water->populations[1][i][cell] = equilibrium(i, 1, u, v);
}

flow *flow_create(void)
{
    flow *water = calloc(1, sizeof *water);
    if (!water)
        return NULL;
    for (int y = 0; y < FLOW_HEIGHT; y++)
        for (int x = 0; x < FLOW_WIDTH; x++)
            start_cell(water, y * FLOW_WIDTH + x, x, y);
    flow_advance(water, SPIN_UP_STEPS);
    return water;
}

static float interpolate(const float *corner, float x, float y)
{
    return (1 - y) * ((1 - x) * corner[0] + x * corner[1]) +
           y * ((1 - x) * corner[FLOW_WIDTH] + x * corner[FLOW_WIDTH + 1]);
}

static float clamp(float value, float highest)
{
    return value < 0 ? 0 : value > highest ? highest : value;
}

void flow_velocity(const flow *water, float x, float y, float *u, float *v)
{
    x = clamp(x, FLOW_WIDTH - 1.001f);
    y = clamp(y, FLOW_HEIGHT - 1.001f);
    int column = (int)x, row = (int)y;
    *u = interpolate(&water->u[row * FLOW_WIDTH + column], x - column, y - row);
    *v = interpolate(&water->v[row * FLOW_WIDTH + column], x - column, y - row);
}
