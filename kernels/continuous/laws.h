/* The energy and cosine of a neutron that comes out of anything but free elastic scattering. */
#ifndef MOTE_KERNELS_CONTINUOUS_LAWS_H
#define MOTE_KERNELS_CONTINUOUS_LAWS_H

#include "kernels/continuous/thermal.h"

enum { MAX_SPECTRUM_TRIES = 1024, MAX_FISSION_TRIES = 64 };

/* Follows the choices between laws down to one that emits. */
KERNEL_FN chosen_law choose_law(GLOBAL const float *tables, const random_stream *stream,
                                vint offset, vfloat incident, const random_words *words)
{
    for (int depth = 0;; depth++) {
        vrow row = gather_row(tables, offset);
        chosen_law law = {bits_of(row.x), row, look_up(tables, bits_of(row.y), incident), incident};
        vmask is_open = law.kind == EMIT_EITHER;
        if (!any_lane(is_open))
            return law;
        vfloat xi = uniform(further_words(stream, words, FOR_LAW, depth).a);
        vfloat chance = between(float_if(is_open, law.point.below.y),
                                float_if(is_open, law.point.above.y), law.point.fraction);
        offset = select_int(is_open, bits_of(select_float(xi < chance, row.z, row.w)), offset);
    }
}

/* One neighbouring table, stretched to the range that the incident energy has. */
KERNEL_FN emission emit_tabulated(GLOBAL const float *tables, const chosen_law *law,
                                  const random_words *words, const random_words *angle_words,
                                  vmask mask)
{
    const curve_point *point = &law->point;
    vrow segment =
        sample_segment(tables, int_if(mask, sample_neighbour(point, words->a)), words->b);
    vfloat xi = uniform(words->c);
    vfloat fraction = fraction_of_segment(segment.z, xi);
    vfloat stretched = between(between(point->below.z, point->above.z, point->fraction),
                               between(point->below.w, point->above.w, point->fraction),
                               segment.x + segment.y * fraction);
    emission out = {select_float(segment.z < 0.0f, segment.x, stretched), splat(0.0f)};
    if (!any_lane(bits_of(segment.w) != 0))
        return out;
    vrow ends = gather_row(tables, bits_of(segment.w));
    vmask is_kalbach = law->kind == EMIT_KALBACH_MANN;
    if (any_lane(is_kalbach))
        out.mu = kalbach_cosine(
            between(float_if(is_kalbach, ends.x), float_if(is_kalbach, ends.y), fraction),
            between(ends.z, ends.w, fraction), angle_words);
    vmask is_correlated = law->kind == EMIT_CORRELATED;
    if (any_lane(is_correlated)) {
        vint nearer = int_if(is_correlated, bits_of(select_float(xi < 0.5f, ends.x, ends.y)));
        out.mu = select_float(is_correlated,
                              sample_distribution(tables, nearer, angle_words->a, angle_words->b),
                              out.mu);
    }
    return out;
}

/* From sqrt(x) exp(-x) where `is_maxwellian`, and from x exp(-x) elsewhere. */
KERNEL_FN vfloat sample_gamma(vfloat first, vfloat second, vfloat third, vmask is_maxwellian)
{
    vfloat sine;
    vfloat cosine;
    sincos_turns(0.25f * third, &sine, &cosine);
    vfloat share = select_float(is_maxwellian, cosine * cosine, splat(1.0f));
    return -log_float(first) - log_float(second) * share;
}

