/* Decides where an engine's work runs. The CPU, its home, is always open. Under `auto` the work
 * starts there, and moves away to a GPU that proves faster; any device that fails is left for home.
 * An engine asks before each step of work, and accounts for it afterwards:
 *
 *     placement_look_ahead(place, units_left)
 *     if (placement_begin_step(place) == STEP_GO_HOME) { bring the state home; placement_leave }
 *     do the step
 *     placement_account(place, units)                  or placement_recover, and repeat the step
 */
#ifndef MOTE_DEVICE_PLACEMENT_H
#define MOTE_DEVICE_PLACEMENT_H

#include "core/device/device.h"

typedef struct placement placement;
struct mote_plan;

typedef struct {
    const kernel_program *program;
    void *engine;
    /* Sets the engine up on a device, and goes on there. After a failure it is still at home. */
    mote_status (*move_to)(void *engine, device *target, device_program *program,
                           mote_error *error);
    /* Allocates there all that move_to would, and changes nothing in the engine. */
    mote_status (*try_for_size)(void *engine, device *target, mote_error *error);
    /* A digest that is the same for jobs of about the same shape, whose timings carry over. */
    uint64_t (*kind)(const void *engine);
} workload;

/* Opens the CPU and a device that the settings name, and loads the program on each. */
mote_status placement_open(const mote_device_settings *settings, workload work, placement **opened,
                           mote_error *error);

/* Takes NULL. */
void placement_close(placement *place);

device *placement_home(const placement *place, device_program **program);

/* Once the engine is set up at home, moves it to the device that the settings name, if any. */
mote_status placement_start(placement *place, mote_error *error);

/* May call move_to. `units_left` counts the work that is known to come. If that does not fall from
 * one call to the next, the work is taken to keep coming back. */
void placement_look_ahead(placement *place, double units_left);

typedef enum { STEP_HERE, STEP_GO_HOME } step_order;
step_order placement_begin_step(placement *place);

/* Whether the CPU has yet to be measured, and a move may be waiting for that. */
bool placement_wants_short_steps(const placement *place);

/* Whether a trial's step of so many units has lost already. If so, give it up and leave. */
bool placement_is_overdue(placement *place, double units);

/* Only time between these two calls counts towards the step: not a pause, nor waiting for others.
 */
void placement_resume(placement *place);
void placement_pause(placement *place);

void placement_account(placement *place, double units);

/* Closes the other device, if one is open. The engine no longer uses it. */
void placement_leave(placement *place);

/* After a failure: whether to go home, leave, and repeat the work. Not if the work was at home, or
 * on a named device that has yet to do any. */
bool placement_recover(placement *place, const mote_error *cause);

/* For a failure after which the engine goes home in any case. */
void placement_note_fault(placement *place, const mote_error *cause);

/* Where the work is, and where it was before. The text changes in place. */
const char *placement_name(const placement *place);

/* Whether no work was done with relaxed arithmetic. */
bool placement_is_exact(const placement *place);

/* The attribute of a dataset for which some was. */
extern const mote_attribute relaxed_arithmetic;

/* A warning about the last device that failed, or NULL. */
const char *placement_fault(const placement *place);

/* placement_plan.c */
mote_status placement_plan(const placement *place, const mote_device_settings *settings,
                           struct mote_plan *plan, mote_error *error);

#endif
