#include "core/source/transport/words.h"

#include "core/base/exact_math.h"
#include "core/transport/plain/locate.h"
#include "core/transport/run/results.h"

#include <string.h>

#define SAY(words, format, ...) error_format(words, "%s" format, (words)->message, __VA_ARGS__)

static void say_name(mote_error *words, const char *noun, int id, const char *name)
{
    SAY(words, "%s %d%s%s%s", noun, id, *name ? " (" : "", name, *name ? ")" : "");
}

/* ---- The geometry at a point ---- */

/* With OpenMC's indices. */
static void say_tile(mote_error *words, const model_lattice *lattice, int tile)
{
    const int *size = lattice->size;
    const int middle = lattice->shape == LATTICE_RECTANGULAR ? 0 : size[0] / 2;
    say_name(words, " > lattice", lattice->id, lattice->name);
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
            SAY(words, "OVERLAP of cells %d and %d\n", model->cells[level->cell].id,
                model->cells[*cell].id);
}

static void say_contents(mote_error *words, const plain_locator *locator, const plain_path *path)
{
    const transport_model *model = locator->model;
    const model_cell *cell = &model->cells[path->levels[path->depth - 1].cell];
    const int medium = plain_medium(locator, path);
    if (medium == NONE) {
        SAY(words, "%s", "Void");
    } else {
        const model_material *material = &model->materials[model->media[medium].material];
        say_name(words, "Material", material->id, material->name);
    }
    say_name(words, "\nCell", cell->id, cell->name);
    if (model->universes[cell->universe].instance_count > 1)
        SAY(words, ", instance %lld", (long long)plain_instance(locator, path));
}

mote_status describe_point(const transport_model *model, vector3 point, mote_error *words,
                           mote_error *error)
{
    arena scratch = {0};
    plain_locator locator;
    plain_path path = {0};
    const mote_status status = plain_locator_create(model, &scratch, &locator, error);
    const bool is_in_cell = status == MOTE_OK && plain_locate(&locator, point, &path);
    for (int i = 0; i < path.depth; i++)
        say_overlaps(words, &locator, &path.levels[i]);
    if (is_in_cell)
        say_contents(words, &locator, &path);
    else
        SAY(words, "%s", "No cell: a gap, or outside the model");
    for (int i = 0; i < path.depth - is_in_cell; i++) {
        const model_cell *cell = &model->cells[path.levels[i].cell];
        SAY(words, "%s %d", i ? " > cell" : "\nIn cell", cell->id);
        if (cell->fill_kind == FILL_LATTICE)
            say_tile(words, &model->lattices[cell->fill], path.levels[i].tile);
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
    enum { MOST_SHOWN = 8 };
    const model_filter *filter = filter_of_grid(&run->model, index);
    const int bin = bin_at(&run->model.meshes[filter->target],
                           vector_minus(point, vector_of(filter->translation)));
    if (bin == NONE) {
        SAY(words, "%s", "\nOutside the mesh");
        return;
    }
    /* A curved bin is drawn as several cells. */
    const mote_array *bins = mote_dataset_find(grid, "mesh_bin");
    size_t cell = bins ? 0 : (size_t)bin;
    while (bins && ((const int32_t *)bins->values)[cell] != bin)
        cell++;
    for (int i = 0; i + 1 < grid->array_count && i < 2 * MOST_SHOWN; i += 2) {
        const mote_array *field = &grid->arrays[i];
        if (!strstr(field[1].name, "_rel_err"))
            break;
        SAY(words, "\n%s = %.4g ± %.2g%% %s", field->name, ((const double *)field->values)[cell],
            100 * ((const double *)field[1].values)[cell], field->unit);
    }
}

/* ---- The run ---- */

void describe_progress(mote_transport *run, mote_error *words)
{
    const mote_transport_progress progress = mote_transport_get_progress(run);
    const mote_transport_summary summary = mote_transport_summarize(run);
    SAY(words, "\n%d of %d batches of %lld neutrons", progress.batches_done, progress.batches,
        (long long)summary.particles);
    if (progress.trials_left > 0)
        SAY(words, "\nFirst, %d trials generate weight windows", progress.trials_left);
    else if (progress.batches_done <= progress.inactive && progress.inactive > 0)
        SAY(words, "\nThe first %d are inactive%s", progress.inactive,
            progress.batches_done ? ": the picture is of one alone" : "");
    else if (summary.is_eigenvalue && isfinite(summary.k.std_dev))
        SAY(words, "\nk = %.5f ± %.5f", summary.k.mean, summary.k.std_dev);
    else if (!summary.is_eigenvalue && isfinite(summary.leakage.std_dev))
        SAY(words, "\nLeakage = %.4g ± %.2g", summary.leakage.mean, summary.leakage.std_dev);
}
