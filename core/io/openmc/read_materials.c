/* Materials, and the media that cells make of them at their temperatures and densities. */
#include "core/base/digest.h"
#include "core/io/openmc/ce.h"
#include "core/io/openmc/mgxs.h"
#include "core/io/openmc/xml.h"

#include <stdlib.h>

/* Atom/b-cm in 1 g/cm3 of neutrons: Avogadro's number in units of 1e24, over the neutron's mass. */
#define NEUTRONS_PER_GRAM (0.602214076 / 1.00866491595)

typedef struct {
    mgxs_entry **entries;
    ce_component *components; /* in their place, in continuous energy */
    double *weight_ratios;
    double temperature;
    double density; /* atom/b-cm, or the factor on macroscopic data */
    double grams;   /* in a cubic centimetre */
} composition;

mote_status read_material_names(reader *in)
{
    transport_model *model = in->model;
    MOTE_TRY(xml_allow(in, in->materials_node, "material cross_sections multipole_library"));
    MOTE_TRY(xml_index(in, in->materials_node, "material", "material", &in->materials));
    model->material_count = in->materials.count;
    MODEL_NEW(in, model->materials, model->material_count);
    for (int i = 0; i < model->material_count; i++) {
        model->materials[i].id = in->materials.ids[i];
        MOTE_TRY(xml_name(in, in->materials.nodes[i], &model->materials[i].name));
    }
    return MOTE_OK;
}

/* ---- Compositions ---- */

typedef enum { UNIT_SUM, UNIT_MACRO, UNIT_MASS, UNIT_ATOMS } density_unit;

/* Gives a mass in g/cm3, and atoms in atom/b-cm. */
static mote_status read_density(reader *in, const xmlNode *material, density_unit *unit,
                                double *density)
{
    static const struct {
        density_unit unit;
        double factor;
    } units[] = {{UNIT_SUM, 1},     {UNIT_MACRO, 1}, {UNIT_MASS, 1},      {UNIT_MASS, 1},
                 {UNIT_MASS, 1e-3}, {UNIT_ATOMS, 1}, {UNIT_ATOMS, 1e-24}, {UNIT_ATOMS, 1e-24}};
    const xmlNode *node = xml_child(material, "density");
    if (!node)
        return XML_BAD(in, material, NULL, "lacks <density>");
    MOTE_TRY(xml_allow(in, node, "value units"));
    MOTE_TRY(xml_require(in, node, "units"));
    int choice = 0;
    MOTE_TRY(xml_choice(in, node, "units", "sum macro g/cm3 g/cc kg/m3 atom/b-cm atom/cm3 atom/cc",
                        &choice));
    *unit = units[choice].unit;
    *density = 1;
    if (*unit > UNIT_MACRO)
        MOTE_TRY(xml_require(in, node, "value"));
    MOTE_TRY(xml_amount(in, node, "value", density));
    *density *= units[choice].factor;
    return MOTE_OK;
}

static mote_status find_component(reader *in, int index, int position, const char *name,
                                  composition *recipe)
{
    const xmlNode *node = in->materials.nodes[index];
    const char **kept_name = &in->model->materials[index].component_names[position];
    if (in->model->is_continuous) {
        ce_entry **entry = &recipe->components[position].nuclide;
        MOTE_TRY(ce_find(in, node, CE_NUCLIDE, name, entry));
        *kept_name = (*entry)->name;
        recipe->weight_ratios[position] = (*entry)->weight_ratio;
        return MOTE_OK;
    }
    mgxs_entry **entry = &recipe->entries[position];
    MOTE_TRY(mgxs_find(in, node, name, entry));
    *kept_name = (*entry)->name;
    recipe->weight_ratios[position] = (*entry)->weight_ratio;
    return MOTE_OK;
}

/* Leaves each component's fraction in its density. */
static mote_status read_components(reader *in, int index, composition *recipe, bool is_by_weight)
{
    const xmlNode *parent = in->materials.nodes[index];
    model_material *material = &in->model->materials[index];
    const char *fraction = is_by_weight ? "wo" : "ao";
    const xmlNode *node = xml_child(parent, "nuclide macroscopic");
    for (int i = 0; node; i++, node = xml_next(node, "nuclide macroscopic")) {
        MOTE_TRY(xml_allow(in, node, "name ao wo"));
        MOTE_TRY(xml_require(in, node, "name"));
        MOTE_TRY(find_component(in, index, i, xml_text(node, "name"), recipe));
        material->component_densities[i] = 1;
        if (xml_text(node, is_by_weight ? "ao" : "wo"))
            return XML_BAD(in, parent, NULL, "mixes atom and weight fractions");
        if (material->component_count > 1)
            MOTE_TRY(xml_require(in, node, fraction));
        MOTE_TRY(xml_amount(in, node, fraction, &material->component_densities[i]));
    }
    return MOTE_OK;
}

