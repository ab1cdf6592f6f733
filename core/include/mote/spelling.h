/* Suggests the name that a user meant to type. */
#ifndef MOTE_SPELLING_H
#define MOTE_SPELLING_H

#include "mote/status.h"

/* How many letters must be added, dropped, changed or swapped with their neighbour to turn the
 * first 64 of `typed` into `name`. Letter case and the mark between words do not count. */
MOTE_API int mote_spelling_distance(const char *typed, const char *name);

/* Start with all zeros but `typed`. */
typedef struct mote_suggestion {
    const char *typed;
    const char *name; /* the nearest so far; NULL while none is near enough to suggest */
    int distance;
} mote_suggestion;

/* `name` must outlive the suggestion. */
MOTE_API void mote_suggestion_consider(mote_suggestion *suggestion, const char *name);

#endif
