/* A medium's cross sections at a neutron's energy, and the nuclide that a collision hits. */
#ifndef MOTE_KERNELS_CONTINUOUS_MEDIA_H
#define MOTE_KERNELS_CONTINUOUS_MEDIA_H

#include "kernels/continuous/cross_sections.h"

typedef struct {
    vint medium; /* its record */
    neutron_energy neutron;
    vuint word; /* picks the nuclide */
    reaction_rates rates;
    nuclide_rates struck; /* without a target until a collision, if the medium has many */
} medium_lookup;

/* ---- Media of many nuclides: one neutron at a time, with its nuclides side by side ---- */

KERNEL_FN neutron_energy neutron_in_lane(const neutron_energy *neutrons, int lane)
{
    return (neutron_energy){splat(LANE(neutrons->energy, lane)),
                            splat_uint(LANE(neutrons->band_word, lane)),
                            splat_uint(LANE(neutrons->temperature_word, lane))};
}

/* The components from `first` on. */
RARE_FN void start_components(GLOBAL const float *tables, GLOBAL const medium_record *medium,
                              int first, const neutron_energy *neutron, nuclide_lookup *lookup)
{
    vint index = lane_items(first);
    start_component(
        tables,
        int_if(index < medium->component_count, medium->components + index * COMPONENT_WORDS),
        neutron, lookup);
}

KERNEL_FN GLOBAL const medium_record *medium_in_lane(GLOBAL const float *tables,
                                                     const medium_lookup *lookup, int lane)
{
    return (GLOBAL const medium_record *)(tables + LANE(lookup->medium, lane));
}

enum { STRAND_VECTORS = MAX_LANES / LANES };

KERNEL_FN void add_strands(const reaction_rates *strands, reaction_rates *sums, int lane)
{
    reaction_rates sum = no_rates();
    reaction_rates one = sum;
    for (int i = 0; i < MAX_LANES; i++) {
        copy_lane(&one, 0, &strands[i / LANES], i % LANES);
        add_rates(&sum, &one, splat(1.0f));
    }
    copy_lane(sums, lane, &sum, 0);
}

/* In MAX_LANES strands, however many lanes there are, so that the order of the sum is fixed. */
RARE_FN void add_many_nuclides(GLOBAL const float *tables, medium_lookup *lookup, int lane,
                               int response_row)
{
    GLOBAL const medium_record *medium = medium_in_lane(tables, lookup, lane);
    neutron_energy neutron = neutron_in_lane(&lookup->neutron, lane);
    reaction_rates strands[STRAND_VECTORS];
    for (int i = 0; i < STRAND_VECTORS; i++)
        strands[i] = no_rates();
    for (int vector = 0; vector * LANES < medium->component_count;) {
        nuclide_lookup nuclides[FEW_NUCLIDES];
        int count = 0;
        for (; count < FEW_NUCLIDES && (vector + count) * LANES < medium->component_count; count++)
            start_components(tables, medium, (vector + count) * LANES, &neutron, &nuclides[count]);
        finish_lookups(tables, nuclides, count, response_row);
        for (int i = 0; i < count; i++, vector++)
            add_rates(&strands[vector % STRAND_VECTORS], &nuclides[i].own.barns,
                      nuclides[i].density);
    }
    add_strands(strands, &lookup->rates, lane);
}

/* Leaves zeros in the lanes whose medium has few nuclides. */
RARE_FN void look_up_many(GLOBAL const float *tables, medium_lookup *lookup, const vrow *record,
                          int response_row)
{
    vint summed = response_row > 0 ? splat_int(0) : bits_of(record->z);
    nuclide_lookup sum;
    start_target(tables, summed, &lookup->neutron, &sum);
    find_smooth_values(tables, &sum, 1, response_row);
    add_rates(&lookup->rates, &sum.own.barns, record->w);
    FOR_SET_LANES (lane, (bits_of(record->y) > FEW_NUCLIDES) & (sum.is_unresolved | (summed == 0)))
        add_many_nuclides(tables, lookup, lane, response_row);
}

/* What rounding leaves over goes to the first nuclide, which is the densest. */
RARE_FN void find_struck_nuclide(GLOBAL const float *tables, medium_lookup *lookup, int lane)
{
    GLOBAL const medium_record *medium = medium_in_lane(tables, lookup, lane);
    neutron_energy neutron = neutron_in_lane(&lookup->neutron, lane);
    vfloat thresholds = uniform(lookup->word) * lookup->rates.total;
    float threshold = LANE(thresholds, lane);
    for (int first = 0; first < medium->component_count && threshold >= 0.0f; first += LANES) {
        nuclide_lookup nuclides;
        start_components(tables, medium, first, &neutron, &nuclides);
        finish_lookups(tables, &nuclides, 1, NO_RESPONSES);
        vfloat totals = nuclides.density * nuclides.own.barns.total;
        for (int i = 0; i < LANES && threshold >= 0.0f; i++) {
            threshold -= LANE(totals, i);
            if (threshold < 0.0f || first + i == 0)
                copy_lane(&lookup->struck, lane, &nuclides.own, i);
        }
    }
}

/* ---- Any medium ---- */

/* Each nuclide takes the place of the one drawn so far, by its share of the total so far. */
KERNEL_FN void add_few_nuclides(medium_lookup *lookup, const nuclide_lookup *nuclides, int count)
{
    reaction_rates sum = lookup->rates;
    nuclide_rates struck = {splat_int(0), splat_int(0), splat_int(0), splat(0.0f), no_rates()};
    for (int i = 0; i < count; i++) {
        add_rates(&sum, &nuclides[i].own.barns, nuclides[i].density);
        vfloat threshold = uniform(word_for(lookup->word, splat_int(i))) * sum.total;
        keep_nuclide(&struck, &nuclides[i].own,
                     threshold < nuclides[i].density * nuclides[i].own.barns.total);
    }
    lookup->rates = sum;
    lookup->struck = struck;
}

/* At most PACKS of them. */
RARE_FN void look_up_media(GLOBAL const float *tables, medium_lookup *const *lookups, int count,
                           int response_row)
{
    nuclide_lookup nuclides[PACKS * FEW_NUCLIDES];
    int starts[PACKS + 1] = {0};
    for (int i = 0; i < count; i++) {
        vrow record = gather_row(tables, lookups[i]->medium);
        vmask has_many = bits_of(record.y) > FEW_NUCLIDES;
        lookups[i]->rates = no_rates();
        if (any_lane(has_many))
            look_up_many(tables, lookups[i], &record, response_row);
        vint few = int_if(mask_not(has_many), bits_of(record.y));
        starts[i + 1] = starts[i];
        for (int j = 0; any_lane(few > j); j++)
            start_component(tables, int_if(few > j, bits_of(record.x) + j * COMPONENT_WORDS),
                            &lookups[i]->neutron, &nuclides[starts[i + 1]++]);
    }
    finish_lookups(tables, nuclides, starts[count], response_row);
    for (int i = 0; i < count; i++)
        add_few_nuclides(lookups[i], &nuclides[starts[i]], starts[i + 1] - starts[i]);
}

KERNEL_FN void settle_struck_nuclides(GLOBAL const float *tables, medium_lookup *lookup, vmask mask)
{
    FOR_SET_LANES (lane, mask & (lookup->struck.target == 0))
        find_struck_nuclide(tables, lookup, lane);
}

#endif
