#include "core/transport/plain/surface.h"

enum { NEWTON_STEPS = 24, BISECTIONS = 50 };

static vector3 from_centre(const model_surface *surface, vector3 point)
{
    return vector_minus(point, vector_of(surface->coefficients));
}

/* The symmetric matrix of the terms of second degree, times `v`. Not for tori. */
static vector3 times_quadratic_part(const model_surface *surface, vector3 v)
{
    const double *c = surface->coefficients;
    switch (surface->shape) {
    case SURFACE_PLANE:
        return (vector3){{0, 0, 0}};
    case SURFACE_CYLINDER:
        v.at[surface->axis] = 0;
        return v;
    case SURFACE_CONE:
        v.at[surface->axis] *= -c[3];
        return v;
    case SURFACE_QUADRIC:
        return (vector3){{c[0] * v.at[0] + (c[3] * v.at[1] + c[5] * v.at[2]) / 2,
                          c[1] * v.at[1] + (c[3] * v.at[0] + c[4] * v.at[2]) / 2,
                          c[2] * v.at[2] + (c[5] * v.at[0] + c[4] * v.at[1]) / 2}};
    default:
        return v;
    }
}

static double quadratic_form(const model_surface *surface, vector3 v)
{
    return vector_dot(v, times_quadratic_part(surface, v));
}

static double torus_value(const model_surface *surface, vector3 point)
{
    const double *c = surface->coefficients;
    vector3 offset = from_centre(surface, point);
    double along = offset.at[surface->axis] / c[4];
    offset.at[surface->axis] = 0;
    double across = (vector_length(offset) - c[3]) / c[5];
    return along * along + across * across - 1;
}

static vector3 torus_gradient(const model_surface *surface, vector3 point)
{
    const double *c = surface->coefficients;
    vector3 offset = from_centre(surface, point), gradient = {{0, 0, 0}};
    gradient.at[surface->axis] = 2 * offset.at[surface->axis] / (c[4] * c[4]);
    offset.at[surface->axis] = 0;
    double radius = vector_length(offset);
    if (radius == 0)
        return gradient;
    return vector_step(gradient, 2 * (radius - c[3]) / (radius * c[5] * c[5]), offset);
}

double plain_surface_value(const model_surface *surface, vector3 point)
{
    const double *c = surface->coefficients;
    switch (surface->shape) {
    case SURFACE_PLANE:
        return vector_dot(vector_of(c), point) - c[3];
    case SURFACE_CONE:
        return quadratic_form(surface, from_centre(surface, point));
    case SURFACE_QUADRIC:
        return quadratic_form(surface, point) + vector_dot(vector_of(c + 6), point) + c[9];
    case SURFACE_TORUS:
        return torus_value(surface, point);
    default:
        return quadratic_form(surface, from_centre(surface, point)) - c[3] * c[3];
    }
}

static vector3 gradient_at(const model_surface *surface, vector3 point)
{
    const double *c = surface->coefficients;
    switch (surface->shape) {
    case SURFACE_PLANE:
        return vector_of(c);
    case SURFACE_QUADRIC:
        return vector_step(vector_of(c + 6), 2, times_quadratic_part(surface, point));
    case SURFACE_TORUS:
        return torus_gradient(surface, point);
    default:
        return vector_step((vector3){{0, 0, 0}}, 2,
                           times_quadratic_part(surface, from_centre(surface, point)));
    }
}

double plain_surface_distance(const model_surface *surface, vector3 point)
{
    double slope = vector_length(gradient_at(surface, point));
    return slope > 0 ? fabs(plain_surface_value(surface, point)) / slope : INFINITY;
}

vector3 plain_surface_project(const model_surface *surface, vector3 point)
{
    for (int step = 0; step < (surface->shape == SURFACE_PLANE ? 1 : NEWTON_STEPS); step++) {
        vector3 gradient = gradient_at(surface, point);
        double square = vector_dot(gradient, gradient);
        if (square > 0)
            point = vector_step(point, -plain_surface_value(surface, point) / square, gradient);
    }
    return point;
}

