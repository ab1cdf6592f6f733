/* A nuclide at one temperature as a curve of cross sections. Particles' energies are floats, so
 * the curve has to be right at floats only. It takes the float nearest to each of the library's
 * points, or those on both sides where one would not do. */
#include "core/transport/continuous/continuous.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The responses follow these. */
enum { XS_ELASTIC, XS_INELASTIC, XS_FISSION, XS_CAPTURE, XS_NU_FISSION, XS_COUNT };

typedef struct {
    const compilation *job;
    target_tables *own;
    const nuclide_data *nuclide;
    const nuclide_temperature *library;
    const thermal_temperature *thermal;
    double thermal_limit;
    float unresolved_range[2]; /* both excluded */
    int32_t unresolved;
    int column_count;
    double *columns;            /* each over the library's points */
    double (*sensitivities)[3]; /* by tally_response */
    energy_grid grid;
} target_builder;

/* An energy's place among the library's points. */
typedef struct {
    int below, above;
    double fraction;
} library_place;

static double *column_of(const target_builder *builder, int column)
{
    return builder->columns + (size_t)column * builder->library->point_count;
}

static const reaction_xs *xs_of(const target_builder *builder, int reaction)
{
    return &builder->nuclide->reactions[reaction].xs[builder->own->temperature];
}

/* For energies in ascending order. */
static void advance_place(const nuclide_temperature *library, double energy, library_place *place)
{
    while (place->below + 1 < library->point_count && library->energies[place->below + 1] <= energy)
        place->below++;
    double start = library->energies[place->below];
    place->above = place->below + (place->below + 1 < library->point_count && energy > start);
    place->fraction = place->above == place->below
                          ? 0.0
                          : (energy - start) / (library->energies[place->above] - start);
}

static double column_at(const target_builder *builder, int column, const library_place *place)
{
    const double *values = column_of(builder, column);
    return values[place->below] + place->fraction * (values[place->above] - values[place->below]);
}

static double partial_at(const reaction_xs *xs, const library_place *place)
{
    double below = reaction_at_point(xs, place->below);
    return below + place->fraction * (reaction_at_point(xs, place->above) - below);
}

static void sum_reactions(const target_builder *builder)
{
    const transport_model *model = builder->job->model;
    int points = builder->library->point_count;
    for (int i = 0; i < builder->nuclide->reaction_count; i++) {
        reaction_role role = builder->nuclide->reactions[i].role;
        const reaction_xs *xs = xs_of(builder, i);
        double *sum = column_of(builder, i == 0                     ? XS_ELASTIC
                                         : role == REACTION_FISSION ? XS_FISSION
                                         : role == REACTION_CAPTURE ? XS_CAPTURE
                                                                    : XS_INELASTIC);
        for (int point = xs->first; point < points && role != REACTION_DERIVED; point++)
            sum[point] += xs->values[point - xs->first];
    }
    const double *fission = column_of(builder, XS_FISSION);
    for (int point = 0; point < points; point++)
        column_of(builder, XS_NU_FISSION)[point] =
            fission[point] * total_nu(model, builder->nuclide, builder->library->energies[point]);
    for (int i = 0; i < builder->column_count - XS_COUNT; i++) {
        tally_response wanted = builder->job->continuous->responses[i];
        tabulate_response(model, builder->own, wanted, fission, column_of(builder, XS_COUNT + i));
        response_sensitivities(model, builder->own, wanted, builder->sensitivities[i]);
    }
}

/* ---- The grid ---- */

