/* Looks behind a PIV result: at the frames, at one window's correlation, and over a whole
 * recording. Each snapshot holds one regular grid, and is the caller's to release. */
#ifndef MOTE_INSPECT_H
#define MOTE_INSPECT_H

#include "mote/recording.h"
#include "mote/source.h"

/* A pair in the results' coordinates: a point at the centre of each pixel, with the grey levels in
 * first_frame and second_frame. With a homography, each point has the level of the nearest pixel.
 * It lies a tenth of a pixel below z = 0, so that a viewer draws it under the vectors. */
MOTE_API mote_status mote_piv_place_frames(const mote_piv *piv, const mote_image *first,
                                           const mote_image *second, mote_snapshot **frames,
                                           mote_error *error);

/* The interrogation window of one vector. */
typedef struct mote_piv_window {
    size_t point;                /* its index in the result's arrays */
    double centre[2], extent[2]; /* in the results' coordinates */
} mote_piv_window;

MOTE_API mote_piv_window mote_piv_nearest_window(const mote_piv *piv, double x, double y);

/* The normalised `correlation` of the window nearest to (x, y), from the deformed frames that the
 * last iteration of the latest mote_piv_process saw. The grid's coordinates are the whole
 * displacement in px, y up, and reach as far from the predicted one as the first pass searches. */
MOTE_API mote_status mote_piv_correlation_plane(mote_piv *piv, double x, double y,
                                                mote_snapshot **plane, mote_error *error);

/* The engine that measures the recording, which keeps it. Its latest pair is that of the latest
 * mote_recording_compute, unless statistics or a run came after. */
MOTE_API mote_status mote_recording_engine(mote_recording *recording, mote_piv **piv,
                                           mote_error *error);

/* Reads a pair and places it as mote_piv_place_frames does. */
MOTE_API mote_status mote_recording_frames(mote_recording *recording, size_t index,
                                           mote_snapshot **frames, mote_error *error);

/* The statistics that mote_recording_run writes. If the observer stops the work, the status is
 * MOTE_CANCELLED, the snapshot covers the pairs so far or is NULL, and the next call goes on from
 * there. Pairs with a bad frame are named to the observer and left out. */
MOTE_API mote_status mote_recording_statistics(mote_recording *recording,
                                               const mote_recording_observer *observer,
                                               mote_snapshot **statistics, mote_error *error);

#endif
