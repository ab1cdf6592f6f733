/* Errors, notes and JSON. */
#include "core/cli/frame.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

/* Names from users' files must not break the line or steer a terminal. */
static mote_error format_line(const char *format, va_list arguments)
{
    mote_error line;
    (void)vsnprintf(line.message, sizeof line.message, format, arguments);
    for (char *letter = line.message; *letter; letter++)
        if ((unsigned char)*letter < ' ')
            *letter = ' ';
    return line;
}

static void print_line(const char *prefix, const char *format, va_list arguments)
{
    if (!is_heard())
        return;
    mote_error line = format_line(format, arguments);
    clear_progress();
    (void)fflush(stdout);
    (void)fprintf(stderr, "%s%s\n", prefix, line.message);
}

mote_status cli_fail(mote_error *error, mote_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    *error = format_line(format, arguments);
    va_end(arguments);
    return status;
}

void cli_note(const cli_call *call, const char *format, ...)
{
    if (call->quiet)
        return;
    va_list arguments;
    va_start(arguments, format);
    print_line("", format, arguments);
    va_end(arguments);
}

void cli_warn(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_line("mote: warning: ", format, arguments);
    va_end(arguments);
}

json_t *cli_json_number(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

mote_status cli_print_json(json_t *object, mote_error *error)
{
    if (!is_heard()) {
        json_decref(object);
        return MOTE_OK;
    }
    clear_progress();
    bool printed = object && json_dumpf(object, stdout, JSON_INDENT(2)) == 0;
    json_decref(object);
    if (!printed)
        return cli_fail(error, MOTE_WRITE_FAILED, "cannot write the result as JSON");
    putchar('\n');
    return MOTE_OK;
}
