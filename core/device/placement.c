#include "core/base/clock.h"
#include "core/base/digest.h"
#include "core/base/float_mode.h"
#include "core/device/backend.h"
#include "core/device/placement_state.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Steps are measured together until they have taken this long. */
#define WINDOW_SECONDS 0.1

/* A driver may finish compiling in the first launches, so a trial gets some grace. */
#define GRACE_SECONDS 1.0
enum { TRIAL_WINDOWS = 2 };

const mote_attribute relaxed_arithmetic = {"arithmetic", "relaxed"};

static const char *name_of(const device *target)
{
    return device_describe(target)->name;
}

static void note(const placement *place, const char *device_name, activity_kind activity,
                 const char *words)
{
    timeline_add(place->settings.timeline,
                 (timeline_event){device_name, words, activity, .start = clock_seconds()});
}

static void rename_place(placement *place, const device *now, const device *before)
{
    (void)snprintf(place->name, sizeof place->name, "%s%s%s", name_of(now),
                   before ? ", after " : "", before ? name_of(before) : "");
}

static void note_fault(placement *place, const char *device_name, const mote_error *cause)
{
    error_format(&place->fault, "%s failed, so the run went on with %s: %s", device_name,
                 name_of(place->home), cause->message);
    note(place, device_name, ACTIVITY_FAULT, cause->message);
}

static mote_status open_devices(placement *place, mote_error *error)
{
    mote_device_settings of_home = place->settings;
    const char *asked = device_asked_for(&of_home);
    if (strncmp(asked, "opencl", strlen("opencl")) == 0) {
        MOTE_TRY(device_open(&place->settings, &place->away, error));
        MOTE_TRY(device_load(place->away, place->work.program, &place->away_program, error));
        place->phase = FIRST_AWAY;
        strcpy(of_home.device, "cpu");
    } else if (strcmp(asked, "auto") == 0 && opencl_may_have_gpu()) {
        place->phase = MEASURE_HOME;
    }
    MOTE_TRY(device_open(&of_home, &place->home, error));
    rename_place(place, place->away ? place->away : place->home, NULL);
    return device_load(place->home, place->work.program, &place->home_program, error);
}

mote_status placement_open(const mote_device_settings *settings, workload work, placement **opened,
                           mote_error *error)
{
    placement *place = calloc(1, sizeof *place);
    if (!place)
        return MOTE_FAIL(error, MOTE_NO_MEMORY, "out of memory");
    if (settings)
        place->settings = *settings;
    place->work = work;
    mote_status status = open_devices(place, error);
    if (status == MOTE_OK)
        *opened = place;
    else
        placement_close(place);
    return status;
}

void placement_close(placement *place)
{
    if (!place)
        return;
    fenv_t host_mode = float_mode_reset();
    for (int i = 0; i < place->candidate_count; i++)
        if (!place->is_tried[i] && place->known[i].speedup == 0) {
            place->known[i].waited += place->home_seconds;
            remember_experience(&place->known[i]);
        }
    float_mode_restore(&host_mode);
    device_close(place->away);
    device_close(place->home);
    free(place);
}

device *placement_home(const placement *place, device_program **program)
{
    *program = place->home_program;
    return place->home;
}

mote_status placement_start(placement *place, mote_error *error)
{
    if (!place->away)
        return MOTE_OK;
    place->has_relaxed = !device_describe(place->away)->is_exact;
    return place->work.move_to(place->work.engine, place->away, place->away_program, error);
}

/* ---- Going away ---- */

experience recall_for(const placement *place, const opencl_candidate *candidate, bool relaxed)
{
    uint64_t kind = place->work.kind(place->work.engine);
    digest_text(&kind, name_of(place->home));
    return recall_experience(candidate, place->work.program, relaxed, kind);
}

static mote_status enter(placement *place, mote_error *error)
{
    double start = clock_seconds();
    MOTE_TRY(
        open_admitted(&place->candidates[place->current], &place->settings, &place->away, error));
    MOTE_TRY(device_load(place->away, place->work.program, &place->away_program, error));
    MOTE_TRY(place->work.move_to(place->work.engine, place->away, place->away_program, error));
    /* From now on the program comes from the cache. */
    place->known[place->current].entry_seconds =
        fmax(clock_seconds() - start - place->away_program->compile_seconds, 1e-3);
    return MOTE_OK;
}

static void begin_trial(placement *place, int index)
{
    const opencl_candidate *candidate = &place->candidates[index];
    const device_traits traits = opencl_describe(candidate, place->settings.relaxed);
    mote_error cause;
    place->current = index;
    place->is_tried[index] = true;
    place->known[index].waited = 0;
    if (admit(candidate, place->settings.relaxed, &cause) != MOTE_OK) {
        error_format(&cause, "turned down: %s", cause.message);
        note(place, traits.name, ACTIVITY_NOTE, cause.message);
    } else if (enter(place, &cause) != MOTE_OK) {
        note_fault(place, traits.name, &cause);
        placement_leave(place);
    } else {
        place->phase = TRY_AWAY;
        place->window = (work_done){0};
        place->lost_windows = 0;
        rename_place(place, place->away, place->home);
    }
    remember_experience(&place->known[index]);
}

