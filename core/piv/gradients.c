#include "core/piv/gradients.h"

#include <math.h>
#include <stddef.h>

typedef struct {
    double u, v;
} slope;

/* NULL outside the grid and where it is hidden. */
static inline const float *velocity_at(const velocity_grid *grid, int x, int y)
{
    if (x < 0 || x >= grid->columns || y < 0 || y >= grid->rows)
        return NULL;
    const size_t point = (size_t)y * grid->columns + x;
    return grid->hidden[point] ? NULL : grid->velocity + 3 * point;
}

static inline slope difference(const float *to, const float *from, double factor)
{
    return (slope){((double)to[0] - from[0]) * factor, ((double)to[1] - from[1]) * factor};
}

/* Change per grid step along (dx, dy): central where it can be, else one-sided to second order,
 * else to first. Returns false for a point with no neighbour on that line. */
static inline bool differentiate(const velocity_grid *grid, int x, int y, int dx, int dy,
                                 slope *change)
{
    const float *before = velocity_at(grid, x - dx, y - dy);
    const float *after = velocity_at(grid, x + dx, y + dy);
    const float *here = velocity_at(grid, x, y);
    if (!here || (!before && !after))
        return false;
    if (before && after) {
        *change = difference(after, before, 0.5);
        return true;
    }
    const int side = after ? 1 : -1;
    *change = difference(after ? after : before, here, side);
    const float *beyond = velocity_at(grid, x + 2 * side * dx, y + 2 * side * dy);
    if (beyond) {
        const slope wide = difference(beyond, here, 0.5 * side);
        *change = (slope){2 * change->u - wide.u, 2 * change->v - wide.v};
    }
    return true;
}

static inline slope derivative(const velocity_grid *grid, int x, int y, int axis, bool smooth)
{
    const int dx = axis == 0;
    const int dy = axis == 1;
    slope change = {0, 0};
    slope left;
    slope right;
    if (differentiate(grid, x, y, dx, dy, &change) && smooth &&
        differentiate(grid, x - dy, y - dx, dx, dy, &left) &&
        differentiate(grid, x + dy, y + dx, dx, dy, &right))
        change = (slope){(change.u + left.u + right.u) / 3, (change.v + left.v + right.v) / 3};
    const double per_length = 1 / grid->spacing[axis];
    return (slope){change.u * per_length, change.v * per_length};
}

void derive_fields(const velocity_grid *grid, bool smooth, int first_row, int end_row,
                   const derived_fields *fields)
{
    size_t point = (size_t)first_row * grid->columns;
    for (int y = first_row; y < end_row; y++) {
        for (int x = 0; x < grid->columns; x++, point++) {
            const slope by_x = derivative(grid, x, y, 0, smooth);
            const slope by_y = derivative(grid, x, y, 1, smooth);
            const double stretch = by_x.u * by_x.u + by_y.v * by_y.v;
            const double shear = by_y.u + by_x.v;
            const double anisotropy = by_x.u - by_y.v;
            const double swirl = -by_y.u * by_x.v - 0.25 * anisotropy * anisotropy;
            fields->vorticity[point] = (float)(by_x.v - by_y.u);
            fields->divergence[point] = (float)(by_x.u + by_y.v);
            fields->strain_rate[point] = (float)sqrt(2 * stretch + shear * shear);
            fields->q_criterion[point] = (float)(0 - 0.5 * stretch - by_y.u * by_x.v);
            fields->swirling_strength[point] = swirl > 0 ? (float)sqrt(swirl) : 0;
        }
    }
}