/* Whether moving the point by a float's spacing would change some cross section noticeably. */
static bool is_sharp(const target_builder *builder, int point)
{
    const double *x = &builder->library->energies[point];
    if (point == 0 || point + 1 == builder->library->point_count)
        return true;
    double before = x[0] - x[-1];
    double after = x[1] - x[0];
    double spacing = 0x1p-23 * x[0];
    bool is_noticed = before < spacing || after < spacing;
    for (int column = 0; column < builder->column_count && !is_noticed; column++) {
        const double *y = &column_of(builder, column)[point];
        double bend = (y[1] - y[0]) * before - (y[0] - y[-1]) * after;
        is_noticed = fabs(bend) * spacing > CURVE_TOLERANCE * fabs(y[0]) * before * after;
    }
    return is_noticed;
}

static mote_status lay_grid(target_builder *builder)
{
    const nuclide_temperature *library = builder->library;
    energy_grid *grid = &builder->grid;
    for (int point = 0; point < library->point_count; point++) {
        double energy = library->energies[point];
        (is_sharp(builder, point) ? grid_add_step : grid_add)(grid, energy);
    }
    for (int i = 1; i < builder->nuclide->reaction_count; i++)
        if (xs_of(builder, i)->first < library->point_count)
            grid_add_step(grid, library->energies[xs_of(builder, i)->first]);
    if (builder->thermal)
        grid_add_thermal(grid, builder->thermal, builder->thermal_limit);
    for (int i = 0; i < library->unresolved.energy_count && builder->unresolved; i++)
        grid_add(grid, library->unresolved.energies[i]);
    for (int side = 0; side < 2 && builder->unresolved; side++)
        grid_add_step(grid, builder->unresolved_range[side]);
    return grid_finish(grid, builder->job->error);
}

/* ---- Rows ---- */

static int32_t unresolved_record_at(const target_builder *builder, float energy)
{
    const probability_tables *tables = &builder->library->unresolved;
    if (energy <= builder->unresolved_range[0] || energy >= builder->unresolved_range[1])
        return 0;
    int interval = 0;
    while (interval + 2 < tables->energy_count && (float)tables->energies[interval + 1] <= energy)
        interval++;
    return builder->unresolved + interval * (int32_t)(sizeof(unresolved_record) / sizeof(word));
}

/* Binding replaces elastic scattering. Returns the change in that. */
static double fill_rows(const target_builder *builder, float energy, const library_place *place,
                        curve_row *main, curve_row *details)
{
    const compilation *job = builder->job;
    double elastic = column_at(builder, XS_ELASTIC, place);
    double inelastic = column_at(builder, XS_INELASTIC, place);
    double fission = column_at(builder, XS_FISSION, place);
    double absorption = fission + column_at(builder, XS_CAPTURE, place);
    double bound = energy < builder->thermal_limit ? builder->own->thermal_fraction : 0.0;
    double thermal = bound > 0.0 ? bound * thermal_xs(builder->thermal, energy) : 0.0;
    int32_t unresolved = unresolved_record_at(builder, energy);
    int competing = builder->library->unresolved.inelastic;
    if (unresolved && inelastic > 0.0)
        inelastic =
            competing == NONE ? 0.0 : fmax(partial_at(xs_of(builder, competing), place), 0.0);
    float total = packed(job, (1.0 - bound) * elastic + thermal + inelastic + absorption);
    *main = (curve_row){{{energy},
                         {unresolved ? -total : total},
                         {packed(job, absorption)},
                         {packed(job, column_at(builder, XS_NU_FISSION, place))}}};
    *details = (curve_row){{{packed(job, inelastic)},
                            {packed(job, thermal)},
                            {packed(job, fission)},
                            {.whole = unresolved}}};
    return thermal - bound * elastic;
}

static void raise_to(double *largest, float value)
{
    *largest = fabsf(value) > *largest ? fabsf(value) : *largest;
}

