/* Describes and edits the model of an open transport run, as a coupled solver does between steps.
 *
 *     mote_transport_tally_cell(run, fuel, &error);
 *     for (int step = 0; step < steps; step++) {
 *         mote_transport_set_instances(run, fuel, MOTE_TEMPERATURE, kelvin, count, &error);
 *         mote_transport_restart(run, MOTE_FROM_LAST_SOURCE, &error);
 *         mote_transport_finish(run, &error);
 *         mote_transport_cell_values(run, fuel, MOTE_POWER, watts, NULL, count, &error);
 *     }
 *
 * Edits show in descriptions at once, and reach the run at the next restart. One that is refused
 * changes nothing. Things are listed by index and edited by the id that the model gives them.
 * Among ranks, all make the same edits, and restart together. Lengths are in cm, energies in eV and
 * temperatures in K. */
#ifndef MOTE_EDIT_H
#define MOTE_EDIT_H

#include "mote/transport.h"

enum {
    MOTE_VOID = -1,          /* in place of a material's id */
    MOTE_ALL_INSTANCES = -1, /* in place of an instance's number */
    MOTE_AS_MATERIAL = -1    /* in place of a cell's own density or temperature */
};

/* ---- Descriptions. An index out of range gives zeros. Texts last as long as the run. ---- */

typedef struct mote_model_counts {
    int materials, cells, surfaces, sources, meshes;
    bool is_continuous, is_eigenvalue;
} mote_model_counts;

MOTE_API mote_model_counts mote_transport_count(const mote_transport *run);

typedef struct mote_material {
    int id;
    const char *name;
    double density, temperature;
    /* Of every density of this material. "g/cm3" in continuous energy. In multigroup "atom/b-cm",
     * or "macro" for a factor on macroscopic data. */
    const char *density_unit;
} mote_material;

MOTE_API mote_material mote_transport_material(const mote_transport *run, int index);

typedef struct mote_cell {
    int id;
    const char *name;
    int universe;        /* its id */
    int instances;       /* numbered as in OpenMC */
    bool is_filled;      /* with a universe or a lattice, and so without a material */
    bool is_by_instance; /* its instances have been given values one by one */
} mote_cell;

MOTE_API mote_cell mote_transport_cell(const mote_transport *run, int index);

typedef struct mote_instance {
    int material; /* its id, or MOTE_VOID */
    double density, temperature;
} mote_instance;

/* What an instance of the cell at that index holds. */
MOTE_API mote_instance mote_transport_instance(const mote_transport *run, int index, int instance);

typedef struct mote_surface {
    int id;
    const char *name;
    const char *type, *boundary; /* OpenMC's words, such as "z-cylinder" and "vacuum" */
    int coefficient_count;
    double coefficients[10]; /* in the order of OpenMC's `coeffs` */
} mote_surface;

MOTE_API mote_surface mote_transport_surface(const mote_transport *run, int index);

/* OTHER is a form that only a file can give. Setting it keeps that part as it is. */
typedef enum mote_space { MOTE_SPACE_OTHER, MOTE_SPACE_BOX } mote_space;
typedef enum mote_angle { MOTE_ANGLE_OTHER, MOTE_ANGLE_ISOTROPIC, MOTE_ANGLE_BEAM } mote_angle;
typedef enum mote_spectrum {
    MOTE_SPECTRUM_OTHER,
    MOTE_SPECTRUM_LINE,   /* energy[0] */
    MOTE_SPECTRUM_WATT,   /* a and b */
    MOTE_SPECTRUM_MAXWELL /* theta */
} mote_spectrum;

typedef struct mote_neutron_source {
    double strength;
    int space;                 /* a mote_space */
    double lower[3], upper[3]; /* of the box; equal for a point */
    int angle;                 /* a mote_angle */
    double direction[3];       /* of the beam */
    int spectrum;              /* a mote_spectrum */
    double energy[2];
} mote_neutron_source;

/* Sources have no ids. */
MOTE_API mote_neutron_source mote_transport_source(const mote_transport *run, int index);

typedef struct mote_mesh {
    int id;
    const char *name;
    const char *type; /* "regular", "rectilinear", "cylindrical" or "spherical" */
    int dimensions;   /* a regular mesh may lack z, or y and z */
    int size[3];
    double lower[3], upper[3]; /* the first and last edge along each of its axes */
} mote_mesh;

MOTE_API mote_mesh mote_transport_mesh(const mote_transport *run, int index);

typedef struct mote_run_size {
    int64_t particles, batches, inactive, seed;
} mote_run_size;