static void consider_moving(placement *place, double seconds_ahead)
{
    if (!place->has_looked) {
        place->has_looked = true;
        place->candidate_count = find_wanted(&place->settings, INTEGRATED_GPU, place->candidates);
        for (int i = 0; i < place->candidate_count; i++)
            place->known[i] = recall_for(place, &place->candidates[i], place->settings.relaxed);
    }
    for (int i = 0; i < place->candidate_count && !place->away; i++)
        if (!place->is_tried[i] && seconds_ahead >= work_worth_moving(&place->known[i]))
            begin_trial(place, i);
}

void placement_look_ahead(placement *place, double units_left)
{
    /* Work that has come back is expected to do so for as long again. */
    if (units_left >= place->last_units_left)
        place->earlier_jobs_seconds = place->home_seconds;
    place->last_units_left = units_left;
    double seconds_ahead = units_left * place->home_cost + place->earlier_jobs_seconds;
    if (place->phase == MEASURE_HOME && place->home_cost > 0 && seconds_ahead >= LEAST_WORK)
        consider_moving(place, seconds_ahead);
}

/* ---- Measuring ---- */

static void end_trial(placement *place, double speedup)
{
    mote_error words;
    bool has_won = speedup >= CLEAR_MARGIN;
    error_format(&words, "ran at %.2g times the CPU's speed, so the run %s", speedup,
                 has_won ? "stays here" : "goes back");
    note(place, name_of(place->away), ACTIVITY_NOTE, words.message);
    place->phase = has_won ? STAY_AWAY : RETURN_HOME;
    const opencl_candidate *tried = &place->candidates[place->current];
    place->known[place->current].speedup = speedup;
    remember_experience(&place->known[place->current]);
    for (int i = 0; i < place->candidate_count; i++)
        place->is_tried[i] |= place->candidates[i].identity == tried->identity;
}

step_order placement_begin_step(placement *place)
{
    place->step_seconds = 0;
    placement_resume(place);
    return place->phase == RETURN_HOME ? STEP_GO_HOME : STEP_HERE;
}

bool placement_wants_short_steps(const placement *place)
{
    return place->phase == MEASURE_HOME && place->home_cost == 0;
}

bool placement_is_overdue(placement *place, double units)
{
    if (place->phase != TRY_AWAY)
        return false;
    double seconds = place->step_seconds + clock_seconds() - place->resumed_at;
    if (seconds < units * place->home_cost + GRACE_SECONDS)
        return false;
    end_trial(place, units * place->home_cost / seconds);
    return true;
}

void placement_resume(placement *place)
{
    place->resumed_at = clock_seconds();
}

void placement_pause(placement *place)
{
    double now = clock_seconds();
    place->step_seconds += now - place->resumed_at;
    place->resumed_at = now;
}

void placement_account(placement *place, double units)
{
    placement_pause(place);
    device *used = place->away ? place->away : place->home;
    publish_commands(used);
    place->has_relaxed |= !device_describe(used)->is_exact;
    place->home_seconds += place->away ? 0 : place->step_seconds;
    if (place->phase == FIRST_AWAY)
        place->phase = STAY_AWAY;
    place->window.seconds += place->step_seconds;
    place->window.units += units;
    if (place->window.seconds < WINDOW_SECONDS || place->window.units == 0)
        return;
    double cost = place->window.seconds / place->window.units;
    double seconds_lost = place->window.seconds - place->window.units * place->home_cost;
    place->window = (work_done){0};
    if (!place->away)
        place->home_cost = cost;
    else if (place->phase == TRY_AWAY &&
             (cost * CLEAR_MARGIN <= place->home_cost || seconds_lost > GRACE_SECONDS ||
              ++place->lost_windows == TRIAL_WINDOWS))
        end_trial(place, place->home_cost / cost);
}

/* ---- Coming home ---- */

void placement_leave(placement *place)
{
    if (!place->away)
        return;
    bool did_work = place->phase == STAY_AWAY || place->has_relaxed;
    rename_place(place, place->home, did_work ? place->away : NULL);
    device_close(place->away);
    place->away = NULL;
    place->phase = place->has_looked ? MEASURE_HOME : STAY_HOME;
    place->window = (work_done){0};
    place->step_seconds = 0;
    placement_resume(place);
}

void placement_note_fault(placement *place, const mote_error *cause)
{
    note_fault(place, name_of(place->away), cause);
}

bool placement_recover(placement *place, const mote_error *cause)
{
    if (!place->away || place->phase == FIRST_AWAY)
        return false;
    placement_note_fault(place, cause);
    return true;
}

const char *placement_name(const placement *place)
{
    return place->name;
}

bool placement_is_exact(const placement *place)
{
    return !place->has_relaxed;
}

const char *placement_fault(const placement *place)
{
    return place->fault.message[0] ? place->fault.message : NULL;
}
