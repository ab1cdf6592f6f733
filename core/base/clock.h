#ifndef MOTE_BASE_CLOCK_H
#define MOTE_BASE_CLOCK_H

/* From an arbitrary start, and never backwards. */
double clock_seconds(void);

#endif
