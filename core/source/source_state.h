/* The part of a source that all kinds share. */
#ifndef MOTE_SOURCE_SOURCE_STATE_H
#define MOTE_SOURCE_SOURCE_STATE_H

#include "core/source/source.h"

#include <jansson.h>

enum { MAX_SOURCE_INPUTS = 4, MAX_SOURCE_PORTS = 16 };

struct mote_source {
    const source_class *methods;
    void *state;
    bool is_watched;
    const mote_ranks *ranks;
    bool is_current; /* nothing has changed since the last update */
    double updated_time;
    mote_status update_status;
    mote_error update_error;
    bool has_new_look; /* of a port, since the last poll */

    /* JSON objects serve as maps of texts. */
    json_t *properties, *facts;
    json_t *tried;    /* the properties at the last `prepare`, or NULL if it is due anyway */
    json_t *accepted; /* and at the last one, if that succeeded */
    json_t *messages; /* whether each has been reported */
    json_t *look;
    char *look_text;

    mote_status preparation, command_status;
    mote_error preparation_error, command_error;

    const mote_source_observer *observer; /* during an update */
    const mote_dataset *inputs[MAX_SOURCE_INPUTS];
    mote_snapshot *ports[MAX_SOURCE_PORTS];
    double *times;
    size_t time_count;
};

#endif
