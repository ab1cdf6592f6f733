/* Edits to what cells hold: materials, densities and temperatures. Each checks all of its values
 * before it changes any. */
#include "core/base/plain_mode.h"
#include "core/transport/edit/edits.h"
#include "core/transport/media/media.h"

#include <math.h>

static double *property_of(cell_state *state, mote_property property)
{
    return property == MOTE_DENSITY ? &state->density : &state->temperature;
}

static mote_status check_property(mote_property property, mote_error *error)
{
    if (property == MOTE_DENSITY || property == MOTE_TEMPERATURE)
        return MOTE_OK;
    return MOTE_FAIL(error, MOTE_BAD_SETTING, "a property is the density or the temperature");
}

/* Void takes any value, and has no use for it. */
static mote_status check_value(const transport_model *model, int material, mote_property property,
                               double value, mote_error *error)
{
    if (!(value >= 0 && value <= 1e30))
        return MOTE_FAIL(error, MOTE_BAD_SETTING, "%g cannot be a %s", value,
                         property == MOTE_DENSITY ? "density" : "temperature");
    return property == MOTE_DENSITY || material == NONE
               ? MOTE_OK
               : check_temperature(&model->materials[material], value, error);
}

static mote_status blame_instance(const model_cell *cell, size_t instance, mote_status status,
                                  mote_error *error)
{
    return MOTE_FAIL(error, status, "cell %d, instance %zu: %s", cell->id, instance,
                     error ? error->message : "");
}

static mote_status check_state(const transport_model *model, const model_cell *cell,
                               size_t instance, cell_state state, mote_error *error)
{
    state = resolve_state(model, state);
    mote_status status =
        check_value(model, state.material, MOTE_TEMPERATURE, state.temperature, error);
    return status == MOTE_OK ? MOTE_OK : blame_instance(cell, instance, status, error);
}

static cell_state state_of(const model_cell *cell, size_t instance)
{
    return cell->states[cell->medium_count > 1 ? instance : 0];
}

/* Gives each instance a state of its own. */
static mote_status spread_cell(model_edits *edits, model_cell *cell, mote_error *error)
{
    int count = instance_count(&edits->draft, cell);
    if (cell->medium_count >= count)
        return MOTE_OK;
    if (count > MAX_ZONES)
        return MOTE_FAIL(error, MOTE_UNSUPPORTED,
                         "cell %d has %d instances, and at most %d can be told apart", cell->id,
                         count, MAX_ZONES);
    cell_state *states = NULL;
    int *media = NULL;
    ARENA_NEW(&edits->draft.memory, states, count, error);
    ARENA_NEW(&edits->draft.memory, media, count, error);
    for (int i = 0; i < count; i++)
        states[i] = cell->states[0];
    cell->states = states;
    cell->media = media;
    cell->medium_count = count;
    edits->change.has_new_shape = true;
    return MOTE_OK;
}

static mote_status find_material_cell(const mote_transport *run, int id, int *index,
                                      mote_error *error)
{
    MOTE_TRY(find_cell(run, id, index, error));
    if (present_model(run)->cells[*index].fill_kind == FILL_MATERIAL)
        return MOTE_OK;
    return MOTE_FAIL(error, MOTE_BAD_SETTING,
                     "cell %d is filled with other cells, and only they can hold a material", id);
}

mote_status mote_transport_set_material(mote_transport *run, int material, mote_property property,
                                        double value, mote_error *error)
{
    int index = NONE;
    transport_model *draft = NULL;
    MOTE_TRY(check_property(property, error));
    MOTE_TRY(find_material(run, material, &index, error));
    MOTE_TRY(check_value(present_model(run), index, property, value, error));
    MOTE_TRY(open_draft(run, &draft, error));
    model_material *edited = &draft->materials[index];
    *(property == MOTE_DENSITY ? &edited->density : &edited->temperature) = value;
    for (int i = 0; i < edited->component_count; i++)
        edited->component_densities[i] =
            edited->recipe->parts[i].fraction * (edited->density * edited->recipe->atoms_per_unit);
    return MOTE_OK;
}

mote_status mote_transport_set_instances(mote_transport *run, int cell, mote_property property,
                                         const double *values, size_t count, mote_error *error)
{
    int index = NONE;
    MOTE_TRY(check_property(property, error));
    MOTE_TRY(find_material_cell(run, cell, &index, error));
    const transport_model *model = present_model(run);
    const model_cell *present = &model->cells[index];
    if (count == 0 || (count != 1 && count != (size_t)instance_count(model, present)))
        return MOTE_FAIL(error, MOTE_BAD_SETTING, "cell %d has %d instances, but %zu values came",
                         cell, instance_count(model, present), count);
    size_t states = count > 1 ? count : (size_t)present->medium_count;
    for (size_t i = 0; i < states; i++) {
        mote_status status = values[i % count] == MOTE_AS_MATERIAL
                                 ? MOTE_OK
                                 : check_value(model, state_of(present, i).material, property,
                                               values[i % count], error);
        if (status != MOTE_OK)
            return blame_instance(present, i, status, error);
    }
    transport_model *draft = NULL;
    MOTE_TRY(open_draft(run, &draft, error));
    if (count > 1)
        MOTE_TRY(spread_cell(run->edits, &draft->cells[index], error));
    for (size_t i = 0; i < states; i++)
        *property_of(&draft->cells[index].states[i], property) = values[i % count];
    return MOTE_OK;
}

