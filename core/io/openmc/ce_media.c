/* The thermal scattering tables that bind a material's nuclides. */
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
