/* How nuclear data lies in the tables that kernels/transport/tables.h introduces.
 *
 * A particle's `group` holds the bits of its energy in eV. In flight, its `state` is a random word
 * that picks bands and temperatures, and that a weight window's copies inherit. */
#ifndef MOTE_KERNELS_CONTINUOUS_TABLES_H
#define MOTE_KERNELS_CONTINUOUS_TABLES_H

#include "kernels/transport/tables.h"

/* ---- Curves ----
 *
 * Whatever depends on energy is a curve: rows that begin with an energy, ascending from 0 to FAR.
 * A hash leads to them. It has a word for each octave, with the offset of that octave's buckets
 * from the curve's start above the number of mantissa bits to drop. Each bucket holds the last row
 * at or below its own start. */
#define LOWEST_ENERGY 0x1p-24f
#define HIGHEST_ENERGY 0x1p39f
enum { LOWEST_ENERGY_BITS = (127 - 24) << 23, OCTAVES = 64, BUCKET_SHIFT_BITS = 5 };

/* ---- Laws of the outgoing energy and cosine ----
 *
 *                         row after the kind            its curve's rows after the energy
 *   either                curve, law, other law         the first law's chance
 *   tabulated             curve, angles, -              distribution, lowest and highest energy
 *   Kalbach, correlated   curve, -, -                   the same
 *   analytic spectra      curve, angles, restriction    theta or a, b
 *   discrete thermal      curve, alias table, cosines   lists of an energy and cosines, alias mask
 *   continuous thermal    curve, -, cosines             distribution, the energy that it is for
 *   coherent              curve, edges, -               the share of the edges below
 *   incoherent            -, -, Debye-Waller integral
 *   discrete incoherent   curve, -, cosines             list of cosines
 *
 * Angles are a curve of distributions, or none if isotropic. A tabulated distribution runs from 0
 * to 1, except that a segment with a negative tilt is a line at a fixed energy. A segment's last
 * word leads to r and a at both ends, to both ends' distributions of the cosine, or to both ends'
 * lists of cosines. A list that is smeared has a mirror image added at each end. */
enum {
    EMIT_NOTHING,
    EMIT_EITHER,
    EMIT_TABULATED,
    EMIT_KALBACH_MANN,
    EMIT_CORRELATED,
    EMIT_MAXWELL,
    EMIT_EVAPORATION,
    EMIT_WATT,
    EMIT_THERMAL_DISCRETE,
    EMIT_THERMAL_CONTINUOUS,
    EMIT_COHERENT,
    EMIT_INCOHERENT,
    EMIT_INCOHERENT_DISCRETE
};

/* ---- Nuclides ---- */

typedef struct {
    int32_t law;
    int32_t yields; /* a curve, or none if the yield is constant */
    float yield;
    int32_t is_centre_of_mass;
} reaction_record;

/* A nuclide at one temperature, free or bound. Its curve follows it, with the rows
 *     energy, total, absorption, nu-fission
 * in barns. The total is negated where probability tables apply. `details` and `responses` are how
 * far from such a row lie
 *     inelastic, thermal, fission, unresolved_record
 * and the first four responses, which are what tallies need beyond the first row. */
typedef struct {
    float weight_ratio, kt, free_gas_limit;
    int32_t elastic_angles;
    int32_t details, thermal_law, reactions;
    /* Plus a quarter of a row's offset: the alias table of the inelastic reactions there, as an
     * offset from this record above the number of bits in its mask. */
    int32_t choices;
    int32_t responses, response_stride; /* from four responses to the next four */
    /* By four responses, rows of how they follow elastic scattering, fission and capture. */
    int32_t sensitivities;
    int32_t fission_code;
} target_record;

enum { TARGET_WORDS = 12, CHOICE_MASK_BITS = 4 };

/* Between two energies of a probability table. The bands are a curve over the cumulative
 * probability, with elastic, fission and capture at the lower energy, or their logarithms. */
typedef struct {
    float lower, per_width; /* of the energy, or of its logarithm */
    int32_t bands, upper;   /* how far from a band lies the row for the upper energy */
    float nu, nu_rise;
    int32_t is_log_log, multiplies_smooth;
} unresolved_record;

/* A fission site's `state` is the nuclide's code above the leading bits of the incident energy. */
enum { SITE_ENERGY_BITS = 22, SITE_DROPPED_BITS = 7, MAX_FISSION_CODES = 512 };

/* ---- Media ---- */

typedef struct {
    float density;
    int32_t target, nuclide;
    float hotter_chance;
    int32_t hotter_target, unused[3];
} component_record;

enum { COMPONENT_WORDS = 8, FEW_NUCLIDES = 8 };

/* Void is the last medium. A medium of more than a few nuclides may have their sum as a target of
 * its own, with the first four responses. It holds wherever none of them has probability tables. */
typedef struct {
    int32_t components, component_count, sum;
    float sum_density; /* the sum is for a density of one */
} medium_record;

/* ---- Scores ---- */

enum {
    QUANTITY_ONE,
    QUANTITY_EVENTS, /* on the nuclide */
    QUANTITY_NEUTRONS_OUT,
    QUANTITY_TOTAL,
    QUANTITY_ABSORPTION,
    QUANTITY_SCATTERING,
    QUANTITY_NU_FISSION,
    QUANTITY_RESPONSE,
    QUANTITY_HEATING /* k times the response, plus the next one */
};

/* What a column's `values` leads to. */
typedef struct {
    int32_t kind, response;
    int32_t nuclide;     /* negative for all */
    int32_t media_shift; /* from a medium's record to one that lists only that nuclide */
    int32_t function;    /* a curve of factors */
    float factor;
    int32_t unused[2];
} quantity_record;

#endif