static mote_status fractions_to_densities(reader *in, int index, composition *recipe,
                                          bool is_by_weight, density_unit unit)
{
    const xmlNode *node = in->materials.nodes[index];
    model_material *material = &in->model->materials[index];
    double *values = material->component_densities;
    double listed = 0;
    double atoms = 0;
    double mass = 0;
    for (int i = 0; i < material->component_count; i++) {
        double ratio = recipe->weight_ratios[i];
        if ((is_by_weight || unit == UNIT_MASS) && ratio <= 0)
            return XML_BAD(in, node, NULL,
                           "is given by mass, but %s has no atomic weight for \"%s\"",
                           in->library->file.path, recipe->entries[i]->name);
        listed += values[i];
        values[i] /= is_by_weight ? ratio : 1;
        atoms += values[i];
        mass += values[i] * ratio;
    }
    if (atoms <= 0)
        return XML_BAD(in, node, NULL, "has fractions that are all zero");
    if (unit == UNIT_SUM)
        recipe->density = listed;
    if (unit == UNIT_MASS || (unit == UNIT_SUM && is_by_weight))
        recipe->density *= NEUTRONS_PER_GRAM * atoms / mass;
    recipe->grams = recipe->density * mass / atoms / NEUTRONS_PER_GRAM;
    for (int i = 0; i < material->component_count; i++)
        values[i] = values[i] / atoms * recipe->density;
    digest_bytes(&in->model->digest, values, (size_t)material->component_count * sizeof *values);
    return MOTE_OK;
}

static mote_status read_composition(reader *in, int index, composition *recipe)
{
    const xmlNode *node = in->materials.nodes[index];
    model_material *material = &in->model->materials[index];
    MOTE_TRY(xml_allow(in, node,
                       "id name depletable volume temperature density nuclide macroscopic sab"));
    recipe->temperature = in->data.default_temperature;
    MOTE_TRY(xml_amount(in, node, "temperature", &recipe->temperature));
    density_unit unit = UNIT_SUM;
    MOTE_TRY(read_density(in, node, &unit, &recipe->density));
    int count = material->component_count = xml_count(node, "nuclide macroscopic");
    material->is_macroscopic = xml_child(node, "macroscopic") != NULL;
    if (count == 0)
        return XML_BAD(in, node, NULL, "has no nuclides and no macroscopic data");
    if (in->model->is_continuous && (material->is_macroscopic || unit == UNIT_MACRO))
        return XML_BAD(in, node, NULL,
                       "has macroscopic data, which needs <energy_mode>multi-group</energy_mode>");
    if (material->is_macroscopic && unit != UNIT_MACRO)
        return XML_BAD(in, node, "density", "has macroscopic data, so its units must be \"macro\"");
    if (unit == UNIT_MACRO && count > 1)
        return XML_BAD(in, node, NULL,
                       "has the units \"macro\", so it can hold only one set of data");
    SCRATCH_NEW(in, recipe->entries, count);
    SCRATCH_NEW(in, recipe->components, count);
    SCRATCH_NEW(in, recipe->weight_ratios, count);
    MODEL_NEW(in, material->component_names, count);
    MODEL_NEW(in, material->component_densities, count);
    bool is_by_weight = xml_text(xml_child(node, "nuclide"), "wo") != NULL;
    MOTE_TRY(read_components(in, index, recipe, is_by_weight));
    /* Multigroup data has thermal scattering built in, so there <sab> changes nothing. */
    if (in->model->is_continuous)
        MOTE_TRY(ce_bind_components(in, index, recipe->components));
    return fractions_to_densities(in, index, recipe, is_by_weight && unit != UNIT_MACRO, unit);
}

/* ---- Media ---- */

/* A cell instance's wish for a medium. */
typedef struct {
    int material;
    double temperature, density_factor;
    int *medium;
} medium_request;

static int compare_requests(const void *first, const void *second)
{
    const medium_request *a = first;
    const medium_request *b = second;
    if (a->material != b->material)
        return a->material - b->material;
    if (a->temperature != b->temperature)
        return a->temperature < b->temperature ? -1 : 1;
    return (a->density_factor > b->density_factor) - (a->density_factor < b->density_factor);
}