/* Coefficients run from the constant upwards. */
static bool is_positive_at(const double *polynomial, int degree, double t)
{
    double value = 0;
    for (int power = degree; power >= 0; power--)
        value = value * t + polynomial[power];
    return value > 0;
}

/* Between two roots of its derivative a polynomial has at most one root. */
static int roots_by_bisection(const double *polynomial, int degree, double start, double end,
                              double *roots)
{
    if (degree == 0)
        return 0;
    double derivative[PLAIN_MAX_CROSSINGS], ends[PLAIN_MAX_CROSSINGS + 1] = {start};
    for (int power = 1; power <= degree; power++)
        derivative[power - 1] = power * polynomial[power];
    int pieces = 1 + roots_by_bisection(derivative, degree - 1, start, end, ends + 1), count = 0;
    ends[pieces] = end;
    for (int piece = 0; piece < pieces; piece++) {
        double low = ends[piece], high = ends[piece + 1];
        bool side = is_positive_at(polynomial, degree, low);
        if (side == is_positive_at(polynomial, degree, high))
            continue;
        for (int step = 0; step < BISECTIONS; step++) {
            double middle = (low + high) / 2;
            *(is_positive_at(polynomial, degree, middle) == side ? &low : &high) = middle;
        }
        roots[count++] = high;
    }
    return count;
}

/* With r the distance from the axis and z that along it, the torus is g^2 = 4 A^2 r^2, where
 * g = r^2 + (z C / B)^2 + A^2 - C^2. Measuring from the ray's closest approach keeps digits. */
static int torus_crossings(const model_surface *surface, const plain_ray *ray, double start,
                           double end, double *crossings)
{
    const double *c = surface->coefficients;
    double closest = -vector_dot(from_centre(surface, ray->origin), ray->direction);
    double reach = 1.01 * (c[3] + fmax(c[4], c[5]));
    vector3 p = from_centre(surface, ray_point(ray, closest)), d = ray->direction;
    start = fmax(start - closest, -reach);
    end = fmin(end - closest, reach);
    if (start >= end || vector_length(p) > reach)
        return 0;
    double z = p.at[surface->axis] * c[5] / c[4], dz = d.at[surface->axis] * c[5] / c[4];
    p.at[surface->axis] = d.at[surface->axis] = 0;
    double r[3] = {vector_dot(p, p), 2 * vector_dot(p, d), vector_dot(d, d)};
    double g[3] = {r[0] + z * z + c[3] * c[3] - c[5] * c[5], r[1] + 2 * z * dz, r[2] + dz * dz};
    double quartic[5] = {0};
    for (int i = 0; i < 3; i++) {
        quartic[i] -= 4 * c[3] * c[3] * r[i];
        for (int j = 0; j < 3; j++)
            quartic[i + j] += g[i] * g[j];
    }
    int count = roots_by_bisection(quartic, 4, start, end, crossings);
    for (int i = 0; i < count; i++)
        crossings[i] += closest;
    return count;
}

int plain_surface_crossings(const model_surface *surface, const plain_ray *ray, double start,
                            double end, double crossings[PLAIN_MAX_CROSSINGS])
{
    if (surface->shape == SURFACE_TORUS)
        return torus_crossings(surface, ray, start, end, crossings);
    vector3 point = ray_point(ray, start);
    double a = quadratic_form(surface, ray->direction);
    double b = vector_dot(gradient_at(surface, point), ray->direction);
    double c = plain_surface_value(surface, point);
    double discriminant = b * b - 4 * a * c;
    if (discriminant <= 0)
        return 0;
    double q = -(b + copysign(sqrt(discriminant), b)) / 2;
    double first = start + c / q, second = a == 0 ? INFINITY : start + q / a;
    double roots[2] = {first < second ? first : second, first < second ? second : first};
    int count = 0;
    for (int i = 0; i < 2; i++)
        if (roots[i] > start && roots[i] < end)
            crossings[count++] = roots[i];
    return count;
}
