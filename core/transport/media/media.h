/* The media that cells make of their materials, at their temperatures and densities. */
#ifndef MOTE_TRANSPORT_MEDIA_MEDIA_H
#define MOTE_TRANSPORT_MEDIA_MEDIA_H

#include "core/transport/media/recipe.h"

/* With its material's values where it has none of its own. */
cell_state resolve_state(const transport_model *model, cell_state state);

/* Gives the model a medium for each distinct state of its cells, still without nuclear data, and
 * points the cells at them. */
mote_status list_media(transport_model *model, mote_error *error);

/* Gives the listed media their nuclear data, which must be loaded. */
mote_status fill_media(transport_model *model, mote_error *error);

/* Each takes a medium whose material, temperature and density are set. */
mote_status fill_continuous_medium(const transport_model *model, arena *memory,
                                   model_medium *medium, mote_error *error);
mote_status fill_multigroup_media(transport_model *model, mote_error *error);

/* ---- Temperatures ---- */

/* By the settings' method, among all of the library's. */
mote_status choose_temperature(const material_recipe *recipe, const temperature_list *list,
                               double kelvin, temperature_choice *choice, mote_error *error);

/* The same, but fails unless the data is loaded. */
mote_status choose_loaded_temperature(const material_recipe *recipe, const temperature_list *list,
                                      double kelvin, temperature_choice *choice, mote_error *error);

/* Whether all of a material's data is loaded for that temperature. */
mote_status check_temperature(const model_material *material, double kelvin, mote_error *error);

#endif
