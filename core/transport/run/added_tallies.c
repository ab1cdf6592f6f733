/* Tallies that the run adds to the model's own: a flux mesh to look at, and the fission power. */
#include "core/transport/bounds.h"
#include "core/transport/run/run.h"

#include <math.h>
#include <string.h>

/* Makes room for one more element, at the end. */
#define GROW(model, array, count, error)                                                           \
    do {                                                                                           \
        const void *earlier_ = (array);                                                            \
        ARENA_NEW(&(model)->memory, array, (count) + 1, error);                                    \
        if (count)                                                                                 \
            memcpy((array), earlier_, (size_t)(count) * sizeof *(array));                          \
        (count)++;                                                                                 \
    } while (0)

static mote_status add_tally(transport_model *model, const char *name, score_kind score, int *index,
                             mote_error *error)
{
    *index = model->tally_count;
    GROW(model, model->tallies, model->tally_count, error);
    model_tally *tally = &model->tallies[*index];
    *tally = (model_tally){.name = name, .nuclide_count = 1, .score_count = 1};
    ARENA_NEW(&model->memory, tally->filters, 1, error);
    ARENA_NEW(&model->memory, tally->nuclides, 1, error);
    ARENA_NEW(&model->memory, tally->scores, 1, error);
    tally->nuclides[0] = NONE;
    tally->scores[0] = score;
    return MOTE_OK;
}

/* ---- The flux mesh ---- */

/* Models use planes this far out, in cm, to mean no limit. */
#define FAR_AWAY 1e8

/* Gives the mesh's dimensions. A model without limits along its last axes is flat; any other open
 * side is closed as far out as the model is wide. */
static int close_bounds(double lower[3], double upper[3])
{
    double width = 0;
    int dimensions = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (lower[axis] > -FAR_AWAY && upper[axis] < FAR_AWAY)
            width = fmax(width, upper[axis] - lower[axis]);
        if (lower[axis] > -FAR_AWAY || upper[axis] < FAR_AWAY)
            dimensions = axis + 1;
    }
    width = width > 0 ? width : 100;
    for (int axis = 0; axis < 3; axis++) {
        if (lower[axis] <= -FAR_AWAY)
            lower[axis] = upper[axis] < FAR_AWAY ? upper[axis] - width : -width / 2;
        if (upper[axis] >= FAR_AWAY || upper[axis] <= lower[axis])
            upper[axis] = lower[axis] + width;
    }
    return dimensions ? dimensions : 3;
}

/* Gives the number of cells, which are as near to cubes as they can be. */
static int divide(model_mesh *mesh, const double widths[3], int along_longest)
{
    enum { FEWEST = 4 };
    double longest = 0;
    for (int axis = 0; axis < mesh->dimensions; axis++)
        longest = fmax(longest, widths[axis]);
    for (int axis = 0; axis < mesh->dimensions; axis++)
        mesh->size[axis] = (int)fmax(FEWEST, round(along_longest * widths[axis] / longest));
    return mesh->size[0] * mesh->size[1] * mesh->size[2];
}

/* With no more cells than a generation has neutrons, each is well scored and costs little. */
static mote_status fit_mesh(transport_model *model, model_mesh *mesh, mote_error *error)
{
    enum { COARSEST = 10, FINEST = 128, MOST_CELLS = 64 * 64 * 64 };
    double lower[3];
    double upper[3];
    MOTE_TRY(model_bounds(model, lower, upper, error));
    *mesh = (model_mesh){.name = "", .dimensions = close_bounds(lower, upper), .size = {1, 1, 1}};
    const double widths[3] = {upper[0] - lower[0], upper[1] - lower[1], upper[2] - lower[2]};
    int64_t most = model->run.particles < MOST_CELLS ? model->run.particles : MOST_CELLS;
    int along_longest = FINEST;
    while (divide(mesh, widths, along_longest) > most && along_longest > COARSEST)
        along_longest--;
    for (int axis = 0; axis < mesh->dimensions; axis++) {
        int size = mesh->size[axis];
        ARENA_NEW(&model->memory, mesh->edges[axis], size + 1, error);
        for (int i = 0; i < size; i++)
            mesh->edges[axis][i] = lower[axis] + i * (widths[axis] / size);
        mesh->edges[axis][size] = upper[axis];
    }
    return MOTE_OK;
}

static mote_status add_flux_mesh(mote_transport *run, mote_error *error)
{
    transport_model *model = &run->model;
    GROW(model, model->meshes, model->mesh_count, error);
    model_mesh *mesh = &model->meshes[model->mesh_count - 1];
    MOTE_TRY(fit_mesh(model, mesh, error));
    GROW(model, model->filters, model->filter_count, error);
    model->filters[model->filter_count - 1] =
        (model_filter){.kind = FILTER_MESH,
                       .bin_count = mesh->size[0] * mesh->size[1] * mesh->size[2],
                       .target = model->mesh_count - 1};
    MOTE_TRY(add_tally(model, "flux mesh", SCORE_FLUX, &run->flux_tally, error));
    model->tallies[run->flux_tally].filter_count = 1;
    model->tallies[run->flux_tally].filters[0] = model->filter_count - 1;
    return MOTE_OK;
}

/* ---- Power ---- */

static bool has_score(const transport_model *model, const model_medium *medium, score_kind score)
{
    for (int group = 0; group < model->group_count; group++)
        if (medium->xs.of_score[score][group] > 0)
            return true;
    return false;
}

static mote_status add_power_tally(mote_transport *run, mote_error *error)
{
    transport_model *model = &run->model;
    if (!model->run.is_eigenvalue)
        return MOTE_FAIL(error, MOTE_BAD_INPUT,
                         "%s has a fixed source, whose strength sets the scale; a power is for "
                         "eigenvalue runs",
                         model->path);
    for (const model_medium *medium = model->media; medium < model->media + model->medium_count;
         medium++)
        if (has_score(model, medium, SCORE_NU_FISSION) &&
            !has_score(model, medium, SCORE_KAPPA_FISSION))
            return MOTE_FAIL(error, MOTE_BAD_INPUT,
                             "%s: scaling to a power needs the energy of fission, but the library "
                             "has no kappa-fission for material %d",
                             model->path, model->materials[medium->material].id);
    return add_tally(model, "power", SCORE_KAPPA_FISSION, &run->power_tally, error);
}

mote_status run_add_tallies(mote_transport *run, mote_error *error)
{
    const transport_model *model = &run->model;
    run->own_tally_count = model->tally_count;
    run->flux_tally = run->power_tally = NONE;
    bool has_mesh = false;
    for (int i = 0; i < model->tally_count; i++)
        has_mesh |= tally_filter(model, &model->tallies[i], FILTER_MESH) != NULL;
    if (!has_mesh && run->settings.flux_mesh)
        MOTE_TRY(add_flux_mesh(run, error));
    return run->settings.power > 0 ? add_power_tally(run, error) : MOTE_OK;
}
