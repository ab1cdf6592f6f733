/* Tallies in continuous energy: their energy bins, their functions and their columns. */
#include "core/transport/continuous/continuous.h"

#include <math.h>

/* A unit this far below the largest cross section keeps digits for the usual ones. */
#define UNIT_FRACTION 0x1p-4

/* ---- Energy bins ---- */

/* As in OpenMC, an energy on an edge is in the bin below it, and the lowest edge is in the first.
 */
static float bin_start(const model_filter *filter, int bin)
{
    float edge = (float)fmin(filter->edges[bin], FAR);
    return bin == 0 ? edge : nextafterf(edge, INFINITY);
}

/* The edges of all filters cut the energies into groups, so that one search serves them all. */
mote_status compile_groups(const compilation *job, int32_t *curve)
{
    const transport_model *model = job->model;
    energy_grid *starts = &job->continuous->group_starts;
    *starts = (energy_grid){.memory = job->scratch};
    grid_add(starts, 0.0);
    for (int i = 0; i < model->filter_count; i++) {
        const model_filter *filter = &model->filters[i];
        bool has_edges = filter->kind == FILTER_ENERGY || filter->kind == FILTER_ENERGY_OUT;
        for (int edge = 0; edge <= filter->bin_count && has_edges; edge++)
            grid_add(starts, bin_start(filter, edge));
    }
    MOTE_TRY(grid_finish(starts, job->error));
    if (starts->count == 1)
        return MOTE_OK;
    curve_row *rows = NULL;
    ARENA_NEW(job->scratch, rows, starts->count, job->error);
    for (int group = 0; group < starts->count; group++)
        rows[group] = (curve_row){{{starts->energies[group]}, {.whole = group}}};
    curve_offsets offsets;
    MOTE_TRY(append_curve(job, rows, starts->count, &offsets));
    *curve = offsets.curve;
    return MOTE_OK;
}

int continuous_energy_bin(const continuous_tables *tables, const model_filter *filter, int group)
{
    float energy = tables->group_starts.energies[group];
    int bin = NONE;
    for (int span = filter->bin_count + 2; span > 1; span -= span / 2)
        bin += bin_start(filter, bin + span / 2) <= energy ? span / 2 : 0;
    return bin < filter->bin_count ? bin : NONE;
}

/* ---- Energy functions ---- */

typedef struct {
    const transport_model *model;
    const model_tally *tally;
} tally_functions;

static const energy_function *function_of(const tally_functions *all, int index)
{
    const model_filter *filter = &all->model->filters[all->tally->filters[index]];
    return filter->kind == FILTER_ENERGY_FUNCTION ? &filter->response : NULL;
}

static double largest_magnitude(const energy_function *function)
{
    double largest = 0.0;
    for (int i = 0; i < function->count; i++)
        largest = fmax(largest, fabs(function->y[i]));
    return largest > 0.0 ? largest : 1.0;
}

static double functions_unit(const tally_functions *all)
{
    double unit = 1.0;
    for (int i = 0; i < all->tally->filter_count; i++)
        unit *= function_of(all, i) ? largest_magnitude(function_of(all, i)) : 1.0;
    return unit;
}

typedef struct {
    tally_functions all;
    double unit;
} function_product;

static double product_at(const void *context, double energy)
{
    const function_product *own = context;
    double product = 1.0 / own->unit;
    for (int i = 0; i < own->all.tally->filter_count; i++) {
        const energy_function *function = function_of(&own->all, i);
        if (!function)
            continue;
        bool is_inside =
            energy >= (float)function->x[0] && energy <= (float)function->x[function->count - 1];
        product *= is_inside ? function_at(function, energy) : 0.0;
    }
    return product;
}

mote_status compile_energy_function(const compilation *job, const model_tally *tally,
                                    int32_t *curve)
{
    tally_functions all = {job->model, tally};
    energy_grid grid = {.memory = job->scratch};
    for (int i = 0; i < tally->filter_count; i++) {
        const energy_function *function = function_of(&all, i);
        if (!function)
            continue;
        grid_add_function(&grid, function, job->model->energy_range);
        grid_add_step(&grid, (float)function->x[0]);
        grid_add_step(&grid, (float)function->x[function->count - 1]);
    }
    *curve = 0;
    if (grid.count == 0 && !grid.has_failed)
        return MOTE_OK;
    return append_function(job, &grid, product_at, &(function_product){all, functions_unit(&all)},
                           0.0, curve);
}

/* ---- Columns ---- */

