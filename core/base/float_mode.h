/* A host program may round another way, flush denormals or trap. Mote's arithmetic runs between
 * these two calls, so that its bits do not depend on the host's mode and that mode survives. */
#ifndef MOTE_BASE_FLOAT_MODE_H
#define MOTE_BASE_FLOAT_MODE_H

#include <fenv.h>

/* Puts the calling thread in IEEE 754's default mode, and returns the mode it was in. */
static inline fenv_t float_mode_reset(void)
{
    fenv_t previous;
    (void)fegetenv(&previous);
    (void)fesetenv(FE_DFL_ENV);
    return previous;
}

static inline void float_mode_restore(const fenv_t *previous)
{
    (void)fesetenv(previous);
}

#endif
