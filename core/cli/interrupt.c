/* Turns the first Ctrl-C into a request to stop. */
#include "core/cli/frame.h"

#include <signal.h>
#include <stdatomic.h>

static atomic_int caught_signal;
static atomic_llong caught_milliseconds;

static void die_of(int number)
{
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

static void on_signal(int number)
{
    /* `timeout` and batch systems signal both a process and its group, which is one request. */
    enum { ECHO_MILLISECONDS = 500 };
    long long now = (long long)(1e3 * cli_seconds());
    long long first = 0;
    if (atomic_compare_exchange_strong(&caught_milliseconds, &first, now))
        caught_signal = number;
    else if (now - first > ECHO_MILLISECONDS)
        die_of(number);
}

static void catch_signal(int number)
{
    struct sigaction action;
    /* A shell makes its background jobs ignore Ctrl-C. */
    if (sigaction(number, NULL, &action) != 0 || action.sa_handler == SIG_IGN)
        return;
    action = (struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    sigaction(number, &action, NULL);
}

bool cli_interrupted(void)
{
    static atomic_flag is_listening = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&is_listening)) {
        catch_signal(SIGINT);
        catch_signal(SIGTERM);
    }
    return caught_signal != 0;
}

void die_if_interrupted(void)
{
    if (caught_signal)
        die_of(caught_signal);
}
