#include "mote/verify.h"
#include "core/cli/cli.h"

#include <inttypes.h>
#include <stdio.h>

static const char *const outcomes[] = {[MOTE_VERIFY_AGREES] = "agrees",
                                       [MOTE_VERIFY_DIFFERS] = "differs",
                                       [MOTE_VERIFY_FAILED] = "failed",
                                       [MOTE_VERIFY_TURNED_DOWN] = "turned down"};

static void print_run(void *context, const mote_verify_run *run)
{
    (void)context;
    char threads[32] = "";
    if (run->threads)
        (void)snprintf(threads, sizeof threads, "%d thread%s", run->threads,
                       run->threads == 1 ? "" : "s");
    printf("%-22s %-13s %-10s ", run->problem, run->device, threads);
    if (run->reason[0])
        printf("%s: %s\n", outcomes[run->outcome], run->reason);
    else
        printf("%016" PRIx64 "  %s\n", run->digest, outcomes[run->outcome]);
    (void)fflush(stdout);
}

static void collect_run(void *runs, const mote_verify_run *run)
{
    char digest[17];
    (void)snprintf(digest, sizeof digest, "%016" PRIx64, run->digest);
    bool ran = !run->reason[0];
    json_array_append_new(runs, json_pack("{ss ss si ss ss? ss?}", "problem", run->problem,
                                          "device", run->device, "threads", run->threads, "outcome",
                                          outcomes[run->outcome], "digest", ran ? digest : NULL,
                                          "reason", ran ? NULL : run->reason));
}

static mote_status verify_as_json(mote_error *error)
{
    json_t *runs = json_array();
    mote_status verdict = mote_verify(collect_run, runs, error);
    mote_status printed =
        cli_print_json(json_pack("{sb so}", "agree", verdict == MOTE_OK, "runs", runs), error);
    return printed == MOTE_OK ? verdict : printed;
}

static mote_status run(cli_call *call, mote_error *error)
{
    cli_parse(call, (const cli_settings[]){{NULL, NULL}});
    if (call->json)
        return verify_as_json(error);
    mote_status status = mote_verify(print_run, NULL, error);
    if (status == MOTE_OK)
        cli_note(call, "Every run of each problem gave the same bits.");
    return status;
}

const cli_command verify_command = {
    .name = "verify",
    .summary = "Check that every device gives the same bits",
    .description =
        "Solves built-in problems with every instruction set on one and two threads, and "
        "on every OpenCL device that is not turned down. Prints a digest of each run's "
        "results, and fails unless they agree. One version of Mote gives the same "
        "digests on every machine.",
    .run = run};
