/* The progress line. There is one, as there is one stderr. */
#include "core/cli/frame.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

typedef struct {
    double time, fraction;
} milestone;

static struct {
    bool has_started, is_drawn;
    double start_time, shown_time;
    milestone older, newer, latest;
} progress;

double cli_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void clear_progress(void)
{
    if (progress.is_drawn)
        (void)fputs("\r\033[K", stderr);
    progress.is_drawn = false;
}

/* The pace is taken over the last stretch only, because a run changes it: compilation ends, or
 * tallies begin. */
static void record(milestone reached)
{
    if (!progress.has_started || reached.fraction < progress.latest.fraction) {
        progress.has_started = true;
        progress.start_time = progress.shown_time = reached.time;
        progress.older = progress.newer = reached;
    }
    progress.latest = reached;
    double stretch = 1.0 + (reached.time - progress.start_time) / 8.0;
    if (reached.time - progress.newer.time > stretch &&
        reached.fraction > progress.newer.fraction) {
        progress.older = progress.newer;
        progress.newer = reached;
    }
}

static void describe_time_left(char *text, size_t size)
{
    double done = progress.latest.fraction - progress.older.fraction;
    if (done <= 0.0)
        return;
    double taken = progress.latest.time - progress.older.time;
    long left = (long)fmin(ceil(taken * (1.0 - progress.latest.fraction) / done), 1e9);
    if (left >= 3600)
        (void)snprintf(text, size, ", %ld h %02ld min left", left / 3600, left / 60 % 60);
    else if (left >= 60)
        (void)snprintf(text, size, ", %ld min %02ld s left", left / 60, left % 60);
    else
        (void)snprintf(text, size, ", %ld s left", left);
}

static void show(const char *activity, bool is_terminal)
{
    char time_left[64] = "";
    char line[400];
    describe_time_left(time_left, sizeof time_left);
    (void)snprintf(line, sizeof line, "%3.0f%%%s: %s", floor(100.0 * progress.latest.fraction),
                   time_left, activity);
    if (!is_terminal) {
        (void)fprintf(stderr, "%s\n", line);
        return;
    }
    /* A line that wraps cannot be redrawn. */
    struct winsize window = {0};
    int width =
        ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col : 80;
    (void)fprintf(stderr, "\r%.*s\033[K", width - 1, line);
    progress.is_drawn = true;
}

void cli_progress(const cli_call *call, double fraction, const char *format, ...)
{
    if (!is_heard())
        return;
    if (call->quiet || fraction >= 1.0) {
        clear_progress();
        progress.has_started = false;
        return;
    }
    double now = cli_seconds();
    record((milestone){now, fraction});
    double elapsed = now - progress.start_time;
    bool is_terminal = isatty(STDERR_FILENO);
    if (now - progress.shown_time < (is_terminal ? 0.1 : fmin(2.0 + elapsed / 4.0, 60.0)))
        return;
    progress.shown_time = now;

    char activity[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(activity, sizeof activity, format, arguments);
    va_end(arguments);
    show(activity, is_terminal);
}
