/* Turns the first Ctrl-C into a request to stop. */
#include "core/cli/frame.h"

#include <signal.h>
#include <stdatomic.h>

static atomic_int caught_signal;

static void remember_signal(int number)
{
    caught_signal = number;
}

static void catch_once(int number)
{
    struct sigaction action;
    /* A shell makes its background jobs ignore Ctrl-C. */
    if (sigaction(number, NULL, &action) != 0 || action.sa_handler == SIG_IGN)
        return;
    action = (struct sigaction){.sa_handler = remember_signal,
                                .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    sigemptyset(&action.sa_mask);
    sigaction(number, &action, NULL);
}

bool cli_interrupted(void)
{
    static atomic_flag is_listening = ATOMIC_FLAG_INIT;
    if (!atomic_flag_test_and_set(&is_listening)) {
        catch_once(SIGINT);
        catch_once(SIGTERM);
    }
    return caught_signal != 0;
}

void die_if_interrupted(void)
{
    if (caught_signal)
        (void)raise(caught_signal);
}
