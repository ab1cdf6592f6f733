/* A medium's cross sections at a neutron's energy, and the nuclide that a collision would hit. */
#ifndef MOTE_KERNELS_CONTINUOUS_CROSS_SECTIONS_H
#define MOTE_KERNELS_CONTINUOUS_CROSS_SECTIONS_H

#include "kernels/continuous/curves.h"

/* The words of a target_record. */
enum {
    TARGET_WEIGHT_RATIO,
    TARGET_DETAILS = 4,
    TARGET_RESPONSES = 8,
    TARGET_RESPONSE_STRIDE,
    TARGET_SENSITIVITIES,
    TARGET_FISSION_CODE
};

enum { NO_RESPONSES = -1 };

typedef struct {
    vfloat total, absorption, nu_fission;
    vrow responses; /* four of them */
} reaction_rates;

/* The words stay the same until the energy changes, and so do the bands and temperatures. */
typedef struct {
    vfloat energy;
    vuint band_word, temperature_word;
} neutron_energy;

typedef struct {
    vint target, nuclide, row;
    vfloat fraction;
    reaction_rates barns;
} nuclide_rates;

KERNEL_FN vrow add_scaled_row(vrow sum, vrow row, vfloat factor)
{
    return (vrow){sum.x + row.x * factor, sum.y + row.y * factor, sum.z + row.z * factor,
                  sum.w + row.w * factor};
}

/* Elastic, fission and capture in the band that the word picks, and then nu. */
KERNEL_FN vrow sample_band(GLOBAL const float *tables, vint record, vfloat energy, vuint word,
                           vec3 smooth)
{
    vrow rules;
    vrow span = gather_two_rows(tables, record, &rules);
    vint band = find_row(tables, bits_of(span.z), uniform(word));
    vmask is_log_log = bits_of(rules.z) != 0;
    if (any_lane(is_log_log))
        energy = select_float(is_log_log, log_float(within_curves(energy)), energy);
    vfloat fraction = (energy - span.x) * span.y;
    vrow row = between_rows(gather_row(tables, band), gather_row(tables, band + bits_of(span.w)),
                            fraction);
    vec3 values = {row.y, row.z, row.w};
    if (any_lane(is_log_log))
        values = select_vec3(is_log_log,
                             (vec3){exp_float(row.y), exp_float(row.z), exp_float(row.w)}, values);
    values =
        select_vec3(bits_of(rules.w) != 0,
                    (vec3){values.x * smooth.x, values.y * smooth.y, values.z * smooth.z}, values);
    return (vrow){max_float(values.x, splat(0.0f)), max_float(values.y, splat(0.0f)),
                  max_float(values.z, splat(0.0f)), rules.x + rules.y * fraction};
}

/* Replaces the smooth values by those of a probability table. */
RARE_FN void resolve_band(GLOBAL const float *tables, const neutron_energy *neutron,
                          int response_row, nuclide_rates *own, vmask mask)
{
    reaction_rates *barns = &own->barns;
    vint target = int_if(mask, own->target);
    vint details = int_if(mask, own->row) + gather_word(tables + TARGET_DETAILS, target);
    vrow above;
    vrow below = gather_two_rows(tables, details, &above);
    vfloat inelastic = between(below.x, above.x, own->fraction);
    vfloat fission = between(below.z, above.z, own->fraction);
    vec3 smooth = {barns->total - barns->absorption - inelastic, fission,
                   barns->absorption - fission};
    vrow band = sample_band(tables, bits_of(below.w), neutron->energy,
                            word_for(neutron->band_word, own->nuclide), smooth);
    barns->absorption = select_float(mask, band.y + band.z, barns->absorption);
    barns->total = select_float(mask, band.x + inelastic + barns->absorption, barns->total);
    barns->nu_fission = select_float(mask, band.w * band.y, barns->nu_fission);
    if (response_row == NO_RESPONSES)
        return;
    vint rows =
        int_if(mask, gather_word(tables + TARGET_SENSITIVITIES, target) + 12 * response_row);
    vrow responses = add_scaled_row(barns->responses, gather_row(tables, rows), band.x - smooth.x);
    responses = add_scaled_row(responses, gather_row(tables + 4, rows), band.y - smooth.y);
    barns->responses = add_scaled_row(responses, gather_row(tables + 8, rows), band.z - smooth.z);
}

