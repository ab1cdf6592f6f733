/* Samples of a run's neutrons, as tables of shapes. */
#ifndef MOTE_SOURCE_TRANSPORT_PARTICLES_H
#define MOTE_SOURCE_TRANSPORT_PARTICLES_H

#include "core/base/snapshot.h"
#include "mote/transport.h"

/* The batch under way, if any, starts again. */
mote_status draw_tracks(mote_transport *run, int count, mote_snapshot **tracks, mote_error *error);

/* Of the last whole batch. */
mote_status draw_sites(const mote_transport *run, int64_t most, mote_snapshot **sites,
                       mote_error *error);

#endif
