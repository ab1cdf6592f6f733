#ifndef MOTE_VERSION_H
#define MOTE_VERSION_H

#include "mote/status.h"

/* The library's version, as "major.minor.patch". */
MOTE_API const char *mote_version(void);

#endif