/* `rows` has a block for the curve, one for the details, and one for every four responses. */
static void fill_blocks(const target_builder *builder, curve_row *rows)
{
    target_tables *own = builder->own;
    size_t count = (size_t)builder->grid.count;
    library_place place = {0};
    for (size_t i = 0; i < count; i++) {
        advance_place(builder->library, builder->grid.energies[i], &place);
        double binding =
            fill_rows(builder, builder->grid.energies[i], &place, &rows[i], &rows[count + i]);
        raise_to(&own->largest_total, rows[i].words[1].real);
        raise_to(&own->largest_absorption, rows[i].words[2].real);
        raise_to(&own->largest_nu_fission, rows[i].words[3].real);
        for (int r = 0; r < builder->column_count - XS_COUNT; r++) {
            float value = packed(builder->job, column_at(builder, XS_COUNT + r, &place) +
                                                   builder->sensitivities[r][0] * binding);
            rows[(2 + r / 4) * count + i].words[r % 4].real = value;
            raise_to(&own->largest_responses[r], value);
            builder->job->continuous->is_ever_negative[r] |= value < 0.0f;
        }
    }
}

static int32_t append_sensitivities(const target_builder *builder)
{
    const continuous_tables *tables = builder->job->continuous;
    int32_t offset = (int32_t)builder->job->table->count;
    for (int row = 0; row < response_rows(tables); row++) {
        float rows[3][4] = {{0}};
        for (int r = 4 * row; r < 4 * row + 4 && r < tables->response_count; r++)
            for (int part = 0; part < 3; part++)
                rows[part][r % 4] = packed(builder->job, builder->sensitivities[r][part]);
        words_append(builder->job->table, rows, sizeof rows);
    }
    return offset;
}

/* ---- The choice of an inelastic reaction ---- */

typedef struct {
    int first_point, reaction;
} threshold;

static int compare_thresholds(const void *a, const void *b)
{
    const threshold *x = a;
    const threshold *y = b;
    return x->first_point != y->first_point ? x->first_point - y->first_point
                                            : x->reaction - y->reaction;
}

/* In the order that they open, so that a point's alias table covers only those that are open. */
static int append_reactions(const target_builder *builder, threshold *order, int32_t *offset)
{
    const compilation *job = builder->job;
    int count = 0;
    for (int i = 1; i < builder->nuclide->reaction_count; i++)
        if (builder->nuclide->reactions[i].role == REACTION_SCATTERING)
            order[count++] = (threshold){xs_of(builder, i)->first, i};
    qsort(order, (size_t)count, sizeof *order, compare_thresholds);
    const reaction_record *records = job->continuous->nuclides[builder->own->nuclide].reactions;
    *offset = (int32_t)job->table->count;
    for (int i = 0; i < count; i++)
        words_append(job->table, &records[order[i].reaction], sizeof *records);
    return count;
}

static mote_status append_choices(const target_builder *builder, target_record *record)
{
    const compilation *job = builder->job;
    threshold *order = NULL;
    double *weights = NULL;
    int32_t *choices = NULL;
    ARENA_NEW(job->scratch, order, builder->nuclide->reaction_count, job->error);
    ARENA_NEW(job->scratch, weights, builder->nuclide->reaction_count, job->error);
    ARENA_NEW(job->scratch, choices, builder->grid.count + 2, job->error);
    int count = append_reactions(builder, order, &record->reactions);
    library_place place = {0};
    for (int i = 0, open = 0; i < builder->grid.count; i++) {
        advance_place(builder->library, builder->grid.energies[i], &place);
        while (open < count && order[open].first_point <= place.above)
            open++;
        if (open < 2)
            continue;
        for (int j = 0; j < open; j++)
            weights[j] = partial_at(xs_of(builder, order[j].reaction), &place);
        int32_t table = builder->own->offset;
        MOTE_TRY(words_append_alias(job->table, weights, open, &table, job->error));
        MOTE_TRY(words_status(job->table, job->error));
        int bits = __builtin_popcount((unsigned)alias_mask(open));
        if (bits >> CHOICE_MASK_BITS || (table - builder->own->offset) >> (31 - CHOICE_MASK_BITS))
            return MOTE_FAIL(job->error, MOTE_UNSUPPORTED,
                             "it has too many reactions and energies");
        choices[i + 1] = (table - builder->own->offset) << CHOICE_MASK_BITS | bits;
    }
    choices[0] = choices[1];
    choices[builder->grid.count + 1] = choices[builder->grid.count];
    record->choices =
        words_append(job->table, choices, (builder->grid.count + 2) * sizeof *choices) -
        builder->own->curve.rows / 4;
    return MOTE_OK;
}

