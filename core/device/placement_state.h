#ifndef MOTE_DEVICE_PLACEMENT_STATE_H
#define MOTE_DEVICE_PLACEMENT_STATE_H

#include "core/device/choice.h"
#include "core/device/experience.h"
#include "core/device/placement.h"

typedef enum {
    STAY_HOME,    /* for good */
    MEASURE_HOME, /* until enough work lies ahead for a device that has not been tried */
    TRY_AWAY,     /* until it wins or loses */
    FIRST_AWAY,   /* on a named device that has yet to finish a step */
    STAY_AWAY,
    RETURN_HOME
} placement_phase;

typedef struct {
    double seconds, units;
} work_done;

struct placement {
    mote_device_settings settings;
    workload work;
    device *home, *away;
    device_program *home_program, *away_program;
    placement_phase phase;

    double resumed_at, step_seconds;
    work_done window; /* the steps of the measurement in progress */
    double home_cost; /* seconds per unit, as last measured; 0 before that */
    double home_seconds, earlier_jobs_seconds, last_units_left;
    int lost_windows;

    bool has_looked;
    int candidate_count, current;
    opencl_candidate candidates[MAX_OPENCL_DEVICES];
    experience known[MAX_OPENCL_DEVICES];
    bool is_tried[MAX_OPENCL_DEVICES];

    bool has_relaxed;
    char name[2 * sizeof(((device_traits *)0)->name) + 16];
    mote_error fault;
};

/* A speed-up holds only against the same CPU, with as many threads. */
experience recall_for(const placement *place, const opencl_candidate *candidate, bool relaxed);

#endif
