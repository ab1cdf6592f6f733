/* Which way a nuclide scatters a neutron, and what comes out. */
#ifndef MOTE_KERNELS_CONTINUOUS_SCATTERING_H
#define MOTE_KERNELS_CONTINUOUS_SCATTERING_H

#include "kernels/continuous/cross_sections.h"
#include "kernels/continuous/kinematics.h"

typedef struct {
    emission out;
    vfloat yield;
} scattering;

/* A sum of straight lines is a mixture of its two ends, and each end has an alias table. */
KERNEL_FN vrow sample_reaction(GLOBAL const float *tables, const nuclide_rates *struck, vrow links,
                               vmask is_upper, vuint word, vmask mask)
{
    vint entry = bits_of(links.w) + (struck->row >> 2) + int_if(is_upper, splat_int(1));
    vint choice = gather_word(tables, int_if(mask, entry));
    vint alias_mask = (splat_int(1) << (choice & ((1 << CHOICE_MASK_BITS) - 1))) - 1;
    vint reaction = sample_alias(
        tables, int_if(mask, struck->target + (choice >> CHOICE_MASK_BITS)), alias_mask, word);
    return gather_row(tables, int_if(mask, bits_of(links.z) + 4 * reaction));
}

KERNEL_FN vfloat yield_of(GLOBAL const float *tables, vrow reaction, vfloat incident)
{
    vint curve = bits_of(reaction.y);
    if (!any_lane(curve != 0))
        return reaction.z;
    curve_point point = look_up(tables, curve, incident);
    return select_float(curve != 0, first_value(&point), reaction.z);
}

/* `threshold` is uniform over the nuclide's scattering cross section. */
RARE_FN scattering scatter_off(GLOBAL const float *tables, const random_stream *stream,
                               const nuclide_rates *struck, vfloat incident, vfloat threshold,
                               const random_words *words, vmask mask)
{
    vint target = int_if(mask, struck->target);
    vrow links = gather_row(tables + TARGET_DETAILS, target);
    vint details = int_if(mask, struck->row) + bits_of(links.x);
    vrow above;
    vrow below = gather_two_rows(tables, details, &above);
    vfloat upper_part = struck->fraction * above.x;
    vfloat inelastic = upper_part + (1.0f - struck->fraction) * below.x;
    vmask is_inelastic = mask & (threshold < inelastic);
    vmask has_law = mask & (threshold < inelastic + between(below.y, above.y, struck->fraction));

    scattering result = {{incident, splat(1.0f)}, splat(1.0f)};
    vmask is_elastic = mask & mask_not(has_law);
    if (any_lane(is_elastic))
        result.out =
            scatter_elastically(tables, stream, int_if(is_elastic, target), incident, words);
    if (!any_lane(has_law))
        return result;
    vint law = int_if(has_law, bits_of(links.y));
    vmask changes_frame = no_lanes();
    if (any_lane(is_inelastic)) {
        vrow reaction =
            sample_reaction(tables, struck, links, threshold < upper_part,
                            further_words(stream, words, FOR_REACTION, 0).a, is_inelastic);
        law = select_int(is_inelastic, bits_of(reaction.x), law);
        result.yield =
            select_float(is_inelastic, yield_of(tables, reaction, incident), result.yield);
        changes_frame = bits_of(reaction.w) != 0;
    }
    emission out = sample_law(tables, stream, law, incident, words);
    if (any_lane(changes_frame)) {
        vfloat weight_ratio = gather_float(tables + TARGET_WEIGHT_RATIO, target);
        out = select_emission(changes_frame, in_laboratory(out, incident, weight_ratio), out);
    }
    result.out = select_emission(has_law, out, result.out);
    return result;
}

#endif