KERNEL_FN vrow responses_at(GLOBAL const float *tables, vint target, const curve_point *point,
                            int response_row)
{
    vint row = point->row + gather_word(tables + TARGET_RESPONSES, target);
    if (response_row > 0)
        row += response_row * gather_word(tables + TARGET_RESPONSE_STRIDE, target);
    vrow above;
    vrow below = gather_two_rows(tables, row, &above);
    return between_rows(below, above, point->fraction);
}

/* The smooth values. Sets `is_unresolved` where they do not hold. */
KERNEL_FN nuclide_rates target_rates(GLOBAL const float *tables, vint target, vfloat energy,
                                     int response_row, vmask *is_unresolved)
{
    curve_point point = find_point(tables, int_if(target != 0, target + TARGET_WORDS), energy);
    vfloat zero = splat(0.0f);
    reaction_rates barns = {
        between(abs_float(point.below.y), abs_float(point.above.y), point.fraction),
        between(point.below.z, point.above.z, point.fraction),
        between(point.below.w, point.above.w, point.fraction),
        {zero, zero, zero, zero}};
    if (response_row != NO_RESPONSES)
        barns.responses = responses_at(tables, target, &point, response_row);
    *is_unresolved = bits_of(point.below.y) < 0;
    return (nuclide_rates){target, splat_int(0), point.row, point.fraction, barns};
}

/* Returns the density, which is zero in lanes without a component. */
KERNEL_FN vfloat component_rates(GLOBAL const float *tables, vint component,
                                 const neutron_energy *neutron, int response_row,
                                 nuclide_rates *own)
{
    vrow row = gather_row(tables, component);
    vint target = bits_of(row.y);
    if (any_lane(row.w > 0.0f)) {
        vmask is_hotter = uniform(word_for(neutron->temperature_word, bits_of(row.z))) < row.w;
        target = select_int(is_hotter, gather_word(tables + 4, component), target);
    }
    vmask is_unresolved;
    *own = target_rates(tables, target, neutron->energy, response_row, &is_unresolved);
    own->nuclide = bits_of(row.z);
    if (any_lane(is_unresolved))
        resolve_band(tables, neutron, response_row, own, is_unresolved);
    return row.x;
}

KERNEL_FN void keep_nuclide(nuclide_rates *kept, const nuclide_rates *own, vmask mask)
{
    kept->target = select_int(mask, own->target, kept->target);
    kept->nuclide = select_int(mask, own->nuclide, kept->nuclide);
    kept->row = select_int(mask, own->row, kept->row);
    kept->fraction = select_float(mask, own->fraction, kept->fraction);
    kept->barns.total = select_float(mask, own->barns.total, kept->barns.total);
    kept->barns.absorption = select_float(mask, own->barns.absorption, kept->barns.absorption);
    kept->barns.nu_fission = select_float(mask, own->barns.nu_fission, kept->barns.nu_fission);
}

KERNEL_FN reaction_rates no_rates(void)
{
    vfloat zero = splat(0.0f);
    return (reaction_rates){zero, zero, zero, {zero, zero, zero, zero}};
}

KERNEL_FN void add_rates(reaction_rates *sum, const reaction_rates *barns, vfloat density)
{
    sum->total += density * barns->total;
    sum->absorption += density * barns->absorption;
    sum->nu_fission += density * barns->nu_fission;
    sum->responses = add_scaled_row(sum->responses, barns->responses, density);
}

/* Puts the sum of MAX_LANES values in one lane. */
KERNEL_FN void sum_into_lane(const float *values, int lane, vfloat *sums)
{
    float sum = 0.0f;
    for (int i = 0; i < MAX_LANES; i++)
        sum += values[i];
    *sums = select_float(lane_numbers() == lane, splat(sum), *sums);
}

/* One neutron's many nuclides, side by side in the lanes. They are added in MAX_LANES strands,
 * however many lanes there are, so that the order of the sum is fixed. */