/* ---- The record ---- */

static mote_status append_rows(const target_builder *builder, target_record *record)
{
    const compilation *job = builder->job;
    target_tables *own = builder->own;
    int count = own->row_count = builder->grid.count;
    int blocks = 2 + response_rows(job->continuous);
    curve_row *rows = NULL;
    ARENA_NEW(job->scratch, rows, (size_t)blocks * count, job->error);
    fill_blocks(builder, rows);
    own->offset = words_append(job->table, record, sizeof *record);
    MOTE_TRY(append_curve(job, rows, count, &own->curve));
    record->details = append_beside(job, &own->curve, rows + count, count);
    record->response_stride = 4 * (count + 2);
    record->responses = record->details + record->response_stride;
    for (int block = 2; block < blocks; block++)
        append_beside(job, &own->curve, rows + (size_t)block * count, count);
    record->sensitivities = append_sensitivities(builder);
    return MOTE_OK;
}

static mote_status append_special_ranges(target_builder *builder, target_record *record)
{
    const compilation *job = builder->job;
    const target_tables *own = builder->own;
    if (own->thermal != NONE) {
        const thermal_data *data = &job->model->thermals[own->thermal];
        builder->thermal = &data->temperatures[own->thermal_temperature];
        builder->thermal_limit = data->max_energy;
        MOTE_TRY(append_thermal_law(job, builder->thermal, data->max_energy, &record->thermal_law));
    }
    const probability_tables *tables = &builder->library->unresolved;
    if (tables->energy_count == 0 || !job->model->run.uses_probability_tables)
        return MOTE_OK;
    builder->unresolved_range[0] = packed(job, fmax(tables->energies[0], builder->thermal_limit));
    builder->unresolved_range[1] = packed(job, tables->energies[tables->energy_count - 1]);
    return append_unresolved(job, builder->nuclide, tables, &builder->unresolved);
}

mote_status append_target(const compilation *job, target_tables *own)
{
    const nuclide_data *nuclide = &job->model->nuclides[own->nuclide];
    const nuclide_tables *shared = &job->continuous->nuclides[own->nuclide];
    target_builder builder = {.job = job,
                              .own = own,
                              .nuclide = nuclide,
                              .library = &nuclide->temperatures[own->temperature],
                              .column_count = XS_COUNT + job->continuous->response_count,
                              .grid = {.memory = job->scratch}};
    ARENA_NEW(job->scratch, builder.columns,
              (size_t)builder.column_count * builder.library->point_count, job->error);
    ARENA_NEW(job->scratch, builder.sensitivities, job->continuous->response_count, job->error);
    double kt = builder.library->kt;
    target_record record = {.weight_ratio = packed(job, nuclide->weight_ratio),
                            .kt = packed(job, kt),
                            .free_gas_limit =
                                nuclide->weight_ratio > 1.0
                                    ? (float)fmin(job->model->run.free_gas_threshold * kt, FAR)
                                    : FAR,
                            .elastic_angles = shared->elastic_angles,
                            .fission_code = shared->fission_code};
    sum_reactions(&builder);
    MOTE_TRY(append_special_ranges(&builder, &record));
    MOTE_TRY(lay_grid(&builder));
    MOTE_TRY(append_rows(&builder, &record));
    MOTE_TRY(append_choices(&builder, &record));
    MOTE_TRY(words_status(job->table, job->error));
    memcpy(job->table->words + own->offset, &record, sizeof record);
    return MOTE_OK;
}
