#include "core/base/error.h"

#include <stdarg.h>
#include <stdio.h>

void error_format(mote_error *error, const char *format, ...)
{
    if (!error)
        return;
    mote_error formatted;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(formatted.message, sizeof formatted.message, format, arguments);
    va_end(arguments);
    /* Names from users' files must not break the line or steer a terminal. */
    for (char *letter = formatted.message; *letter; letter++)
        if ((unsigned char)*letter < ' ')
            *letter = ' ';
    *error = formatted;
}