/* Reads a list with one value, or one for each instance, and gives the cell room for as many. */
static mote_status read_by_instance(reader *in, int index, const char *field, number_list *list)
{
    const xmlNode *node = in->cells.nodes[index];
    model_cell *cell = &in->model->cells[index];
    int instances = in->model->universes[cell->universe].instance_count;
    MOTE_TRY(xml_numbers(in, node, field, list));
    for (int i = 0; i < list->count; i++)
        if (list->values[i] < 0)
            return XML_BAD(in, node, field, "has a negative %s", field);
    if (list->count > 1 && list->count != instances)
        return XML_BAD(in, node, field, "lists %d values of %s for %d instances", list->count,
                       field, instances);
    if (list->count <= cell->medium_count)
        return MOTE_OK;
    int material = cell->media[0];
    cell->medium_count = list->count;
    MODEL_NEW(in, cell->media, list->count);
    for (int i = 0; i < list->count; i++)
        cell->media[i] = material;
    return MOTE_OK;
}

static mote_status collect_requests(reader *in, const composition *recipes,
                                    medium_request **requests, size_t *count)
{
    transport_model *model = in->model;
    number_list *temperatures = NULL;
    number_list *densities = NULL;
    SCRATCH_NEW(in, temperatures, model->cell_count);
    SCRATCH_NEW(in, densities, model->cell_count);
    size_t room = 0;
    for (int i = 0; i < model->cell_count; i++) {
        MOTE_TRY(read_by_instance(in, i, "temperature", &temperatures[i]));
        MOTE_TRY(read_by_instance(in, i, "density", &densities[i]));
        room += (size_t)model->cells[i].medium_count;
    }
    SCRATCH_NEW(in, *requests, room);
    for (int i = 0; i < model->cell_count; i++)
        for (int instance = 0; instance < model->cells[i].medium_count; instance++) {
            int *medium = &model->cells[i].media[instance];
            if (*medium == NONE)
                continue;
            const composition *recipe = &recipes[*medium];
            medium_request request = {*medium, recipe->temperature, 1, medium};
            if (temperatures[i].count)
                request.temperature = temperatures[i].values[instance % temperatures[i].count];
            double own = model->is_continuous ? recipe->grams : recipe->density;
            if (densities[i].count && own > 0)
                request.density_factor = densities[i].values[instance % densities[i].count] / own;
            (*requests)[(*count)++] = request;
        }
    return MOTE_OK;
}

static mote_status add_parts(reader *in, const medium_request *request, mgxs_entry *entry,
                             double density, mgxs_part *parts, int *count)
{
    temperature_choice choice;
    MOTE_TRY(choose_temperature(in, request->material, &entry->temperatures, request->temperature,
                                &choice));
    double share_above = choice.share_above;
    for (int side = 0; side <= (share_above > 0); side++) {
        library_temperature *temperature = &entry->temperatures.items[choice.index + side];
        MOTE_TRY(mgxs_load(in, entry, temperature));
        parts[(*count)++] =
            (mgxs_part){entry, temperature->data, density * (side ? share_above : 1 - share_above)};
    }
    return MOTE_OK;
}

static mote_status make_medium(reader *in, const composition *recipe, const medium_request *request,
                               model_medium *medium)
{
    const model_material *material = &in->model->materials[request->material];
    medium->material = request->material;
    medium->temperature = request->temperature;
    if (in->model->is_continuous)
        return ce_fill_medium(in, recipe->components, request->density_factor, medium);
    mgxs_part *parts = NULL;
    int count = 0;
    SCRATCH_NEW(in, parts, 2 * material->component_count);
    for (int i = 0; i < material->component_count; i++)
        MOTE_TRY(add_parts(in, request, recipe->entries[i],
                           material->component_densities[i] * request->density_factor, parts,
                           &count));
    return mgxs_mix(in, in->materials.nodes[request->material], parts, count, medium);
}

mote_status read_media(reader *in)
{
    transport_model *model = in->model;
    composition *recipes = NULL;
    SCRATCH_NEW(in, recipes, model->material_count);
    for (int i = 0; i < model->material_count; i++)
        MOTE_TRY(read_composition(in, i, &recipes[i]));
    medium_request *requests = NULL;
    size_t count = 0;
    MOTE_TRY(collect_requests(in, recipes, &requests, &count));
    qsort(requests, count, sizeof *requests, compare_requests);
    MODEL_NEW(in, model->media, count);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || compare_requests(&requests[i - 1], &requests[i]) != 0)
            MOTE_TRY(make_medium(in, &recipes[requests[i].material], &requests[i],
                                 &model->media[model->medium_count++]));
        *requests[i].medium = model->medium_count - 1;
    }
    return MOTE_OK;
}
