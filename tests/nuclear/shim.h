/* The continuous-energy kernels' routines, on tables that are compiled as a run compiles them. */
#ifndef MOTE_TESTS_NUCLEAR_SHIM_H
#define MOTE_TESTS_NUCLEAR_SHIM_H

#include "core/transport/model.h"

typedef struct shim_tables shim_tables;

typedef struct {
    float energy, mu, yield;
} shim_neutron;

typedef struct {
    float total, absorption, nu_fission;
    float responses[4];
    int struck; /* the nuclide */
} shim_rates;

/* With all of the model's media. NULL on failure. */
shim_tables *shim_compile(const transport_model *model, mote_error *error);
void shim_free(shim_tables *tables);

/* Each call has random numbers of its own. Counts are multiples of 16. */
void shim_sample_product(shim_tables *tables, const neutron_product *product, float incident,
                         int count, shim_neutron *out);
void shim_sample_thermal(shim_tables *tables, const thermal_temperature *thermal, float incident,
                         int count, shim_neutron *out);
void shim_sample_fission(shim_tables *tables, int nuclide, float incident, int count,
                         shim_neutron *out);
void shim_scatter(shim_tables *tables, int medium, float incident, int count, shim_neutron *out);
void shim_look_up(shim_tables *tables, int medium, const float *energies, int count,
                  shim_rates *out);

#endif
