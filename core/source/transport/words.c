#include "core/source/transport/words.h"

#include "core/base/exact_math.h"
#include "core/transport/plain/locate.h"
#include "core/transport/run/results.h"

#define SAY(words, format, ...) error_format(words, "%s" format, (words)->message, __VA_ARGS__)

static void say_name(mote_error *words, int id, const char *name)
{
    SAY(words, "%d%s%s", id, *name ? " " : "", name);
}

/* ---- The geometry at a point ---- */

/* With OpenMC's indices. */
static void say_tile(mote_error *words, const model_lattice *lattice, int tile)
{
    const int *size = lattice->size;
    const int middle = lattice->shape == LATTICE_RECTANGULAR ? 0 : size[0] / 2;
    SAY(words, " > lattice %d", lattice->id);
    if (tile == NONE) {
        SAY(words, "%s", " [outer]");
        return;
    }
    SAY(words, " [%d, %d", tile % size[0] - middle, tile / size[0] % size[1] - middle);
    if (lattice->is_3d)
        SAY(words, ", %d", tile / size[0] / size[1]);
    SAY(words, "%s", "]");
}

static void say_overlaps(mote_error *words, const plain_locator *locator, const plain_level *level)
{
    const transport_model *model = locator->model;
    const model_universe *universe = &model->universes[level->universe];
    for (const int *cell = universe->cells; cell < universe->cells + universe->cell_count; cell++)
        if (*cell != level->cell && plain_cell_contains(locator, *cell, level->position))
            SAY(words, "OVERLAP of %d and %d; ", model->cells[level->cell].id,
                model->cells[*cell].id);
}

static void say_contents(point_words *words, const plain_locator *locator, const plain_path *path)
{
    const transport_model *model = locator->model;
    const model_cell *cell = &model->cells[path->levels[path->depth - 1].cell];
    const int medium = plain_medium(locator, path);
    if (medium == NONE) {
        SAY(&words->material, "%s", "void");
    } else {
        const model_material *material = &model->materials[model->media[medium].material];
        say_name(&words->material, material->id, material->name);
    }
    say_name(&words->cell, cell->id, cell->name);
    if (model->universes[cell->universe].instance_count > 1)
        SAY(&words->cell, ", instance %lld", (long long)plain_instance(locator, path));
}

mote_status describe_point(const transport_model *model, vector3 point, point_words *words,
                           mote_error *error)
{
    arena scratch = {0};
    plain_locator locator;
    plain_path path = {0};
    const mote_status status = plain_locator_create(model, &scratch, &locator, error);
    /* A point on a surface, as the origin often is, lies in no cell. */
    const vector3 beside = vector_step(point, 1e-9, (vector3){{1, 0.7, 0.4}});
    const bool is_in_cell = status == MOTE_OK && plain_locate(&locator, beside, &path);
    for (int i = 0; i < path.depth; i++)
        say_overlaps(&words->cell, &locator, &path.levels[i]);
    if (is_in_cell)
        say_contents(words, &locator, &path);
    else
        SAY(&words->cell, "%s", "none: a gap, or outside");
    for (int i = 0; i < path.depth - is_in_cell; i++) {
        const model_cell *cell = &model->cells[path.levels[i].cell];
        SAY(&words->path, "%scell %d", i ? " > " : "", cell->id);
        if (cell->fill_kind == FILL_LATTICE)
            say_tile(&words->path, &model->lattices[cell->fill], path.levels[i].tile);
    }
    arena_free(&scratch);
    return status;
}

/* ---- The field at a point ---- */

/* Grids come in the order of the first tallies on them. */
static const model_filter *filter_of_grid(const transport_model *model, int index)
{
    for (int i = 0;; i++) {
        const model_filter *filter = tally_filter(model, &model->tallies[i], FILTER_MESH);
        bool is_first = filter != NULL;
        for (int j = 0; j < i && is_first; j++)
            is_first = !is_same_grid(filter, tally_filter(model, &model->tallies[j], FILTER_MESH));
        if (is_first && index-- == 0)
            return filter;
    }
}

static int bin_at(const model_mesh *mesh, vector3 point)
{
    if (mesh->kind == MESH_CYLINDRICAL || mesh->kind == MESH_SPHERICAL) {
        const vector3 from = vector_minus(point, vector_of(mesh->origin));
        const double radius = hypot(from.at[0], from.at[1]);
        const double azimuth = fmod(atan2(from.at[1], from.at[0]) + 2 * MOTE_PI, 2 * MOTE_PI);
        point = mesh->kind == MESH_CYLINDRICAL
                    ? (vector3){{radius, azimuth, from.at[2]}}
                    : (vector3){{vector_length(from), atan2(radius, from.at[2]), azimuth}};
    }
    int bin = 0;
    for (int axis = mesh->dimensions - 1; axis >= 0; axis--) {
        const double *edges = mesh->edges[axis];
        if (point.at[axis] < edges[0] || point.at[axis] > edges[mesh->size[axis]])
            return NONE;
        int along = 0;
        while (point.at[axis] > edges[along + 1])
            along++;
        bin = bin * mesh->size[axis] + along;
    }
    return bin;
}

void describe_field(const mote_transport *run, int index, const mote_dataset *grid, vector3 point,
                    mote_error *words)
{
    const model_filter *filter = filter_of_grid(&run->model, index);
    const int bin = bin_at(&run->model.meshes[filter->target],
                           vector_minus(point, vector_of(filter->translation)));
    if (bin == NONE) {
        SAY(words, "%s", "outside the mesh");
        return;
    }
    /* A curved bin is drawn as several cells. */
    const mote_array *bins = mote_dataset_find(grid, "mesh_bin");
    size_t cell = bins ? 0 : (size_t)bin;
    while (bins && ((const int32_t *)bins->values)[cell] != bin)
        cell++;
    const mote_array *field = &grid->arrays[0], *relative_error = &grid->arrays[1];
    SAY(words, "%s = %.4g ± %.3g%%", field->name, ((const double *)field->values)[cell],
        100 * ((const double *)relative_error->values)[cell]);
}

/* ---- The run ---- */

void describe_progress(const mote_transport *run, mote_error *words)
{
    const mote_transport_progress progress = mote_transport_get_progress(run);
    if (progress.trials_left > 0)
        SAY(words, ": %d trials for weight windows", progress.trials_left);
    else
        SAY(words, ": %d of %d batches", progress.batches_done, progress.batches);
}

void describe_result(mote_transport *run, mote_error *words)
{
    const mote_transport_progress progress = mote_transport_get_progress(run);
    const mote_transport_summary summary = mote_transport_summarize(run);
    if (progress.batches_done == 0)
        SAY(words, "none yet; %lld neutrons a batch", (long long)summary.particles);
    else if (progress.batches_done <= progress.inactive)
        SAY(words, "preview until batch %d", progress.inactive + 1);
    else if (summary.is_eigenvalue)
        SAY(words, "k = %.5f ± %.5f", summary.k.mean, summary.k.std_dev);
    else
        SAY(words, "leakage = %.4g ± %.2g", summary.leakage.mean, summary.leakage.std_dev);
}
