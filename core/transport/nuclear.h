/* Continuous-energy neutron data, as in OpenMC's HDF5 libraries. The reader has checked it: values
 * are finite, grids do not fall (a point may repeat, at a step), counts are at least 1 unless a
 * field says otherwise, and indices are in range. Only the temperatures that the model uses are
 * here, and only neutrons among the products. Energies are in eV and cross sections in barns. */
#ifndef MOTE_TRANSPORT_NUCLEAR_H
#define MOTE_TRANSPORT_NUCLEAR_H

#include <stdbool.h>

/* ENDF's numbers for the reactions that are treated apart. */
enum {
    MT_TOTAL = 1,
    MT_ELASTIC = 2,
    MT_FISSION = 18,
    MT_CAPTURE = 102,
    MT_HEATING = 301,      /* eV barn */
    MT_DAMAGE = 444,       /* eV barn */
    MT_HEATING_LOCAL = 901 /* eV barn */
};

/* ---- Functions and distributions ---- */

/* ENDF's numbers again. */
typedef enum {
    INTERPOLATE_HISTOGRAM = 1,
    INTERPOLATE_LINEAR = 2,
    INTERPOLATE_LOG_X = 3, /* y is linear in ln x */
    INTERPOLATE_LOG_Y = 4, /* ln y is linear in x */
    INTERPOLATE_LOG_LOG = 5
} interpolation_law;

/* A table, constant beyond its ends, or a polynomial. */
typedef struct {
    int count;               /* 0 if the library has no such function */
    double *x;               /* NULL for a polynomial */
    double *y;               /* or the coefficients, from the constant up */
    interpolation_law *laws; /* from each point to the next */
} energy_function;

/* A density at points, with its running integral as the library stores it: that starts near 0 and
 * ends near 1. The first `line_count` points are discrete lines, whose x need not rise. */
typedef struct {
    int count, line_count;
    bool is_histogram; /* else linear */
    double *x, *density, *cumulative;
} tabulated_density;

/* Cosines by incident energy. Between two energies, one of them is drawn by its nearness. */
typedef struct {
    int count; /* 0 if isotropic */
    double *incident;
    tabulated_density *cosines;
} angle_law;

/* The outgoing energies for one incident energy. */
typedef struct {
    tabulated_density energies;
    double *precompound, *slope; /* LAW_KALBACH_MANN: r and a at each outgoing energy */
    tabulated_density *cosines;  /* LAW_CORRELATED: at each outgoing energy */
} outgoing_spectrum;

typedef enum {
    LAW_ELASTIC,      /* angle; the energy follows from it */
    LAW_LEVEL,        /* angle; E' = mass_ratio (E - threshold) */
    LAW_TABULAR,      /* angle, spectra */
    LAW_MAXWELL,      /* angle, theta, restriction */
    LAW_EVAPORATION,  /* angle, theta, restriction */
    LAW_WATT,         /* angle, watt_a, watt_b, restriction */
    LAW_KALBACH_MANN, /* spectra */
    LAW_CORRELATED,   /* spectra */
    LAW_N_BODY        /* body_count, total_mass, target_mass, q_value */
} secondary_kind;

typedef struct {
    secondary_kind kind;
    energy_function applicability; /* its chance, where a product has several laws */
    angle_law angle;
    double threshold, mass_ratio;
    int spectrum_count;
    double *incident;
    outgoing_spectrum *spectra;
    bool is_incident_histogram; /* LAW_TABULAR: the lower spectrum holds, and is not scaled */
    energy_function theta, watt_a, watt_b;
    double restriction; /* E' is at most E - restriction */
    int body_count;     /* 3 to 5 */
    double total_mass, target_mass, q_value;
} secondary_law;

/* ---- Nuclides ---- */

typedef struct {
    energy_function yield;
    double decay_rate; /* 1/s, of a delayed group */
    int law_count;
    secondary_law *laws;
} neutron_product;