bool may_be_negative(const compilation *job, const model_tally *tally)
{
    bool is_negative = false;
    for (int i = 0; i < tally->score_count; i++) {
        int index = find_response(job->continuous, tally->scores[i]);
        is_negative |= index != NONE && job->continuous->is_ever_negative[index];
    }
    for (int i = 0; i < tally->filter_count; i++) {
        const energy_function *function = function_of(&(tally_functions){job->model, tally}, i);
        for (int point = 0; function && point < function->count; point++)
            is_negative |= function->y[point] < 0.0;
    }
    return is_negative;
}

static quantity_record quantity_of(const continuous_tables *tables, const model_tally *tally,
                                   int column, int event)
{
    score_kind score = tally->scores[column % tally->score_count];
    quantity_record quantity = {.nuclide = tally->nuclides[column / tally->score_count],
                                .response = find_response(tables, score)};
    int next = quantity.response + 1;
    if (score == SCORE_FLUX || score == SCORE_CURRENT)
        quantity = (quantity_record){.kind = QUANTITY_ONE, .nuclide = NONE};
    else if (event != EVENT_FLIGHT && event != EVENT_COLLISION)
        quantity.kind = score == SCORE_NU_SCATTER ? QUANTITY_NEUTRONS_OUT : QUANTITY_EVENTS;
    else if (quantity.response == NONE)
        quantity.kind = score == SCORE_ABSORPTION   ? QUANTITY_ABSORPTION
                        : score == SCORE_SCATTER    ? QUANTITY_SCATTERING
                        : score == SCORE_NU_FISSION ? QUANTITY_NU_FISSION
                                                    : QUANTITY_TOTAL;
    else
        quantity.kind = next < tables->response_count && tables->responses[next].is_fission_part
                            ? QUANTITY_HEATING
                            : QUANTITY_RESPONSE;
    return quantity;
}

static double largest_barns(const target_tables *own, const quantity_record *quantity)
{
    if (quantity->kind >= QUANTITY_RESPONSE)
        return own->largest_responses[quantity->response] +
               (quantity->kind == QUANTITY_HEATING ? own->largest_responses[quantity->response + 1]
                                                   : 0.0);
    return quantity->kind == QUANTITY_ABSORPTION   ? own->largest_absorption
           : quantity->kind == QUANTITY_NU_FISSION ? own->largest_nu_fission
                                                   : own->largest_total;
}

static double cross_section_unit(const compilation *job, const quantity_record *quantity)
{
    double largest = 0.0;
    for (int i = 0; i < job->model->medium_count && quantity->kind >= QUANTITY_TOTAL; i++) {
        const medium_tables *medium = &job->continuous->media[i];
        for (int j = 0; j < medium->count; j++)
            if (quantity->nuclide == NONE || quantity->nuclide == medium->records[j].nuclide)
                largest = fmax(largest, medium->records[j].density *
                                            largest_barns(medium->targets[j], quantity));
    }
    return largest > 0.0 ? fmax(largest * UNIT_FRACTION, 1e-25) : 1.0;
}

double quantity_unit(const compilation *job, const model_tally *tally, int column, int event)
{
    quantity_record quantity = quantity_of(job->continuous, tally, column, event);
    return cross_section_unit(job, &quantity) *
           functions_unit(&(tally_functions){job->model, tally});
}

/* Each medium's record, cut down to the components of one nuclide, which lie together. */
static int32_t media_of_nuclide(const compilation *job, int nuclide)
{
    int32_t *offset = &job->continuous->media_of_nuclide[nuclide];
    if (*offset)
        return *offset;
    *offset = (int32_t)job->table->count;
    for (int i = 0; i <= job->model->medium_count; i++) {
        const medium_tables *medium = &job->continuous->media[i];
        medium_record record = {0};
        for (int j = medium->count - 1; j >= 0; j--)
            if (medium->records[j].nuclide == nuclide)
                record = (medium_record){.components = medium->offset + j * COMPONENT_WORDS,
                                         .component_count = record.component_count + 1};
        words_append(job->table, &record, sizeof record);
    }
    return *offset;
}

void compile_quantity(const compilation *job, const model_tally *tally, int column, int event,
                      int32_t function, float sign, column_record *record)
{
    quantity_record quantity = quantity_of(job->continuous, tally, column, event);
    quantity.function = function;
    quantity.factor = sign * (float)(1.0 / cross_section_unit(job, &quantity));
    if (quantity.nuclide != NONE)
        quantity.media_shift = media_of_nuclide(job, quantity.nuclide) - job->continuous->all_media;
    *record = (column_record){.offset = column};
    if (quantity.kind != QUANTITY_ONE || function || sign < 0.0f)
        record->values = words_append(job->table, &quantity, sizeof quantity);
}
