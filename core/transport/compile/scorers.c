/* Tallies as scorers: for each kind of event, tables that lead from a particle to its bins. */
#include "core/transport/compile/compile.h"
#include "core/transport/continuous/continuous.h"

typedef struct {
    const compilation *job;
    const model_tally *tally;
    tally_layout *layout;
    bool uses_delta;
    int *strides;        /* by filter of the tally */
    int **member_bins;   /* by filter: each member's bin, or NONE */
    word_table *scorers; /* by event */
    int32_t function;    /* continuous energy: the curve of its energy functions */
} tally_compiler;

static const model_filter *filter_of(const transport_model *model, const model_tally *tally, int i)
{
    return &model->filters[tally->filters[i]];
}

static bool has_filter(const transport_model *model, const model_tally *tally, filter_kind kind)
{
    for (int i = 0; i < tally->filter_count; i++)
        if (filter_of(model, tally, i)->kind == kind)
            return true;
    return false;
}

static bool is_by_zone(const transport_model *model, const model_tally *tally)
{
    return has_filter(model, tally, FILTER_CELL) || has_filter(model, tally, FILTER_MATERIAL) ||
           has_filter(model, tally, FILTER_UNIVERSE) ||
           has_filter(model, tally, FILTER_DISTRIBCELL);
}

static bool has_score(const model_tally *tally, score_kind score)
{
    for (int i = 0; i < tally->score_count; i++)
        if (tally->scores[i] == score)
            return true;
    return false;
}

static bool scores_only_flux(const model_tally *tally)
{
    for (int i = 0; i < tally->score_count; i++)
        if (tally->scores[i] != SCORE_FLUX)
            return false;
    return true;
}

double tally_value_count(const transport_model *model, const model_tally *tally)
{
    double count = (double)tally->nuclide_count * tally->score_count;
    for (int i = 0; i < tally->filter_count; i++)
        count *= filter_of(model, tally, i)->bin_count;
    return count;
}

bool needs_cell_tracks(const transport_model *model, const model_tally *tally, bool by_default)
{
    if (has_filter(model, tally, FILTER_SURFACE))
        return false;
    if (tally->estimator == ESTIMATOR_TRACK_LENGTH)
        return is_by_zone(model, tally) || !scores_only_flux(tally);
    return by_default && tally->estimator == ESTIMATOR_ANY && is_by_zone(model, tally) &&
           !has_filter(model, tally, FILTER_ENERGY_OUT);
}

static estimator_kind choose_estimator(const transport_model *model, const model_tally *tally,
                                       bool uses_delta)
{
    if (has_filter(model, tally, FILTER_SURFACE) || has_filter(model, tally, FILTER_ENERGY_OUT))
        return ESTIMATOR_ANALOG;
    if (model->is_continuous && has_score(tally, SCORE_NU_SCATTER))
        return ESTIMATOR_ANALOG;
    if (tally->estimator != ESTIMATOR_ANY)
        return tally->estimator;
    return uses_delta && (is_by_zone(model, tally) || !scores_only_flux(tally))
               ? ESTIMATOR_COLLISION
               : ESTIMATOR_TRACK_LENGTH;
}

static bool is_scored_at(const tally_compiler *compiler, score_kind score, int event)
{
    const transport_model *model = compiler->job->model;
    const model_tally *tally = compiler->tally;
    if (score == SCORE_CURRENT)
        return event == EVENT_CROSSING;
    if (compiler->layout->estimator == ESTIMATOR_ANALOG) {
        if (score == SCORE_NU_FISSION && has_filter(model, tally, FILTER_ENERGY_OUT))
            return event == EVENT_FISSION;
        bool is_scattering = score == SCORE_SCATTER || score == SCORE_NU_SCATTER;
        /* Other reactions are not followed one by one, and score their share of each collision. */
        if (model->is_continuous && !is_scattering && score != SCORE_ABSORPTION)
            return event == EVENT_COLLISION;
        if (score == SCORE_FLUX || score == SCORE_TOTAL)
            return event == EVENT_SCATTER || event == EVENT_ABSORPTION;
        return event == (is_scattering ? EVENT_SCATTER : EVENT_ABSORPTION);
    }
    if (tally->estimator == ESTIMATOR_COLLISION)
        return event == EVENT_COLLISION;
    /* Delta tracking does not know the material along a flight, only at its end. */
    bool needs_material = score != SCORE_FLUX || is_by_zone(model, tally);
    return event == (compiler->uses_delta && needs_material ? EVENT_TENTATIVE : EVENT_FLIGHT);
}

/* ---- Filters ---- */

