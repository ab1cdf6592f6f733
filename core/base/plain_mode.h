/* Between these two calls the thread reads and prints numbers in the C locale, and computes in
 * IEEE 754's default mode, whatever the host program has chosen. */
#ifndef MOTE_BASE_PLAIN_MODE_H
#define MOTE_BASE_PLAIN_MODE_H

#include "core/base/float_mode.h"

#include <locale.h>

typedef struct {
    locale_t plain, locale;
    fenv_t floats;
} host_mode;

static inline host_mode plain_mode_enter(void)
{
    host_mode host = {.plain = newlocale(LC_ALL_MASK, "C", (locale_t)0)};
    host.locale = uselocale(host.plain);
    host.floats = float_mode_reset();
    return host;
}

static inline void plain_mode_leave(const host_mode *host)
{
    float_mode_restore(&host->floats);
    uselocale(host->locale);
    if (host->plain)
        freelocale(host->plain);
}

#endif
