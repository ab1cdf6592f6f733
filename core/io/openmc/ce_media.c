/* The nuclides of a medium, each with its temperature and its thermal scattering table. */
#include "core/io/openmc/ce.h"
#include "core/io/openmc/xml.h"

#include <string.h>

static bool can_bind(const ce_entry *thermal, const ce_entry *nuclide)
{
    for (int i = 0; i < thermal->bound_count; i++)
        if (strcmp(thermal->bound_names[i], nuclide->name) == 0)
            return true;
    return false;
}

static mote_status bind_table(reader *in, int index, const xmlNode *node, ce_component *components)
{
    const xmlNode *parent = in->materials.nodes[index];
    model_material *material = &in->model->materials[index];
    ce_entry *thermal = NULL;
    double fraction = 1;
    MOTE_TRY(xml_allow(in, node, "name fraction"));
    MOTE_TRY(xml_require(in, node, "name"));
    MOTE_TRY(xml_amount(in, node, "fraction", &fraction));
    if (fraction > 1)
        return XML_BAD(in, node, NULL, "has a fraction above 1");
    MOTE_TRY(ce_find(in, parent, CE_THERMAL, xml_text(node, "name"), &thermal));
    material->thermal_names[material->thermal_count++] = thermal->name;
    bool has_bound = false;
    for (ce_component *part = components; part < components + material->component_count; part++) {
        if (!can_bind(thermal, part->nuclide))
            continue;
        if (part->thermal)
            return XML_BAD(in, parent, NULL, "has two thermal scattering tables for %s: %s and %s",
                           part->nuclide->name, part->thermal->name, thermal->name);
        *part = (ce_component){part->nuclide, thermal, fraction};
        has_bound = true;
    }
    return has_bound ? MOTE_OK
                     : XML_BAD(in, parent, NULL, "has %s, but no nuclide that it binds, such as %s",
                               thermal->name, thermal->bound_names[0]);
}

mote_status ce_bind_components(reader *in, int material, ce_component *components)
{
    const xmlNode *parent = in->materials.nodes[material];
    MODEL_NEW(in, in->model->materials[material].thermal_names, xml_count(parent, "sab"));
    for (const xmlNode *node = xml_child(parent, "sab"); node; node = xml_next(node, "sab"))
        MOTE_TRY(bind_table(in, material, node, components));
    return MOTE_OK;
}

static mote_status use_temperature(reader *in, const model_medium *medium, ce_entry *entry,
                                   temperature_choice *choice)
{
    MOTE_TRY(choose_temperature(in, medium->material, &entry->temperatures, medium->temperature,
                                choice));
    entry->temperatures.items[choice->index].is_used = true;
    entry->temperatures.items[choice->index + (choice->share_above > 0)].is_used = true;
    return MOTE_OK;
}

static mote_status add_component(reader *in, const ce_component *component, double density,
                                 model_medium *medium)
{
    int nuclide = ce_use(in, CE_NUCLIDE, component->nuclide);
    for (int i = 0; i < medium->nuclide_count; i++)
        if (medium->nuclides[i].nuclide == nuclide) {
            medium->nuclides[i].density += density;
            return MOTE_OK;
        }
    medium_nuclide *part = &medium->nuclides[medium->nuclide_count++];
    *part = (medium_nuclide){.nuclide = nuclide, .density = density, .thermal = NONE};
    MOTE_TRY(use_temperature(in, medium, component->nuclide, &part->temperature));
    if (component->thermal_fraction == 0)
        return MOTE_OK;
    part->thermal = ce_use(in, CE_THERMAL, component->thermal);
    part->thermal_fraction = component->thermal_fraction;
    return use_temperature(in, medium, component->thermal, &part->thermal_temperature);
}

mote_status ce_fill_medium(reader *in, const ce_component *components, double density_factor,
                           model_medium *medium)
{
    const model_material *material = &in->model->materials[medium->material];
    MODEL_NEW(in, medium->nuclides, material->component_count);
    for (int i = 0; i < material->component_count; i++) {
        double density = material->component_densities[i] * density_factor;
        if (density > 0)
            MOTE_TRY(add_component(in, &components[i], density, medium));
    }
    return MOTE_OK;
}
