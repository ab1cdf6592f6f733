/* Times a device's commands for its timeline. An OpenCL device's times are known only once it has
 * done the work, so commands wait in a short list. */
#include "core/base/clock.h"
#include "core/device/backend.h"

enum { MOST_WAITING = 256, ROOM_AFTER_LAUNCH = 8 };

mote_status device_watch(device *target, mote_timeline *timeline, mote_error *error)
{
    if (timeline)
        ARENA_NEW(&target->memory, target->waiting, MOST_WAITING, error);
    target->timeline = timeline;
    return MOTE_OK;
}

void publish_commands(device *target)
{
    for (int i = 0; i < target->waiting_count; i++) {
        timed_command *command = &target->waiting[i];
        if (target->backend->read_clock)
            target->backend->read_clock(command);
        timeline_add(target->timeline, command->event);
    }
    target->waiting_count = 0;
}

mote_status begin_command(device *target, activity_kind activity, const char *name, size_t bytes,
                          mote_error *error)
{
    if (!target->timeline)
        return MOTE_OK;
    /* A launch must still be waiting when its lanes have been counted. */
    if (target->waiting_count >= MOST_WAITING - (activity == ACTIVITY_RUN ? ROOM_AFTER_LAUNCH : 0))
        MOTE_TRY(device_finish(target, error));
    target->timed = &target->waiting[target->waiting_count];
    *target->timed = (timed_command){.event = {.device = target->traits.name,
                                               .name = name,
                                               .activity = activity,
                                               .start = clock_seconds(),
                                               .bytes = (double)bytes}};
    return MOTE_OK;
}

mote_status end_command(device *target, mote_status status)
{
    timed_command *command = target->timed;
    target->timed = NULL;
    if (command && (status == MOTE_OK || command->handle)) {
        command->event.seconds = clock_seconds() - command->event.start;
        target->waiting_count++;
    }
    return status;
}

bool device_is_watched(const device *target)
{
    return target->timeline != NULL;
}

void device_note_lanes(device *target, lane_usage lanes)
{
    for (int i = target->waiting_count - 1; i >= 0; i--)
        if (target->waiting[i].event.activity == ACTIVITY_RUN) {
            target->waiting[i].event.lanes = lanes;
            return;
        }
}