MOTE_API mote_run_size mote_transport_size(const mote_transport *run);

/* ---- Edits ---- */

/* A temperature needs data that is loaded. In continuous energy, ask for the range up front, with
 * the settings' lowest_temperature and highest_temperature or the model's <temperature_range>. */
typedef enum mote_property { MOTE_DENSITY, MOTE_TEMPERATURE } mote_property;

/* As in a file, a cell's own value goes before its material's. */
MOTE_API mote_status mote_transport_set_material(mote_transport *run, int material,
                                                 mote_property property, double value,
                                                 mote_error *error);

/* `count` is the number of the cell's instances, or 1 for all alike. */
MOTE_API mote_status mote_transport_set_instances(mote_transport *run, int cell,
                                                  mote_property property, const double *values,
                                                  size_t count, mote_error *error);

/* Each cell instance that holds the material and reaches into the mesh gets the mean of the field
 * over that part of it. `values` has one for each of the mesh's cells, x fastest. The overlaps are
 * sampled when a mesh is first used, and again after it or the geometry has changed. */
MOTE_API mote_status mote_transport_set_field(mote_transport *run, int material,
                                              mote_property property, int mesh,
                                              const double *values, size_t count,
                                              mote_error *error);

/* Puts another material into a cell, which keeps its own temperature but not its own density. */
MOTE_API mote_status mote_transport_set_fill(mote_transport *run, int cell, int instance,
                                             int material, mote_error *error);

MOTE_API mote_status mote_transport_set_surface(mote_transport *run, int surface,
                                                const double *coefficients, size_t count,
                                                mote_error *error);

/* The source keeps its constraints. */
MOTE_API mote_status mote_transport_set_source(mote_transport *run, int index,
                                               const mote_neutron_source *source,
                                               mote_error *error);

/* Makes the mesh of that id a regular one, or adds it if the id is new. The name and the type are
 * not read. */
MOTE_API mote_status mote_transport_set_mesh(mote_transport *run, const mote_mesh *mesh,
                                             mote_error *error);

MOTE_API mote_status mote_transport_set_size(mote_transport *run, const mote_run_size *size,
                                             mote_error *error);

/* These add a tally of flux and fission power, by the instances of a cell or on a mesh, unless the
 * model has just that. It is among the run's results like any other. */
MOTE_API mote_status mote_transport_tally_cell(mote_transport *run, int cell, mote_error *error);
MOTE_API mote_status mote_transport_tally_mesh(mote_transport *run, int mesh, mote_error *error);

/* Drops the edits made since the last restart. */
MOTE_API void mote_transport_drop_edits(mote_transport *run);

/* ---- Running on ---- */

typedef enum mote_restart {
    MOTE_AFRESH, /* gives the bits of a file with the same values */
    /* From the fission sites of the last whole batch, so that fewer inactive batches do, and with
     * new random numbers. Without such sites, from the model's source. */
    MOTE_FROM_LAST_SOURCE
} mote_restart;

/* Takes up the edits and goes back to before the first batch, on the same device. If together they
 * make a bad model, such as one with a gap, they are dropped and the run stays as it was, results
 * and all. An edited run keeps no checkpoints, since no file describes it. */
MOTE_API mote_status mote_transport_restart(mote_transport *run, mote_restart from,
                                            mote_error *error);

/* Plans so many more batches, whether or not the run is finished. It keeps its results, and ends
 * with the bits of a run that was that long from the start. */
MOTE_API mote_status mote_transport_add_batches(mote_transport *run, int count, mote_error *error);

/* Advances until the run is finished. */
MOTE_API mote_status mote_transport_finish(mote_transport *run, mote_error *error);

/* ---- Results as plain arrays ---- */

/* Each is summed over the volume of an instance or of a mesh's cell. With a power in the settings
 * they are in W and cm/s; else in eV and cm for each source neutron, or for a fixed source each
 * second. */
typedef enum mote_quantity { MOTE_POWER, MOTE_FLUX } mote_quantity;

/* As of the last whole batch, from the tallies above. `std_devs` may be NULL. */
MOTE_API mote_status mote_transport_cell_values(mote_transport *run, int cell,
                                                mote_quantity quantity, double *means,
                                                double *std_devs, size_t count, mote_error *error);
MOTE_API mote_status mote_transport_mesh_values(mote_transport *run, int mesh,
                                                mote_quantity quantity, double *means,
                                                double *std_devs, size_t count, mote_error *error);

#endif