RARE_FN void add_many_nuclides(GLOBAL const float *tables, int components, int count,
                               const neutron_energy *neutrons, int lane, int response_row,
                               reaction_rates *sums)
{
    neutron_energy neutron = {splat(LANE(neutrons->energy, lane)),
                              splat_uint(LANE(neutrons->band_word, lane)),
                              splat_uint(LANE(neutrons->temperature_word, lane))};
    vfloat *results[] = {&sums->total,       &sums->absorption,  &sums->nu_fission,
                         &sums->responses.x, &sums->responses.y, &sums->responses.z,
                         &sums->responses.w};
    float strands[7][MAX_LANES];
    for (int strand = 0; strand < MAX_LANES; strand += LANES) {
        reaction_rates sum = no_rates();
        for (int first = strand; first < count; first += MAX_LANES) {
            nuclide_rates own;
            vint index = lane_items(first);
            vint component = int_if(index < count, components + index * COMPONENT_WORDS);
            vfloat density = component_rates(tables, component, &neutron, response_row, &own);
            add_rates(&sum, &own.barns, density);
        }
        const vfloat parts[] = {sum.total,       sum.absorption,  sum.nu_fission, sum.responses.x,
                                sum.responses.y, sum.responses.z, sum.responses.w};
        for (int i = 0; i < 7; i++)
            store_float(&strands[i][strand], parts[i]);
    }
    for (int i = 0; i < 7; i++)
        sum_into_lane(strands[i], lane, results[i]);
}

/* Zero in the lanes whose medium has few nuclides. */
RARE_FN reaction_rates rates_of_many(GLOBAL const float *tables, const vrow *medium,
                                     const neutron_energy *neutron, int response_row)
{
    vint summed = response_row > 0 ? splat_int(0) : bits_of(medium->z);
    vmask is_unresolved;
    reaction_rates sums =
        target_rates(tables, summed, neutron->energy, response_row, &is_unresolved).barns;
    vint components = bits_of(medium->x);
    vint count = bits_of(medium->y);
    FOR_SET_LANES (lane, (count > FEW_NUCLIDES) & (is_unresolved | (summed == 0)))
        add_many_nuclides(tables, LANE(components, lane), LANE(count, lane), neutron, lane,
                          response_row, &sums);
    return sums;
}

/* Adds up a medium's nuclides. If they are few, leaves one of them in `struck`, drawn by its share
 * of the total. Otherwise `struck` has no target. */
RARE_FN reaction_rates medium_rates(GLOBAL const float *tables, vint medium,
                                    const neutron_energy *neutron, int response_row, vuint word,
                                    nuclide_rates *struck)
{
    vrow record = gather_row(tables, medium);
    vmask has_many = bits_of(record.y) > FEW_NUCLIDES;
    reaction_rates sum =
        any_lane(has_many) ? rates_of_many(tables, &record, neutron, response_row) : no_rates();
    vint count = int_if(mask_not(has_many), bits_of(record.y));
    *struck = (nuclide_rates){splat_int(0), splat_int(0), splat_int(0), splat(0.0f), no_rates()};
    for (int i = 0; any_lane(count > i); i++) {
        nuclide_rates own;
        vint component = int_if(count > i, bits_of(record.x) + i * COMPONENT_WORDS);
        vfloat density = component_rates(tables, component, neutron, response_row, &own);
        add_rates(&sum, &own.barns, density);
        vfloat threshold = uniform(word_for(word, splat_int(i))) * sum.total;
        keep_nuclide(struck, &own, threshold < density * own.barns.total);
    }
    return sum;
}

/* Goes through a medium of many nuclides until `threshold` is passed. */
RARE_FN void find_struck_nuclide(GLOBAL const float *tables, vint medium,
                                 const neutron_energy *neutron, vfloat threshold, vmask mask,
                                 nuclide_rates *struck)
{
    vrow record = gather_row(tables, medium);
    for (int i = 0; any_lane(mask); i++) {
        nuclide_rates own;
        vint component = int_if(mask, bits_of(record.x) + i * COMPONENT_WORDS);
        vfloat density = component_rates(tables, component, neutron, NO_RESPONSES, &own);
        threshold -= density * own.barns.total;
        /* What rounding leaves over goes to the first, which is the likeliest. */
        keep_nuclide(struck, &own, i == 0 ? mask : mask & (threshold < 0.0f));
        mask &= (threshold >= 0.0f) & (bits_of(record.y) > i + 1);
    }
}

#endif
