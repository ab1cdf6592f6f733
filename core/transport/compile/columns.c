/* What one event adds to one nuclide's score, for each medium and group. */
#include "core/transport/compile/compile.h"

#include <math.h>

typedef struct {
    score_kind score;
    const cross_sections *whole, *part; /* `part` is NULL where the nuclide is absent */
    int groups, group;
} scored_state;

static scored_state state_of(const transport_model *model, const model_tally *tally, int column,
                             int state)
{
    const model_medium *medium = &model->media[state / model->group_count];
    int nuclide = tally->nuclides[column / tally->score_count];
    scored_state result = {tally->scores[column % tally->score_count], &medium->xs,
                           nuclide == NONE ? &medium->xs : NULL, model->group_count,
                           state % model->group_count};
    for (int i = 0; i < medium->constituent_count; i++)
        if (medium->constituents[i].nuclide == nuclide)
            result.part = &medium->constituents[i].xs;
    return result;
}

static double ratio(double part, double whole)
{
    return whole > 0.0 && part > 0.0 ? part / whole : 0.0;
}

static double part_rate(const scored_state *at, score_kind score)
{
    return at->part ? fmax(at->part->of_score[score][at->group], 0.0) : 0.0;
}

/* Per unit of weight that scatters, or that is absorbed. */
static double analog_value(const scored_state *at, int event, int outgoing)
{
    double total = at->whole->of_score[SCORE_TOTAL][at->group];
    size_t pair = (size_t)at->group * at->groups + outgoing;
    if (at->score == SCORE_FLUX || at->score == SCORE_TOTAL)
        return ratio(at->score == SCORE_FLUX ? 1.0 : part_rate(at, SCORE_TOTAL), total);
    if (event == EVENT_ABSORPTION)
        return ratio(part_rate(at, at->score), at->whole->of_score[SCORE_ABSORPTION][at->group]);
    if (!at->part)
        return 0.0;
    double events = ratio(at->whole->nu_scatter_matrix[pair], at->whole->multiplicity[pair]);
    double own = at->part->nu_scatter_matrix[pair];
    return ratio(at->score == SCORE_SCATTER ? ratio(own, at->part->multiplicity[pair]) : own,
                 events);
}

/* Per unit of flux, given the group drawn for a fission neutron. */
static double fission_value(const scored_state *at, int outgoing)
{
    size_t pair = (size_t)at->group * at->groups + outgoing;
    return at->part
               ? at->whole->of_score[SCORE_NU_FISSION][at->group] *
                     ratio(at->part->nu_fission_matrix[pair], at->whole->nu_fission_matrix[pair])
               : 0.0;
}

static double event_value(const scored_state *at, int event, int outgoing)
{
    if (event == EVENT_SCATTER || event == EVENT_ABSORPTION)
        return analog_value(at, event, outgoing);
    return event == EVENT_FISSION ? fission_value(at, outgoing) : part_rate(at, at->score);
}

double column_unit(const transport_model *model, const model_tally *tally, int column,
                   bool is_analog)
{
    score_kind score = tally->scores[column % tally->score_count];
    if (score == SCORE_FLUX || score == SCORE_CURRENT)
        return 1.0;
    double largest = 0.0;
    for (int state = 0; state < model->medium_count * model->group_count; state++) {
        scored_state at = state_of(model, tally, column, state);
        double value = part_rate(&at, score);
        largest = fmax(largest,
                       is_analog ? ratio(value, at.whole->of_score[SCORE_TOTAL][at.group]) : value);
    }
    return largest > 0.0 ? largest : 1.0;
}

mote_status compile_column(const compilation *job, const model_tally *tally, int column, int event,
                           double unit, column_record *record)
{
    const transport_model *model = job->model;
    score_kind score = tally->scores[column % tally->score_count];
    bool is_analog = event == EVENT_SCATTER || event == EVENT_ABSORPTION;
    bool is_scattering = score == SCORE_SCATTER || score == SCORE_NU_SCATTER;
    *record = (column_record){.offset = column,
                              .is_by_outgoing = event == EVENT_FISSION ||
                                                (event == EVENT_SCATTER && is_scattering)};
    if (score == SCORE_CURRENT || (score == SCORE_FLUX && !is_analog))
        return MOTE_OK;
    size_t per_state = record->is_by_outgoing ? (size_t)model->group_count : 1;
    size_t count = per_state * (size_t)state_count(model);
    float *values = NULL;
    ARENA_NEW(job->scratch, values, count, job->error);
    for (int state = 0; state < model->medium_count * model->group_count; state++) {
        scored_state at = state_of(model, tally, column, state);
        for (size_t outgoing = 0; outgoing < per_state; outgoing++)
            values[state * per_state + outgoing] =
                (float)(event_value(&at, event, (int)outgoing) / unit);
    }
    record->values = words_append(job->table, values, count * sizeof *values);
    return MOTE_OK;
}