static mote_status index_members(tally_compiler *compiler, int index)
{
    const transport_model *model = compiler->job->model;
    const model_filter *filter = filter_of(model, compiler->tally, index);
    int count = filter->kind == FILTER_CELL       ? model->cell_count
                : filter->kind == FILTER_MATERIAL ? model->material_count
                : filter->kind == FILTER_UNIVERSE ? model->universe_count
                : filter->kind == FILTER_SURFACE  ? model->surface_count
                                                  : 0;
    int *bins = NULL;
    ARENA_NEW(compiler->job->scratch, bins, count, compiler->job->error);
    for (int member = 0; member < count; member++)
        bins[member] = NONE;
    for (int bin = 0; bin < filter->bin_count && count > 0; bin++)
        bins[filter->members[bin]] = bin;
    compiler->member_bins[index] = bins;
    return MOTE_OK;
}

/* A cell or universe filter matches at every level. Returns how many bins the zone is in, or NONE
 * if the filter is not about zones. */
static int match_zone(const tally_compiler *compiler, int index, int zone, int *bins)
{
    const transport_model *model = compiler->job->model;
    const zone_map *zones = compiler->job->zones;
    const model_filter *filter = filter_of(model, compiler->tally, index);
    const int *member_bins = compiler->member_bins[index];
    int count = 0;
    if (filter->kind == FILTER_MATERIAL) {
        int medium = zones->media[zone];
        bins[0] = medium == NONE ? NONE : member_bins[model->media[medium].material];
        return bins[0] != NONE;
    }
    if (filter->kind != FILTER_CELL && filter->kind != FILTER_UNIVERSE &&
        filter->kind != FILTER_DISTRIBCELL)
        return NONE;
    for (int at = zones->innermost[zone]; at != NONE; at = zones->levels[at].parent) {
        const zone_level *level = &zones->levels[at];
        bins[count] = filter->kind == FILTER_CELL ? member_bins[level->cell]
                      : filter->kind == FILTER_UNIVERSE
                          ? member_bins[model->cells[level->cell].universe]
                      : level->cell == filter->target ? level->instance
                                                      : NONE;
        count += bins[count] != NONE && bins[count] < filter->bin_count;
    }
    return count;
}

/* The offset of one of the combinations of bins that a zone is in, or NONE past the last. */
static int32_t zone_offset(const tally_compiler *compiler, int zone, int combination)
{
    int32_t offset = 0;
    for (int i = 0; i < compiler->tally->filter_count; i++) {
        int bins[MAX_NESTING + 2];
        int count = match_zone(compiler, i, zone, bins);
        if (count == 0)
            return NONE;
        if (count > 0) {
            offset += bins[combination % count] * compiler->strides[i];
            combination /= count;
        }
    }
    return combination == 0 ? offset : NONE;
}

/* As in OpenMC, a group counts as its middle energy. */
static int energy_bin(const compilation *job, const model_filter *filter, int group)
{
    const transport_model *model = job->model;
    if (job->continuous)
        return continuous_energy_bin(job->continuous, filter, group);
    double energy = 0.5 * (model->group_edges[group] + model->group_edges[group + 1]);
    for (int bin = 0; bin < filter->bin_count && energy >= filter->edges[0]; bin++)
        if (energy <= filter->edges[bin + 1])
            return bin;
    return NONE;
}

/* A table over groups or current keys, through every filter of one kind; 0 if there is none. */
static mote_status compile_keys(const tally_compiler *compiler, filter_kind kind, int32_t *table)
{
    const compilation *job = compiler->job;
    const transport_model *model = job->model;
    if (!has_filter(model, compiler->tally, kind))
        return MOTE_OK;
    bool is_current = kind == FILTER_SURFACE;
    int count = is_current        ? CURRENT_KEY(model->surface_count, 0)
                : job->continuous ? job->continuous->group_starts.count
                                  : model->group_count;
    int32_t *offsets = NULL;
    ARENA_NEW(job->scratch, offsets, count, job->error);
    for (int key = is_current; key < count; key++) {
        bool is_downward = is_current && key == CURRENT_KEY((key - 1) / 2, 1);
        offsets[key] = is_downward ? (int32_t)compiler->layout->value_count : 0;
        for (int i = 0; i < compiler->tally->filter_count && offsets[key] != NONE; i++) {
            const model_filter *filter = filter_of(model, compiler->tally, i);
            if (filter->kind != kind)
                continue;
            int bin =
                is_current ? compiler->member_bins[i][(key - 1) / 2] : energy_bin(job, filter, key);
            offsets[key] = bin == NONE ? NONE : offsets[key] + bin * compiler->strides[i];
        }
    }
    *table = words_append(job->table, offsets, count * sizeof *offsets);
    return MOTE_OK;
}

