/* --plan, --report, --timeline and --gpus, which both engines' commands have. */
#ifndef MOTE_CLI_WATCH_H
#define MOTE_CLI_WATCH_H

#include "core/cli/cli.h"
#include "mote/plan.h"
#include "mote/timeline.h"

/* Starts as zeros, for cli_parse to fill with cli_watch_options. */
typedef struct cli_watch {
    bool plan, report;
    char timeline[MOTE_TEXT_SIZE];
    int64_t gpus;
} cli_watch;

extern const mote_setting cli_watch_options[];

/* Opens a job on `device`, and runs it. If `planned` is not NULL, prints its plan for that instead.
 */
typedef mote_status cli_job(cli_call *call, const void *settings,
                            const mote_device_settings *device, const mote_device_settings *planned,
                            mote_error *error);

/* Runs the job, once for each GPU that shares it, and then reports however it ended. */
mote_status cli_watch_job(cli_call *call, const cli_watch *watch, cli_job *job,
                          const void *settings, const mote_device_settings *device,
                          mote_error *error);

mote_status cli_print_plan(const cli_call *call, const mote_plan *plan, mote_error *error);

#endif
