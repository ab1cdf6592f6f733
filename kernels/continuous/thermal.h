/* Scattering by atoms that are bound in a molecule or crystal. */
#ifndef MOTE_KERNELS_CONTINUOUS_THERMAL_H
#define MOTE_KERNELS_CONTINUOUS_THERMAL_H

#include "kernels/continuous/angles.h"

/* A law that has been chosen, and the incident energy's place on its curve. */
typedef struct {
    vint kind;
    vrow row;
    curve_point point;
    vfloat incident;
} chosen_law;

/* The same discrete energy and cosine in both neighbouring tables, interpolated. */
KERNEL_FN emission emit_thermal_discrete(GLOBAL const float *tables, const chosen_law *law,
                                         const random_words *words, vmask mask)
{
    const curve_point *point = &law->point;
    vint cosines = int_if(mask, bits_of(law->row.w));
    vint list = sample_alias(tables, int_if(mask, bits_of(law->row.z)),
                             int_if(mask, bits_of(point->below.z)), words->a) *
                (cosines + 1);
    vint below = int_if(mask, bits_of(point->below.y)) + list;
    vint above = int_if(mask, bits_of(point->above.y)) + list;
    vint index = sample_index(cosines, words->b);
    return (emission){between_lists(tables, below, above, point->fraction),
                      between_lists(tables + 1, below + index, above + index, point->fraction)};
}

/* From the nearer table. Small energies are then scaled to the incident one, and others shifted. */
KERNEL_FN emission emit_thermal_continuous(GLOBAL const float *tables, const chosen_law *law,
                                           const random_words *words, vmask mask)
{
    const curve_point *point = &law->point;
    vmask is_upper = point->fraction > 0.5f;
    vint table = int_if(mask, bits_of(select_float(is_upper, point->above.y, point->below.y)));
    vfloat tabulated = select_float(is_upper, point->above.z, point->below.z);
    vrow segment = sample_segment(tables, table, words->a);
    vfloat xi = uniform(words->b);
    vfloat energy = segment.x + segment.y * fraction_of_segment(segment.z, xi);
    energy = select_float(energy < 0.5f * tabulated,
                          energy * (2.0f * law->incident / nonzero(tabulated) - 1.0f),
                          energy + (law->incident - tabulated));
    vint cosines = int_if(mask, bits_of(law->row.w));
    vint list = bits_of(segment.w);
    return (emission){
        energy, smeared_cosine(tables, list, list + cosines + 2, xi, cosines, words->c, words->d)};
}

/* Bragg's law, for one of the edges below the neutron's energy. */
KERNEL_FN vfloat coherent_cosine(GLOBAL const float *tables, const chosen_law *law, vuint word,
                                 vmask mask)
{
    vfloat share = uniform(word) * float_if(mask, law->point.below.y);
    vfloat edge = look_up(tables, int_if(mask, bits_of(law->row.z)), share).below.y;
    return 1.0f - 2.0f * edge / law->incident;
}

/* Elastic scattering by bound atoms leaves the energy as it is. */
KERNEL_FN vfloat thermal_elastic_cosine(GLOBAL const float *tables, const chosen_law *law,
                                        const random_words *words)
{
    vfloat mu = splat(0.0f);
    vmask is_coherent = law->kind == EMIT_COHERENT;
    if (any_lane(is_coherent))
        mu = coherent_cosine(tables, law, words->a, is_coherent);
    vmask is_analytic = law->kind == EMIT_INCOHERENT;
    if (any_lane(is_analytic)) {
        vfloat slope = 2.0f * law->incident * float_if(is_analytic, law->row.w);
        mu = select_float(is_analytic, exponential_cosine(slope, words->a), mu);
    }
    vmask is_listed = law->kind == EMIT_INCOHERENT_DISCRETE;
    if (any_lane(is_listed)) {
        vfloat listed =
            smeared_cosine(tables, int_if(is_listed, bits_of(law->point.below.y)),
                           int_if(is_listed, bits_of(law->point.above.y)), law->point.fraction,
                           int_if(is_listed, bits_of(law->row.w)), words->a, words->b);
        mu = select_float(is_listed, listed, mu);
    }
    return mu;
}

KERNEL_FN emission emit_thermal(GLOBAL const float *tables, const chosen_law *law,
                                const random_words *words)
{
    emission out = {law->incident, thermal_elastic_cosine(tables, law, words)};
    vmask mask = law->kind == EMIT_THERMAL_DISCRETE;
    if (any_lane(mask))
        out = select_emission(mask, emit_thermal_discrete(tables, law, words, mask), out);
    mask = law->kind == EMIT_THERMAL_CONTINUOUS;
    if (any_lane(mask))
        out = select_emission(mask, emit_thermal_continuous(tables, law, words, mask), out);
    return out;
}

#endif
