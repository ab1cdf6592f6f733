/* What the panel says. */
#ifndef MOTE_SOURCE_TRANSPORT_WORDS_H
#define MOTE_SOURCE_TRANSPORT_WORDS_H

#include "core/transport/plain/vector.h"
#include "core/transport/run/run.h"

typedef struct {
    mote_error material, cell, path, field;
} point_words;

/* Appends what lies at the point, from the exact geometry. */
mote_status describe_point(const transport_model *model, vector3 point, point_words *words,
                           mote_error *error);

/* Appends the first array's value there in `grid`, which has the shape of the run's dataset at
 * `index`. */
void describe_field(const mote_transport *run, int index, const mote_dataset *grid, vector3 point,
                    mote_error *words);

/* These append how far the run has come, and its k or leakage. */
void describe_progress(const mote_transport *run, mote_error *words);
void describe_result(mote_transport *run, mote_error *words);

#endif