typedef enum {
    REACTION_SCATTERING, /* elastic, or any other but fission that gives off neutrons */
    REACTION_FISSION,    /* MT 18, or its chances 19, 20, 21 and 38 */
    REACTION_CAPTURE,    /* no neutron comes out */
    REACTION_DERIVED     /* only for scores: a sum of others, gas production, heating, damage */
} reaction_role;

/* Values at the grid's points from `first` to its end, joined by lines; zero below. */
typedef struct {
    int first;
    double *values;
} reaction_xs;

/* The total is the sum of all reactions that are not derived, and absorption is the sum of fission
 * and capture. Only derived values may be negative. */
typedef struct {
    int mt;
    reaction_role role;
    double q_value;
    bool is_centre_of_mass;
    reaction_xs *xs; /* for each of the nuclide's temperatures */
    /* Scattering has one. Fission has the prompt one and then the delayed groups; as in OpenMC,
     * yields and delayed spectra are those of the nuclide's first fission reaction. */
    int product_count;
    neutron_product *products;
} nuclear_reaction;

/* Probability tables, which apply strictly between their first and last energies. */
typedef struct {
    int energy_count; /* 0 if there are none, else at least 2 */
    int band_count;
    double *energies;
    double *cumulative, *elastic, *fission, *capture; /* [energy][band] */
    bool is_log_log;                                  /* else linear */
    bool multiplies_smooth;                           /* the values are factors */
    int inelastic; /* the reaction, maybe derived, that is added to the total, or -1 */
} probability_tables;

typedef struct {
    double kt; /* eV; the free gas has this temperature, not the cell's */
    int point_count;
    double *energies; /* positive; two or more */
    probability_tables unresolved;
} nuclide_temperature;

typedef struct {
    const char *name;
    double weight_ratio; /* its mass over the neutron's */
    int temperature_count;
    nuclide_temperature *temperatures; /* ascending */
    /* Elastic scattering is first. Derived ones are here only if a score or a table needs them. */
    int reaction_count;
    nuclear_reaction *reactions;
    int first_fission; /* among the reactions, or -1 */
    /* Prompt and delayed together. Where it is absent, the prompt yield is all there is. */
    energy_function total_nu;
    /* eV per fission, or absent. An eigenvalue run needs them to weight heating. */
    energy_function fragment_energy, beta_energy, prompt_photon_energy, delayed_photon_energy;
} nuclide_data;

/* ---- Thermal scattering ---- */

/* Above edge i and below the next, the cross section is sums[i] / E. */
typedef struct {
    int edge_count; /* 0 if there is none */
    double *edges, *sums;
} coherent_elastic;

typedef enum { INCOHERENT_NONE, INCOHERENT_ANALYTIC, INCOHERENT_DISCRETE } incoherent_kind;

typedef struct {
    incoherent_kind kind;
    double bound_xs, debye_waller; /* analytic; the integral is in 1/eV */
    energy_function xs;            /* discrete: a table */
    int cosine_count;
    double *cosines; /* [point of xs][cosine_count], equally likely */
} incoherent_elastic;

typedef enum {
    THERMAL_EQUAL,     /* discrete energies, equally likely */
    THERMAL_SKEWED,    /* discrete energies, weighted 1, 4, 10, ..., 10, 4, 1 */
    THERMAL_CONTINUOUS /* linear densities */
} thermal_inelastic_kind;

typedef struct {
    tabulated_density energies; /* only count and x, when they are discrete */
    double *cosines;            /* [outgoing energy][cosine_count], equally likely */
} thermal_spectrum;

typedef struct {
    thermal_inelastic_kind kind;
    energy_function xs; /* a table */
    int spectrum_count; /* two or more; discrete ones have equal counts */
    double *incident;
    thermal_spectrum *spectra;
    int cosine_count;
} thermal_inelastic;

typedef struct {
    double kt;
    coherent_elastic coherent;
    incoherent_elastic incoherent;
    thermal_inelastic inelastic;
} thermal_temperature;

/* Below `max_energy` it takes the place of a nuclide's elastic scattering. */
typedef struct {
    const char *name;
    double max_energy;
    int temperature_count;
    thermal_temperature *temperatures; /* ascending */
} thermal_data;

#endif
