/* Which way a nuclide scatters a neutron, and what comes out. */
#ifndef MOTE_KERNELS_CONTINUOUS_SCATTERING_H
#define MOTE_KERNELS_CONTINUOUS_SCATTERING_H

#include "kernels/continuous/cross_sections.h"
#include "kernels/continuous/kinematics.h"

typedef struct {
    emission out;
    vfloat yield;
} scattering;

/* Lanes that do not scatter have no target, and those that scatter elastically no law or choice. */
typedef struct {
    vint target;
    vint thermal_law;
    vint choice; /* where the alias table of the inelastic reactions is named */
    vint history, step;
    vfloat incident;
} scatter_request;

/* `threshold` is uniform over the nuclide's scattering cross section. A sum of straight lines is a
 * mixture of its two ends, so the inelastic reactions need an alias table only at each end. */
KERNEL_FN void choose_scattering(GLOBAL const float *tables, const nuclide_rates *struck,
                                 vfloat threshold, vmask mask, scatter_request *request)
{
    request->target = int_if(mask, struck->target);
    vrow links = gather_row(tables + TARGET_DETAILS, request->target);
    vrow above;
    vrow below = gather_two_rows(tables, int_if(mask, struck->row) + bits_of(links.x), &above);
    vfloat upper_part = struck->fraction * above.x;
    vfloat inelastic = upper_part + (1.0f - struck->fraction) * below.x;
    vfloat thermal = between(below.y, above.y, struck->fraction);
    vint end = (struck->row >> 2) + int_if(threshold < upper_part, splat_int(1));
    request->choice = int_if(mask & (threshold < inelastic), bits_of(links.w) + end);
    request->thermal_law =
        int_if((threshold >= inelastic) & (threshold < inelastic + thermal), bits_of(links.y));
}

KERNEL_FN vrow sample_reaction(GLOBAL const float *tables, const scatter_request *request,
                               vuint word)
{
    vint target = int_if(request->choice != 0, request->target);
    vint choice = gather_word(tables, request->choice);
    vint mask = (splat_int(1) << (choice & ((1 << CHOICE_MASK_BITS) - 1))) - 1;
    vint reaction = sample_alias(tables, target + (choice >> CHOICE_MASK_BITS), mask, word);
    return gather_row(tables, gather_word(tables + TARGET_REACTIONS, target) + 4 * reaction);
}

KERNEL_FN vfloat yield_of(GLOBAL const float *tables, vrow reaction, vfloat incident)
{
    vint curve = bits_of(reaction.y);
    if (!any_lane(curve != 0))
        return reaction.z;
    curve_point point = look_up(tables, curve, incident);
    return select_float(curve != 0, first_value(&point), reaction.z);
}

KERNEL_FN scattering scatter_by_law(GLOBAL const float *tables, const random_stream *stream,
                                    const scatter_request *request, const random_words *words)
{
    vmask is_inelastic = request->choice != 0;
    vfloat yield = splat(1.0f);
    vint law = request->thermal_law;
    vmask changes_frame = no_lanes();
    if (any_lane(is_inelastic)) {
        vrow reaction =
            sample_reaction(tables, request, further_words(stream, words, FOR_REACTION, 0).a);
        law = select_int(is_inelastic, bits_of(reaction.x), law);
        yield = select_float(is_inelastic, yield_of(tables, reaction, request->incident), yield);
        changes_frame = bits_of(reaction.w) != 0;
    }
    emission out = sample_law(tables, stream, law, request->incident, words);
    if (any_lane(changes_frame)) {
        vfloat weight_ratio = gather_float(tables + TARGET_WEIGHT_RATIO, request->target);
        out = select_emission(changes_frame, in_laboratory(out, request->incident, weight_ratio),
                              out);
    }
    return (scattering){out, yield};
}

RARE_FN void scatter_queued(GLOBAL const float *tables, const random_stream *stream,
                            const lane_queue *queue, bool is_elastic,
                            const scatter_request *requests, scattering *results)
{
    for (int first = 0; first < queue->count; first += LANES) {
        const lane_address *from = &queue->entries[first];
        int filled = lanes_filled(queue, first);
        scatter_request request = {.incident = splat(1.0f)};
        for (int i = 0; i < filled; i++)
            copy_lane(&request, i, &requests[from[i].vector], from[i].lane);
        random_words words = draw(stream, DRAW_DETAIL, request.history, request.step);
        scattering result = {.yield = splat(1.0f)};
        if (is_elastic)
            result.out =
                scatter_elastically(tables, stream, request.target, request.incident, &words);
        else
            result = scatter_by_law(tables, stream, &request, &words);
        for (int i = 0; i < filled; i++)
            copy_lane(&results[from[i].vector], from[i].lane, &result, i);
    }
}

/* Sorts the lanes by what they need, so that a vector seldom has to go through every law. */
KERNEL_FN void scatter_all(GLOBAL const float *tables, const random_stream *stream,
                           const scatter_request *requests, int count, scattering *results)
{
    lane_queue queue;
    queue.count = 0;
    for (int i = 0; i < count; i++) {
        results[i] = (scattering){{requests[i].incident, splat(1.0f)}, splat(1.0f)};
        enqueue(&queue, i,
                (requests[i].target != 0) & ((requests[i].thermal_law | requests[i].choice) == 0));
    }
    scatter_queued(tables, stream, &queue, true, requests, results);
    queue.count = 0;
    for (int i = 0; i < count; i++)
        enqueue(&queue, i, requests[i].thermal_law != 0);
    for (int i = 0; i < count; i++)
        enqueue(&queue, i, requests[i].choice != 0);
    scatter_queued(tables, stream, &queue, false, requests, results);
}

#endif
