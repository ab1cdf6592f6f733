/* Adding to a mote_timeline. */
#ifndef MOTE_DEVICE_TIMELINE_H
#define MOTE_DEVICE_TIMELINE_H

#include "mote/timeline.h"

typedef enum {
    ACTIVITY_COMPILE,
    ACTIVITY_LOAD, /* of a program that was compiled before */
    ACTIVITY_COPY_IN,
    ACTIVITY_RUN,
    ACTIVITY_COPY_OUT,
    ACTIVITY_CLEAR,
    ACTIVITY_NOTE,
    ACTIVITY_FAULT
} activity_kind;

typedef struct {
    double particles;
    double live_steps, steps; /* of lanes; no steps if the kernel does not count them */
} lane_usage;

typedef struct {
    const char *device, *name;
    activity_kind activity;
    double start, seconds; /* on clock_seconds */
    double count, bytes;
    lane_usage lanes;
} timeline_event;

/* Copies the texts. Takes NULL for no timeline. Never fails: what has no room is left out. */
void timeline_add(mote_timeline *timeline, timeline_event event);

/* The words of the first fault, or NULL. */
const char *timeline_first_fault(mote_timeline *timeline);

#endif
