/* Points, directions and rays in double precision. */
#ifndef MOTE_TRANSPORT_PLAIN_VECTOR_H
#define MOTE_TRANSPORT_PLAIN_VECTOR_H

#include <math.h>

typedef struct {
    double at[3];
} vector3;

typedef struct {
    vector3 origin, direction;
} plain_ray;

static inline vector3 vector_of(const double values[3])
{
    vector3 result = {{values[0], values[1], values[2]}};
    return result;
}

static inline double vector_dot(vector3 a, vector3 b)
{
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static inline double vector_length(vector3 a)
{
    return sqrt(vector_dot(a, a));
}

/* from + factor * step */
static inline vector3 vector_step(vector3 from, double factor, vector3 step)
{
    for (int axis = 0; axis < 3; axis++)
        from.at[axis] += factor * step.at[axis];
    return from;
}

static inline vector3 vector_minus(vector3 a, vector3 b)
{
    return vector_step(a, -1, b);
}

static inline vector3 ray_point(const plain_ray *ray, double distance)
{
    return vector_step(ray->origin, distance, ray->direction);
}

#endif