mote_status mote_transport_set_fill(mote_transport *run, int cell, int instance, int material,
                                    mote_error *error)
{
    int index = NONE;
    int filling = NONE;
    MOTE_TRY(find_material_cell(run, cell, &index, error));
    if (material != MOTE_VOID)
        MOTE_TRY(find_material(run, material, &filling, error));
    const transport_model *model = present_model(run);
    const model_cell *present = &model->cells[index];
    bool is_one = instance != MOTE_ALL_INSTANCES;
    if (is_one && (instance < 0 || instance >= instance_count(model, present)))
        return MOTE_FAIL(error, MOTE_BAD_SETTING, "cell %d has %d instances, so no instance %d",
                         cell, instance_count(model, present), instance);
    size_t first = is_one ? (size_t)instance : 0;
    size_t end = is_one ? first + 1 : (size_t)present->medium_count;
    for (size_t i = first; i < end; i++)
        MOTE_TRY(check_state(model, present, i,
                             (cell_state){filling, state_of(present, i).temperature, NONE}, error));
    transport_model *draft = NULL;
    MOTE_TRY(open_draft(run, &draft, error));
    if (is_one)
        MOTE_TRY(spread_cell(run->edits, &draft->cells[index], error));
    for (cell_state *state = draft->cells[index].states + first;
         state < draft->cells[index].states + end; state++)
        if (state->material != filling) {
            *state = (cell_state){filling, state->temperature, NONE};
            run->edits->change.moves_fuel = true;
        }
    return MOTE_OK;
}

/* ---- Fields on a mesh ---- */

typedef struct {
    int material;
    mote_property property;
    const double *values;
    const overlap *overlaps, *end;
} mesh_field;

/* Steps past the overlaps of one instance. The sum is about its first value, so that an even field
 * gives exactly its own. */
static double take_mean(const mesh_field *field, const overlap **at)
{
    const overlap *first = *at;
    double base = field->values[first->bin];
    double rise = 0;
    for (; *at < field->end && (*at)->cell == first->cell && (*at)->instance == first->instance;
         (*at)++)
        rise += (*at)->share * (field->values[(*at)->bin] - base);
    return base + rise;
}

typedef enum { CHECK_FIELD, SPREAD_CELLS, APPLY_FIELD } field_step;

static mote_status walk_field(model_edits *edits, const mesh_field *field, field_step step,
                              mote_error *error)
{
    bool is_reached = false;
    for (const overlap *at = field->overlaps; at < field->end;) {
        model_cell *cell = &edits->draft.cells[at->cell];
        size_t instance = (size_t)at->instance;
        double mean = take_mean(field, &at);
        if (state_of(cell, instance).material != field->material)
            continue;
        is_reached = true;
        mote_status status = MOTE_OK;
        if (step == CHECK_FIELD)
            status = check_value(&edits->draft, field->material, field->property, mean, error);
        else if (step == SPREAD_CELLS)
            status = spread_cell(edits, cell, error);
        else
            *property_of(&cell->states[instance], field->property) = mean;
        if (status != MOTE_OK)
            return blame_instance(cell, instance, status, error);
    }
    return is_reached ? MOTE_OK
                      : MOTE_FAIL(error, MOTE_BAD_SETTING, "none of material %d lies in the mesh",
                                  edits->draft.materials[field->material].id);
}

static mote_status apply_field(mote_transport *run, int mesh, mesh_field *field, mote_error *error)
{
    size_t count = 0;
    transport_model *draft = NULL;
    MOTE_TRY(open_draft(run, &draft, error));
    MOTE_TRY(find_overlaps(run, mesh, &field->overlaps, &count, error));
    field->end = field->overlaps + count;
    for (field_step step = CHECK_FIELD; step <= APPLY_FIELD; step++)
        MOTE_TRY(walk_field(run->edits, field, step, error));
    return MOTE_OK;
}

mote_status mote_transport_set_field(mote_transport *run, int material, mote_property property,
                                     int mesh, const double *values, size_t count,
                                     mote_error *error)
{
    mesh_field field = {.property = property, .values = values};
    int index = NONE;
    MOTE_TRY(check_property(property, error));
    MOTE_TRY(find_material(run, material, &field.material, error));
    MOTE_TRY(find_mesh(run, mesh, &index, error));
    size_t cells = mesh_cell_count(&present_model(run)->meshes[index]);
    if (count != cells)
        return MOTE_FAIL(error, MOTE_BAD_SETTING, "mesh %d has %zu cells, but %zu values came",
                         mesh, cells, count);
    bool had_draft = present_model(run) != &run->model;
    host_mode host = plain_mode_enter();
    mote_status status = apply_field(run, index, &field, error);
    plain_mode_leave(&host);
    if (status != MOTE_OK && !had_draft)
        mote_transport_drop_edits(run);
    return status;
}
