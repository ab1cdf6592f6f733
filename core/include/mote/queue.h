/* A bounded queue between a camera and PIV. One thread pushes frames, and another takes vectors:
 *
 *     mote_queue_push(queue, &frame, seconds, MOTE_DROP_IF_FULL, &error);      for each frame
 *     mote_queue_end(queue);
 *
 *     while (mote_queue_take(queue, true, &pair, &error) == MOTE_OK && pair.vectors)
 *         ...
 *
 * Frames are paired before they wait, so a drop costs whole pairs and never joins the wrong two. */
#ifndef MOTE_QUEUE_H
#define MOTE_QUEUE_H

#include "mote/recording.h"

typedef struct mote_queue mote_queue;

/* `pairing` is MOTE_PAIRING_PAIRS or _SEQUENCE. At most `capacity` pairs are held, counting the one
 * being correlated. `piv` must outlive the queue, and serves the thread that takes. */
MOTE_API mote_status mote_queue_create(mote_piv *piv, mote_pairing pairing, int capacity,
                                       mote_queue **queue, mote_error *error);

/* Once no other thread uses it. Takes NULL. */
MOTE_API void mote_queue_destroy(mote_queue *queue);

typedef enum mote_if_full {
    MOTE_WAIT_IF_FULL, /* for another thread to take a pair */
    MOTE_DROP_IF_FULL  /* the pair that this frame completes */
} mote_if_full;

/* Copies the frame, of any stride and pixel type, and allocates nothing. NULL stands for a frame
 * that the camera lost. That, or a frame that is refused, drops the pairs that needed it.
 * Fails with MOTE_CANCELLED once the queue has ended. */
MOTE_API mote_status mote_queue_push(mote_queue *queue, const mote_image *frame, double time,
                                     mote_if_full if_full, mote_error *error);

/* No more frames will come. From any thread; it releases one that waits. */
MOTE_API void mote_queue_end(mote_queue *queue);

typedef struct mote_queued_pair {
    const mote_dataset *vectors; /* as from mote_piv_process */
    size_t step;                 /* counts pairs from 0, dropped ones too */
    double time;                 /* of its first frame */
} mote_queued_pair;

/* Correlates the oldest pair. `vectors` is NULL if none is there, which with `waits` means that the
 * queue has ended. A pair that fails is gone. */
MOTE_API mote_status mote_queue_take(mote_queue *queue, bool waits, mote_queued_pair *pair,
                                     mote_error *error);

typedef struct mote_queue_counts {
    size_t frames;
    size_t held, taken, dropped; /* pairs */
} mote_queue_counts;

/* From any thread. */
MOTE_API mote_queue_counts mote_queue_count(mote_queue *queue);

#endif
