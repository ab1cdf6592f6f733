/* Elastic scattering by a free nucleus, and the change from the centre of mass to the laboratory.
 * Speeds are square roots of a neutron's energy, and the neutron comes in along z. */
#ifndef MOTE_KERNELS_CONTINUOUS_KINEMATICS_H
#define MOTE_KERNELS_CONTINUOUS_KINEMATICS_H

#include "kernels/continuous/laws.h"

/* Two thirds of the tries succeed at worst. */
enum { MAX_TARGET_TRIES = 64 };

KERNEL_FN emission emission_with(vec3 velocity)
{
    vfloat energy = within_curves(dot3(velocity, velocity));
    return (emission){energy,
                      clamp_float(velocity.z / sqrt_float(energy), splat(-1.0f), splat(1.0f))};
}

KERNEL_FN emission in_laboratory(emission out, vfloat incident, vfloat weight_ratio)
{
    vfloat speed = sqrt_float(out.energy);
    vfloat centre = sqrt_float(incident) / (weight_ratio + 1.0f);
    return emission_with((vec3){speed * sine_of(out.mu), splat(0.0f), speed * out.mu + centre});
}

/* A Maxwellian weighted by the relative speed, for a constant cross section: drawn with the sum of
 * the speeds as the weight, and thinned. The velocity lies in the x-z plane. */
KERNEL_FN vec3 sample_target_velocity(const random_stream *stream, const random_words *words,
                                      vfloat speed, vfloat thermal_speed, vmask mask)
{
    vfloat cubic_chance = thermal_speed / nonzero(thermal_speed + 0.886226925f * speed);
    vfloat target_speed = splat(0.0f);
    vfloat target_mu = splat(0.0f);
    for (int attempt = 0; attempt < MAX_TARGET_TRIES && any_lane(mask); attempt++) {
        random_words next = further_words(stream, words, FOR_TARGET, attempt);
        vfloat square = sample_gamma(uniform(next.a), uniform(next.b), uniform(next.c),
                                     uniform(spare_word(next)) >= cubic_chance);
        vfloat tried = thermal_speed * sqrt_float(max_float(square, splat(0.0f)));
        vfloat mu = isotropic_cosine(next.d);
        vfloat threshold = uniform(word_for(next.d, bits_of(square))) * (speed + tried);
        target_speed = select_float(mask, tried, target_speed);
        target_mu = select_float(mask, mu, target_mu);
        mask &= threshold * threshold >= speed * speed + tried * (tried - 2.0f * speed * mu);
    }
    return (vec3){target_speed * sine_of(target_mu), splat(0.0f), target_speed * target_mu};
}

/* Turns the neutron's velocity in the centre of mass. Lanes without a target get nothing useful. */
KERNEL_FN emission scatter_elastically(GLOBAL const float *tables, const random_stream *stream,
                                       vint target, vfloat incident, const random_words *words)
{
    vrow head = gather_row(tables, target);
    vfloat weight_ratio = head.x;
    vfloat speed = sqrt_float(incident);
    vec3 moving = sample_target_velocity(
        stream, words, speed, sqrt_float(head.y / nonzero(weight_ratio)), incident < head.z);
    vfloat mu = tabulated_cosine(tables, bits_of(head.w), incident, words);

    vfloat share = weight_ratio / (weight_ratio + 1.0f);
    vec3 relative = {-share * moving.x, splat(0.0f), share * (speed - moving.z)};
    vec3 turned = polar_direction(mu, uniform(words->d));
    vfloat across = turned.y * sqrt_float(dot3(relative, relative));
    return emission_with((vec3){(mu - 1.0f) * relative.x + turned.x * relative.z, across,
                                speed + (mu - 1.0f) * relative.z - turned.x * relative.x});
}

#endif