/* Maxwell, evaporation and Watt spectra, up to the energy that the reaction leaves. */
KERNEL_FN vfloat sample_spectrum(const random_stream *stream, const chosen_law *law,
                                 const random_words *words, vmask mask)
{
    const curve_point *point = &law->point;
    vfloat a =
        between(float_if(mask, point->below.y), float_if(mask, point->above.y), point->fraction);
    vfloat b =
        between(float_if(mask, point->below.z), float_if(mask, point->above.z), point->fraction);
    vfloat shift = 0.25f * a * a * b;
    vfloat limit = max_float(law->incident - float_if(mask, law->row.w), splat(0.0f));
    vmask evaporates = law->kind == EMIT_EVAPORATION;
    /* Neither of an evaporation spectrum's two exponentials need go past the limit. */
    vfloat tail = float_if(evaporates, exp_float(-limit / nonzero(a)));
    /* A limit so low that every try fails leaves only the square root at the spectrum's foot. */
    vfloat energy = limit * exp_float(0.666666667f * log_float(uniform(words->a)));
    mask &= limit > 0.0f;
    for (int attempt = 0; attempt < MAX_SPECTRUM_TRIES && any_lane(mask); attempt++) {
        random_words next = further_words(stream, words, FOR_SPECTRUM, attempt);
        vfloat tried = a * sample_gamma(between(tail, splat(1.0f), uniform(next.a)),
                                        between(tail, splat(1.0f), uniform(next.b)),
                                        uniform(next.c), mask_not(evaporates));
        tried += shift + 2.0f * isotropic_cosine(next.d) *
                             sqrt_float(max_float(shift * tried, splat(0.0f)));
        energy = select_float(mask & (tried <= limit), tried, energy);
        mask &= tried > limit;
    }
    return energy;
}

KERNEL_FN emission emit_fast(GLOBAL const float *tables, const random_stream *stream,
                             const chosen_law *law, const random_words *words, vmask mask)
{
    random_words angle_words = further_words(stream, words, FOR_ANGLE, 0);
    vmask is_analytic = mask & (law->kind >= EMIT_MAXWELL);
    emission out = emit_tabulated(tables, law, words, &angle_words, mask & mask_not(is_analytic));
    if (any_lane(is_analytic))
        out.energy =
            select_float(is_analytic, sample_spectrum(stream, law, words, is_analytic), out.energy);
    vmask is_uncorrelated = is_analytic | (law->kind == EMIT_TABULATED);
    if (any_lane(is_uncorrelated)) {
        vint angles = int_if(is_uncorrelated, bits_of(law->row.z));
        out.mu = select_float(
            is_uncorrelated, tabulated_cosine(tables, angles, law->incident, &angle_words), out.mu);
    }
    return out;
}

/* In the frame that the law is given in. */
RARE_FN emission sample_law(GLOBAL const float *tables, const random_stream *stream, vint offset,
                            vfloat incident, const random_words *words)
{
    chosen_law law = choose_law(tables, stream, offset, incident, words);
    emission out = emit_thermal(tables, &law, words);
    vmask is_fast = (law.kind >= EMIT_TABULATED) & (law.kind <= EMIT_WATT);
    if (any_lane(is_fast))
        out = select_emission(is_fast, emit_fast(tables, stream, &law, words, is_fast), out);
    return (emission){within_curves(out.energy), clamp_float(out.mu, splat(-1.0f), splat(1.0f))};
}

/* What a fission site keeps of the collision that made it. */
KERNEL_FN vint fission_state(vint fission_code, vfloat incident)
{
    return fission_code << SITE_ENERGY_BITS |
           (bits_of(within_curves(incident)) - LOWEST_ENERGY_BITS) >> SITE_DROPPED_BITS;
}

/* Prompt or delayed, and within the range of the data. */
KERNEL_FN emission sample_fission(GLOBAL const float *tables, const transport_params *params,
                                  vint state, const random_words *words, vmask mask)
{
    vint law =
        gather_word(tables + params->physics.spectra, int_if(mask, state) >> SITE_ENERGY_BITS);
    vint leading = state & ((1 << SITE_ENERGY_BITS) - 1);
    vfloat incident = float_from_bits((leading << SITE_DROPPED_BITS) + LOWEST_ENERGY_BITS);
    float highest = params->continuous.highest_energy;
    emission out = {splat(highest), splat(0.0f)};
    for (int attempt = 0; attempt < MAX_FISSION_TRIES && any_lane(mask); attempt++) {
        random_words next = further_words(&params->stream, words, FOR_FISSION, attempt);
        out = select_emission(
            mask, sample_law(tables, &params->stream, int_if(mask, law), incident, &next), out);
        mask &= out.energy >= highest;
    }
    return (emission){min_float(out.energy, splat(highest)), out.mu};
}

#endif
