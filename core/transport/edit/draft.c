/* A draft has its own copy of all that an edit or a restart writes to, so that the model that it
 * replaces can be freed. The rest it shares with the model as it was read. */
#include "core/transport/edit/edits.h"

#include <stdlib.h>
#include <string.h>

/* Moves an array into the draft's memory. */
#define OWN(draft, array, count, error)                                                            \
    do {                                                                                           \
        const void *shared_ = (array);                                                             \
        ARENA_NEW(&(draft)->memory, array, count, error);                                          \
        if (shared_)                                                                               \
            memcpy((array), shared_, (size_t)(count) * sizeof *(array));                           \
    } while (0)

static mote_status own_materials(transport_model *draft, mote_error *error)
{
    OWN(draft, draft->materials, draft->material_count, error);
    for (int i = 0; i < draft->material_count; i++)
        OWN(draft, draft->materials[i].component_densities, draft->materials[i].component_count,
            error);
    return MOTE_OK;
}

static mote_status own_cells(transport_model *draft, mote_error *error)
{
    OWN(draft, draft->cells, draft->cell_count, error);
    size_t count = 0;
    for (int i = 0; i < draft->cell_count; i++)
        count += (size_t)draft->cells[i].medium_count;
    cell_state *states = NULL;
    int *media = NULL;
    ARENA_NEW(&draft->memory, states, count, error);
    ARENA_NEW(&draft->memory, media, count, error);
    for (model_cell *cell = draft->cells; cell < draft->cells + draft->cell_count; cell++) {
        cell->states = memcpy(states, cell->states, (size_t)cell->medium_count * sizeof *states);
        cell->media = media;
        states += cell->medium_count;
        media += cell->medium_count;
    }
    return MOTE_OK;
}

/* The only distributions with arrays that an edit makes are constants. */
static mote_status own_sources(transport_model *draft, mote_error *error)
{
    OWN(draft, draft->sources, draft->source_count, error);
    for (model_source *source = draft->sources; source < draft->sources + draft->source_count;
         source++) {
        model_distribution *laws[] = {&source->coordinates[0], &source->coordinates[1],
                                      &source->coordinates[2], &source->mu, &source->energy};
        for (size_t i = 0; i < sizeof laws / sizeof laws[0]; i++) {
            if (laws[i]->kind != DISTRIBUTION_DISCRETE || laws[i]->count != 1)
                continue;
            OWN(draft, laws[i]->x, 1, error);
            OWN(draft, laws[i]->p, 1, error);
        }
    }
    return MOTE_OK;
}

static mote_status own_tallies(transport_model *draft, mote_error *error)
{
    OWN(draft, draft->meshes, draft->mesh_count, error);
    for (model_mesh *mesh = draft->meshes; mesh < draft->meshes + draft->mesh_count; mesh++)
        for (int axis = 0; axis < mesh->dimensions; axis++)
            OWN(draft, mesh->edges[axis], (size_t)mesh->size[axis] + 1, error);
    OWN(draft, draft->filters, draft->filter_count, error);
    OWN(draft, draft->tallies, draft->tally_count, error);
    for (model_tally *tally = draft->tallies; tally < draft->tallies + draft->tally_count;
         tally++) {
        OWN(draft, tally->filters, tally->filter_count, error);
        OWN(draft, tally->nuclides, tally->nuclide_count, error);
        OWN(draft, tally->scores, tally->score_count, error);
    }
    return MOTE_OK;
}

static mote_status copy_model(const mote_transport *run, transport_model *draft, mote_error *error)
{
    *draft = run->model;
    draft->memory = (arena){0};
    draft->mesh_count = run->own_mesh_count;
    draft->filter_count = run->own_filter_count;
    draft->tally_count = run->own_tally_count;
    draft->window_count = run->own_window_count;
    draft->medium_count = 0;
    draft->media = NULL;
    OWN(draft, draft->surfaces, draft->surface_count, error);
    OWN(draft, draft->windows, draft->window_count, error);
    MOTE_TRY(own_materials(draft, error));
    MOTE_TRY(own_cells(draft, error));
    MOTE_TRY(own_sources(draft, error));
    return own_tallies(draft, error);
}

const transport_model *present_model(const mote_transport *run)
{
    return run->edits && run->edits->has_draft ? &run->edits->draft : &run->model;
}

mote_status open_draft(mote_transport *run, transport_model **draft, mote_error *error)
{
    if (!run->edits && !(run->edits = calloc(1, sizeof *run->edits)))
        return MOTE_FAIL(error, MOTE_NO_MEMORY, "out of memory");
    model_edits *edits = run->edits;
    *draft = &edits->draft;
    if (edits->has_draft)
        return MOTE_OK;
    mote_status status = copy_model(run, *draft, error);
    edits->has_draft = status == MOTE_OK;
    edits->has_new_surfaces = false;
    edits->change = (model_change){0};
    if (status != MOTE_OK)
        arena_free(&edits->draft.memory);
    return status;
}

void mote_transport_drop_edits(mote_transport *run)
{
    model_edits *edits = run->edits;
    if (!edits || !edits->has_draft)
        return;
    if (edits->change.has_new_shape)
        forget_overlaps(edits);
    arena_free(&edits->draft.memory);
    edits->has_draft = false;
}

void free_edits(model_edits *edits)
{
    if (!edits)
        return;
    forget_overlaps(edits);
    arena_free(&edits->draft.memory);
    arena_free(&edits->file_memory);
    free(edits);
}
