/* What a material is made of, kept with the model so that its media can be made again, at other
 * temperatures and densities, without the library's files. */
#ifndef MOTE_TRANSPORT_MEDIA_RECIPE_H
#define MOTE_TRANSPORT_MEDIA_RECIPE_H

#include "core/transport/model.h"

/* One nuclide, or one macroscopic set, at one temperature. Matrices are [from][to]. */
typedef struct mgxs_data {
    double *total, *absorption, *fission, *kappa_fission;
    double *nu_scatter, *multiplicity;
    /* Fission neutrons come in families: prompt, then each delayed group. */
    double *yields;  /* [family][from]: nu-fission */
    double *spectra; /* [family][from][to], each row normalised or zero */
    double *angles;  /* [from][to][angle_count], each of mean 1 or all zero; NULL if isotropic */
} mgxs_data;

typedef struct {
    double kt, kelvin;
    char group[32];
    bool is_used;    /* and so loaded, once the model is read */
    mgxs_data *data; /* multigroup */
} library_temperature;

typedef struct {
    const char *name, *path; /* of the data, and of its file */
    int count;
    library_temperature *items; /* ascending */
} temperature_list;

typedef struct {
    double fraction; /* of the material's atoms */
    int nuclide;     /* among the model's; in multigroup NONE unless a tally names it */
    temperature_list temperatures;
    /* Continuous energy. */
    int thermal; /* or NONE */
    double thermal_fraction;
    temperature_list thermal_temperatures;
    /* Multigroup. */
    bool is_fissionable, is_angle_histogram;
    int angle_count; /* 0 if isotropic */
} recipe_part;

struct material_recipe {
    const char *subject;   /* what a message about the material starts with */
    double atoms_per_unit; /* atom/b-cm at a density of 1 */
    bool interpolates_temperature;
    double temperature_tolerance;
    int family_count;   /* multigroup */
    recipe_part *parts; /* one for each component */
};

#endif
