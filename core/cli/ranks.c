/* The process as one of several ranks. */
#include "core/cli/frame.h"

#include <stdio.h>
#include <stdlib.h>

static const mote_ranks *joined;
static _Thread_local bool is_silent;

bool is_heard(void)
{
    return !is_silent;
}

void speak_as(const mote_ranks *ranks)
{
    is_silent = !mote_ranks_is_first(ranks);
}

/* It waits for the others, so a launcher does not kill the first before its message is out. */
void leave_ranks(void)
{
    (void)fflush(stdout);
    mote_ranks_close(joined);
    joined = NULL;
}

mote_status join_ranks(cli_call *call, mote_error *error)
{
    mote_status status = mote_ranks_join(&joined, error);
    call->ranks = joined;
    speak_as(joined);
    if (joined)
        (void)atexit(leave_ranks);
    if (is_silent && !freopen("/dev/null", "w", stdout))
        status = cli_fail(error, MOTE_WRITE_FAILED, "cannot open /dev/null");
    return mote_ranks_agree(joined, status, error);
}

void agree_on_usage(const cli_call *call, mote_status own, mote_error *problem)
{
    mote_status status = mote_ranks_agree(call->ranks, own, problem);
    if (status == MOTE_OK || own == MOTE_CANCELLED)
        return;
    if (is_heard())
        (void)fprintf(stderr, "mote: %s; see `mote %s --help`\n", problem->message,
                      call->command->name);
    if (own == MOTE_OK)
        exit(EXIT_USAGE);
}

int cli_rank_count(const cli_call *call)
{
    return call->ranks ? call->ranks->count : 1;
}

mote_error cli_name_devices(const cli_call *call, const char *device)
{
    mote_error text;
    if (cli_rank_count(call) > 1)
        (void)snprintf(text.message, sizeof text.message, "%d ranks, the first on %s",
                       cli_rank_count(call), device);
    else
        (void)snprintf(text.message, sizeof text.message, "%s", device);
    return text;
}
