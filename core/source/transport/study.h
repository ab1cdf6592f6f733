/* A model as the properties give it: its file, opened with the settings, and then edited. */
#ifndef MOTE_SOURCE_TRANSPORT_STUDY_H
#define MOTE_SOURCE_TRANSPORT_STUDY_H

#include "core/source/transport/edits.h"
#include "core/transport/model.h"

/* All zeros is closed. */
typedef struct {
    mote_transport *run;              /* NULL if it cannot be opened */
    mote_transport_settings settings; /* as last read */
    mote_run_size size;               /* that the run has taken up */
    edit_list editable, wanted, applied;
    bool must_reopen;

    int starts, shapes;   /* rise when the run starts over, and when its geometry may change */
    transport_model bare; /* without a run: the geometry alone, if that can be read */
    arena refused_memory;
    model_surface *refused_surfaces; /* of an edit that made a bad model, to show why */
} study;

/* Reads the properties, and opens the file if it must. */
mote_status study_read(study *present, mote_source *source, mote_error *error);

/* Whether taking up what was read would start the run over. */
bool study_needs_restart(const study *present);

/* Brings the run up to what was read. If that fails, the run stays as it was. */
mote_status study_take_up(study *present, mote_source *source, mote_error *error);

/* False if there is none. The copy lasts until the study changes. */
bool study_geometry(const study *present, transport_model *geometry);

void study_close(study *present);

#endif