static int neutron_bin(const model_filter *filter)
{
    for (int bin = 0; bin < filter->bin_count; bin++)
        if (filter->members[bin] == PDG_NEUTRON)
            return bin;
    return NONE;
}

/* Every filter but those about zones. Leaves `base` NONE if the tally is not for neutrons. */
static mote_status compile_filters(tally_compiler *compiler, scorer_record *scorer)
{
    const compilation *job = compiler->job;
    const model_tally *tally = compiler->tally;
    ARENA_NEW(job->scratch, compiler->strides, tally->filter_count, job->error);
    ARENA_NEW(job->scratch, compiler->member_bins, tally->filter_count, job->error);
    int stride = compiler->layout->column_count;
    for (int i = tally->filter_count - 1; i >= 0; i--) {
        const model_filter *filter = filter_of(job->model, tally, i);
        compiler->strides[i] = stride;
        MOTE_TRY(index_members(compiler, i));
        if (filter->kind == FILTER_MESH)
            MOTE_TRY(compile_mesh(job, filter, stride, &scorer->mesh));
        if (filter->kind == FILTER_PARTICLE && scorer->base != NONE)
            scorer->base =
                neutron_bin(filter) == NONE ? NONE : scorer->base + neutron_bin(filter) * stride;
        stride *= filter->bin_count;
    }
    MOTE_TRY(compile_keys(compiler, FILTER_ENERGY, &scorer->by_group));
    MOTE_TRY(compile_keys(compiler, FILTER_ENERGY_OUT, &scorer->by_outgoing));
    return compile_keys(compiler, FILTER_SURFACE, &scorer->by_zone);
}

mote_status compile_bins(const compilation *job, const model_tally *tally, scorer_record *scorer)
{
    tally_compiler compiler = {
        .job = job, .tally = tally, .layout = &(tally_layout){.column_count = 1}};
    return compile_filters(&compiler, scorer);
}

/* ---- Scorers ---- */

/* What may be negative has a second column, which adds its magnitude to the second block. */
static mote_status compile_quantities(const tally_compiler *compiler, int event,
                                      scorer_record *scorer)
{
    const compilation *job = compiler->job;
    const model_tally *tally = compiler->tally;
    const tally_layout *layout = compiler->layout;
    int sides = may_be_negative(job, tally) ? 2 : 1;
    if (sides == 2 && has_filter(job->model, tally, FILTER_SURFACE))
        return MOTE_FAIL(job->error, MOTE_UNSUPPORTED,
                         "%s: tally %d: a current with an energy function that is negative is not "
                         "supported",
                         job->model->path, tally->id);
    column_record *columns = NULL;
    ARENA_NEW(job->scratch, columns, sides * layout->column_count, job->error);
    for (int i = 0; i < sides * layout->column_count; i++) {
        int column = i / sides;
        if (!is_scored_at(compiler, tally->scores[column % tally->score_count], event))
            continue;
        column_record *record = &columns[scorer->column_count++];
        compile_quantity(job, tally, column, event, compiler->function, i % sides ? -1.0f : 1.0f,
                         record);
        record->offset += i % sides * (int32_t)layout->value_count;
    }
    scorer->columns = words_append(job->table, columns, scorer->column_count * sizeof *columns);
    return MOTE_OK;
}

static mote_status compile_columns(const tally_compiler *compiler, int event, scorer_record *scorer)
{
    const compilation *job = compiler->job;
    const model_tally *tally = compiler->tally;
    column_record *columns = NULL;
    ARENA_NEW(job->scratch, columns, compiler->layout->column_count, job->error);
    for (int column = 0; column < compiler->layout->column_count; column++)
        if (is_scored_at(compiler, tally->scores[column % tally->score_count], event))
            MOTE_TRY(compile_column(job, tally, column, event, compiler->layout->units[column],
                                    &columns[scorer->column_count++]));
    scorer->columns = words_append(job->table, columns, scorer->column_count * sizeof *columns);
    return MOTE_OK;
}

static void add_scorers(const tally_compiler *compiler, const scorer_record *by_event)
{
    for (int event = 0; event < EVENT_COUNT; event++)
        if (by_event[event].column_count > 0)
            words_append(&compiler->scorers[event], &by_event[event], sizeof *by_event);
}

