/* A medium of many nuclides as one curve. Curves are added in pairs, so that the work grows only as
 * their rows times the logarithm of their number. */
#include "core/transport/continuous/continuous.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Each point is a row of the curve, and then a row of the first responses. */
typedef struct {
    curve_row rows[2];
} sum_point;

typedef struct {
    sum_point *points; /* NULL if memory ran out */
    int count;
} partial_sum;

static float energy_of(const sum_point *point)
{
    return point->rows[0].words[0].real;
}

static bool is_unresolved(const sum_point *point)
{
    return point->rows[0].words[1].whole < 0;
}

static partial_sum scale_component(const compilation *job, const medium_tables *medium, int index)
{
    const target_tables *own = medium->targets[index];
    partial_sum sum = {calloc((size_t)own->row_count, sizeof(sum_point)), own->row_count};
    const word *words = job->table->words;
    target_record record;
    memcpy(&record, words + own->offset, sizeof record);
    for (int i = 0; i < sum.count && sum.points; i++) {
        const word *row = words + own->curve.rows + 4 * (i + 1);
        curve_row *to = sum.points[i].rows;
        for (int j = 0; j < 4; j++) {
            to[0].words[j].real = row[j].real * (j > 0 ? medium->records[index].density : 1.0f);
            if (job->continuous->response_count > 0)
                to[1].words[j].real =
                    row[record.responses + j].real * medium->records[index].density;
        }
    }
    return sum;
}

/* Adds a curve's value, given how many of its points are at or below the energy. Returns whether
 * probability tables apply there. */
static bool add_value(const partial_sum *curve, int passed, sum_point *sum)
{
    const sum_point *below = &curve->points[passed - (passed > 0)];
    const sum_point *above = &curve->points[passed - (passed == curve->count)];
    float fraction = above == below ? 0.0f
                                    : (energy_of(sum) - energy_of(below)) /
                                          (energy_of(above) - energy_of(below));
    for (int i = 1; i < 8; i++) {
        float first = below->rows[i / 4].words[i % 4].real;
        sum->rows[i / 4].words[i % 4].real +=
            first + fraction * (above->rows[i / 4].words[i % 4].real - first);
    }
    return is_unresolved(below);
}

/* Where probability tables apply, the sum is a negative zero, and needs only its ends. */
static partial_sum add_curves(const partial_sum *a, const partial_sum *b)
{
    partial_sum sum = {0};
    if (a->points && b->points)
        sum.points = malloc((size_t)(a->count + b->count) * sizeof(sum_point));
    for (int i = 0, j = 0; sum.points && (i < a->count || j < b->count);) {
        float next_a = i < a->count ? energy_of(&a->points[i]) : INFINITY;
        float next_b = j < b->count ? energy_of(&b->points[j]) : INFINITY;
        sum_point point = {{{{{next_a < next_b ? next_a : next_b}}}}};
        i += next_a <= next_b;
        j += next_b <= next_a;
        bool is_gap = add_value(a, i, &point);
        is_gap |= add_value(b, j, &point);
        if (is_gap)
            point = (sum_point){{{{{energy_of(&point)}, {-0.0f}}}}};
        sum.count -= is_gap && sum.count >= 2 && is_unresolved(&sum.points[sum.count - 1]) &&
                     is_unresolved(&sum.points[sum.count - 2]);
        sum.points[sum.count++] = point;
    }
    return sum;
}

static partial_sum add_components(const compilation *job, const medium_tables *medium, int first,
                                  int count)
{
    if (count == 1)
        return scale_component(job, medium, first);
    partial_sum a = add_components(job, medium, first, count / 2);
    partial_sum b = add_components(job, medium, first + count / 2, count - count / 2);
    partial_sum sum = add_curves(&a, &b);
    free(a.points);
    free(b.points);
    return sum;
}

static mote_status append_sum(const compilation *job, const partial_sum *sum, int32_t *offset)
{
    curve_row *rows = NULL;
    ARENA_NEW(job->scratch, rows, sum->count, job->error);
    target_record record = {0};
    curve_offsets curve;
    *offset = words_append(job->table, &record, sizeof record);
    for (int i = 0; i < sum->count; i++)
        rows[i] = sum->points[i].rows[0];
    MOTE_TRY(append_curve(job, rows, sum->count, &curve));
    for (int i = 0; i < sum->count; i++)
        rows[i] = sum->points[i].rows[1];
    if (job->continuous->response_count > 0)
        record.responses = append_beside(job, &curve, rows, sum->count);
    MOTE_TRY(words_status(job->table, job->error));
    memcpy(job->table->words + *offset, &record, sizeof record);
    return MOTE_OK;
}

static mote_status add_sum(const compilation *job, const medium_tables *medium,
                           summed_targets **added)
{
    continuous_tables *tables = job->continuous;
    ARENA_NEW(tables->memory, *added, 1, job->error);
    **added = (summed_targets){.count = medium->count, .next = tables->sums};
    ARENA_NEW(tables->memory, (*added)->shares, medium->count, job->error);
    memcpy((*added)->shares, medium->records, (size_t)medium->count * sizeof *medium->records);
    tables->sums = *added;
    arena scratch = {0};
    compilation own = *job;
    own.scratch = &scratch;
    partial_sum sum = add_components(job, medium, 0, medium->count);
    mote_status status = sum.points ? append_sum(&own, &sum, &(*added)->offset)
                                    : MOTE_FAIL(job->error, MOTE_NO_MEMORY, "out of memory");
    free(sum.points);
    arena_free(&scratch);
    return status;
}

static bool has_same_shares(const summed_targets *sum, const medium_tables *medium)
{
    bool is_same = sum->count == medium->count;
    for (int i = 0; i < medium->count && is_same; i++)
        is_same = sum->shares[i].target == medium->records[i].target &&
                  sum->shares[i].density == medium->records[i].density;
    return is_same;
}

/* A sum that is there already counts against the budget too, so that which media have one follows
 * from the model alone. */
mote_status find_medium_sum(const compilation *job, const medium_tables *medium, size_t *budget,
                            int32_t *offset)
{
    size_t rows = 0;
    for (int i = 0; i < medium->count; i++) {
        /* Which temperature counts is drawn for each neutron. */
        if (medium->records[i].hotter_chance > 0.0f)
            return MOTE_OK;
        rows += (size_t)medium->targets[i]->row_count;
    }
    summed_targets *sum = job->continuous->sums;
    while (sum && !has_same_shares(sum, medium))
        sum = sum->next;
    if (!sum || sum->last_pass != job->continuous->pass) {
        if (rows > *budget)
            return MOTE_OK;
        *budget -= rows;
    }
    if (!sum)
        MOTE_TRY(add_sum(job, medium, &sum));
    sum->last_pass = job->continuous->pass;
    *offset = sum->offset;
    return MOTE_OK;
}
