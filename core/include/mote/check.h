/* Looks for gaps and overlaps between the cells of an OpenMC model, and for input that Mote cannot
 * run. It follows rays from surface to surface, starting at the model's sources, so it finds thin
 * faults too and looks only where particles can go. The same model gives the same findings. */
#ifndef MOTE_CHECK_H
#define MOTE_CHECK_H

#include "mote/settings.h"

typedef struct mote_check_settings {
    char cross_sections[MOTE_TEXT_SIZE]; /* empty for the model's own library */
    double effort;                       /* multiplies the number of rays */
} mote_check_settings;

MOTE_API mote_check_settings mote_check_default_settings(void);
MOTE_API const mote_setting *mote_check_setting_table(void);

typedef enum mote_fault_kind {
    MOTE_FAULT_GAP,
    MOTE_FAULT_OVERLAP,
    MOTE_FAULT_BEYOND_LATTICE /* a gap outside a lattice that has no outer universe */
} mote_fault_kind;

typedef struct mote_fault {
    mote_fault_kind kind;
    double position[3]; /* cm, in the root universe's coordinates */
    /* The two cells that overlap; or the cell that a gap lies beyond, and the one that its
     * universe or lattice fills. -1 where there is none. */
    int cell_ids[2];
    char description[512];
} mote_fault;

enum { MOTE_MAX_FAULTS = 32 };

typedef struct mote_check_report {
    int64_t rays;
    int cell_count, cells_crossed;
    int fault_count; /* the check stops at MOTE_MAX_FAULTS */
    mote_fault faults[MOTE_MAX_FAULTS];
} mote_check_report;

/* `path` is as for mote_transport_open, and `settings` may be NULL. Gaps and overlaps go into the
 * report, with MOTE_OK. Input that is malformed or not supported fails as it would in a run. */
MOTE_API mote_status mote_check(const char *path, const mote_check_settings *settings,
                                mote_check_report *report, mote_error *error);

#endif