/* A zone that is in several bins at once needs a scorer for each. */
static mote_status add_zone_scorers(const tally_compiler *compiler, scorer_record *by_event)
{
    const compilation *job = compiler->job;
    int32_t *offsets = NULL;
    ARENA_NEW(job->scratch, offsets, job->zones->count, job->error);
    for (int combination = 0;; combination++) {
        bool is_needed = false;
        for (int zone = 0; zone < job->zones->count; zone++) {
            offsets[zone] = zone_offset(compiler, zone, combination);
            is_needed |= offsets[zone] != NONE;
        }
        if (!is_needed)
            return MOTE_OK;
        int32_t table = words_append(job->table, offsets, job->zones->count * sizeof *offsets);
        for (int event = 0; event < EVENT_COUNT; event++)
            by_event[event].by_zone = table;
        add_scorers(compiler, by_event);
    }
}

static mote_status compile_tally(tally_compiler *compiler)
{
    scorer_record filters = {.base = (int32_t)compiler->layout->first,
                             .is_sampled = compiler->tally->is_sampled};
    MOTE_TRY(compile_filters(compiler, &filters));
    if (filters.base == NONE)
        return MOTE_OK;
    if (compiler->job->continuous)
        MOTE_TRY(compile_energy_function(compiler->job, compiler->tally, &compiler->function));
    scorer_record by_event[EVENT_COUNT];
    for (int event = 0; event < EVENT_COUNT; event++) {
        by_event[event] = filters;
        MOTE_TRY((compiler->job->continuous ? compile_quantities
                                            : compile_columns)(compiler, event, &by_event[event]));
    }
    if (is_by_zone(compiler->job->model, compiler->tally))
        return add_zone_scorers(compiler, by_event);
    add_scorers(compiler, by_event);
    return MOTE_OK;
}

static double unit_of(const tally_compiler *compiler, int column)
{
    const model_tally *tally = compiler->tally;
    if (!compiler->job->continuous)
        return column_unit(compiler->job->model, tally, column,
                           compiler->layout->estimator == ESTIMATOR_ANALOG);
    int event = 0;
    while (!is_scored_at(compiler, tally->scores[column % tally->score_count], event))
        event++;
    return quantity_unit(compiler->job, tally, column, event);
}

static mote_status lay_out_tally(const tally_compiler *compiler, size_t first, arena *memory)
{
    const transport_model *model = compiler->job->model;
    const model_tally *tally = compiler->tally;
    tally_layout *layout = compiler->layout;
    *layout =
        (tally_layout){.estimator = choose_estimator(model, tally, compiler->uses_delta),
                       .first = first,
                       .value_count = (size_t)tally_value_count(model, tally),
                       .is_signed = has_filter(model, tally, FILTER_SURFACE) ||
                                    (model->is_continuous && may_be_negative(compiler->job, tally)),
                       .column_count = tally->nuclide_count * tally->score_count};
    ARENA_NEW(memory, layout->units, layout->column_count, compiler->job->error);
    for (int column = 0; column < layout->column_count; column++)
        layout->units[column] = unit_of(compiler, column);
    return MOTE_OK;
}

/* The smallest tallies come first, since each thread has the first sums to itself. */
enum { SIZE_CLASSES = 4 };

static int size_class(const transport_model *model, int tally)
{
    double values = (double)tally_value_count(model, &model->tallies[tally]);
    return (values > 0x1p8) + (values > 0x1p12) + (values > 0x1p16);
}

mote_status compile_tallies(const compilation *job, tracking_method tracking, arena *memory,
                            tally_layout *layouts, tally_params *params)
{
    word_table scorers[EVENT_COUNT] = {{0}};
    mote_status status = MOTE_OK;
    size_t sums = 0;
    int count = job->model->tally_count;
    for (int turn = 0; turn < SIZE_CLASSES * count && status == MOTE_OK; turn++) {
        int i = turn % count;
        if (size_class(job->model, i) != turn / count)
            continue;
        arena scratch = {0};
        compilation own = *job;
        own.scratch = &scratch;
        tally_compiler compiler = {&own, &job->model->tallies[i], &layouts[i],
                                   tracking == TRACKING_DELTA, .scorers = scorers};
        status = lay_out_tally(&compiler, sums, memory);
        if (status == MOTE_OK)
            status = compile_tally(&compiler);
        sums += layouts[i].value_count * (layouts[i].is_signed ? 2 : 1);
        arena_free(&scratch);
    }
    /* Copies start on separate cache lines. */
    params->copy_size = (int32_t)(sums / MAX_LANES + 1) * MAX_LANES;
    for (int event = 0; event < EVENT_COUNT; event++) {
        size_t bytes = scorers[event].count * sizeof(word);
        params->scorers[event] = words_append(job->table, scorers[event].words, bytes);
        params->scorer_counts[event] = (int32_t)(bytes / sizeof(scorer_record));
        job->table->has_failed |= scorers[event].has_failed;
        words_free(&scorers[event]);
    }
    return status;
}
