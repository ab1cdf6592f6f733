#include "core/cli/watch.h"

#include "core/cli/frame.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { MOST_EVENTS = 1000000 };

const mote_setting cli_watch_options[] = {
    {.name = "plan",
     .type = MOTE_SETTING_FLAG,
     .offset = offsetof(cli_watch, plan),
     .help = "Say what could run where, and why not, without running"},
    {.name = "report",
     .type = MOTE_SETTING_FLAG,
     .offset = offsetof(cli_watch, report),
     .help = "Say where each kernel ran, and how long compiling, copying and running took"},
    {.name = "timeline",
     .type = MOTE_SETTING_PATH,
     .offset = offsetof(cli_watch, timeline),
     .help = "Write every build, copy and launch, as measured: .json for Perfetto, or .csv or .vtt "
             "for ParaView"},
    {.name = "gpus",
     .type = MOTE_SETTING_INTEGER,
     .offset = offsetof(cli_watch, gpus),
     .minimum = 1,
     .maximum = MOTE_MAX_DEVICES,
     .help = "Cut the run into this many equal shares, each placed on a GPU of its own"},
    {.name = NULL}};

static mote_status check_timeline(const cli_call *call, const char *path, mote_error *error)
{
    mote_status status = mote_timeline_check_output(path, error);
    for (int i = 0; i < call->output_count && status == MOTE_OK; i++)
        if (strcmp(call->outputs[i], path) == 0)
            return cli_fail(error, MOTE_BAD_SETTING, "%s is named by both -o and --timeline", path);
    return status;
}

mote_status cli_print_plan(const cli_call *call, const mote_plan *plan, mote_error *error)
{
    json_t *devices = call->json ? json_array() : NULL;
    for (const mote_prospect *each = plan->prospects; each < plan->prospects + plan->count; each++)
        if (call->json)
            json_array_append_new(devices,
                                  json_pack("{ss sb ss}", "device", each->device, "can_run",
                                            each->can_run, "verdict", each->verdict));
        else
            printf("%s\n    %s: %s\n", each->device, each->can_run ? "can run it" : "cannot run it",
                   each->verdict);
    if (plan->count == 1)
        cli_note(call, "No OpenCL device was found. Mote needs none to run on the CPU.");
    return call->json ? cli_print_json(json_pack("{so}", "plan", devices), error) : MOTE_OK;
}

/* ---- The report ---- */

static void print_total(const mote_dataset *totals, size_t row)
{
    const char *activity = mote_timeline_text(totals, "activity", row);
    const char *name = mote_timeline_text(totals, "name", row);
    double seconds = mote_timeline_number(totals, "seconds", row);
    double bytes = mote_timeline_number(totals, "bytes", row);
    double live_share = mote_timeline_number(totals, "live_share", row);
    (void)fprintf(stderr, "  %-9s%-22s%9.0f", activity, name,
                  mote_timeline_number(totals, "count", row));
    if (isnan(seconds))
        (void)fprintf(stderr, "%13s", "unavailable");
    else
        (void)fprintf(stderr, "%13.4f", seconds);
    if (bytes > 0)
        (void)fprintf(stderr, "  %.2f MiB", bytes / 0x1p20);
    if (!isnan(live_share))
        (void)fprintf(stderr, "  %.0f%% of lanes live", 100 * live_share);
    (void)fputc('\n', stderr);
}

static void print_device(const mote_dataset *totals, const char *device)
{
    static const char *const order[] = {"compile",  "load",  "copy in", "run",
                                        "copy out", "clear", "note",    "fault"};
    enum { FIRST_IN_WORDS = 6 };
    (void)fprintf(stderr, "%s\n  %31s%9s%13s\n", device, "", "times", "seconds");
    for (size_t i = 0; i < sizeof order / sizeof *order; i++)
        for (size_t row = 0; row < totals->rows; row++) {
            if (strcmp(mote_timeline_text(totals, "device", row), device) != 0 ||
                strcmp(mote_timeline_text(totals, "activity", row), order[i]) != 0)
                continue;
            if (i < FIRST_IN_WORDS)
                print_total(totals, row);
            else
                (void)fprintf(stderr, "  %-9s%s\n", order[i],
                              mote_timeline_text(totals, "name", row));
        }
}

static mote_status print_report(mote_timeline *timeline, mote_error *error)
{
    const mote_dataset *totals = NULL;
    mote_status status = mote_timeline_totals(timeline, &totals, error);
    clear_progress();
    (void)fflush(stdout);
    for (size_t row = 0; status == MOTE_OK && row < totals->rows; row++) {
        const char *device = mote_timeline_text(totals, "device", row);
        size_t first = 0;
        while (strcmp(mote_timeline_text(totals, "device", first), device) != 0)
            first++;
        if (first == row)
            print_device(totals, device);
    }
    return status;
}

static mote_status write_timeline(const cli_call *call, mote_timeline *timeline, const char *path,
                                  mote_error *error)
{
    const mote_dataset *totals = NULL;
    mote_status status = mote_timeline_totals(timeline, &totals, error);
    /* A job that never began must not replace an earlier timeline. */
    if (status != MOTE_OK || totals->rows == 0)
        return status;
    const char *left_out = totals->attributes[0].text;
    if (strcmp(left_out, "0") != 0)
        cli_warn("%s leaves out the last %s events", path, left_out);
    status = mote_timeline_write(timeline, path, error);
    if (status == MOTE_OK)
        cli_note(call, "Wrote %s", path);
    return status;
}

/* ---- Running ---- */

typedef struct {
    cli_call call;
    cli_job *job;
    const void *settings;
    mote_device_settings device;
} job_share;

static mote_status run_share(const mote_ranks *ranks, void *context, mote_error *error)
{
    job_share own = *(const job_share *)context;
    own.call.ranks = own.device.ranks = ranks;
    speak_as(ranks);
    return own.job(&own.call, own.settings, &own.device, NULL, error);
}

static mote_status prepare_timeline(const cli_call *call, const cli_watch *watch,
                                    mote_timeline **timeline, mote_error *error)
{
    if (!is_heard() || !(watch->report || watch->timeline[0]))
        return MOTE_OK;
    mote_status status =
        watch->timeline[0] ? check_timeline(call, watch->timeline, error) : MOTE_OK;
    if (status != MOTE_OK)
        return status;
    return mote_timeline_create(watch->timeline[0] ? MOST_EVENTS : 0, timeline, error);
}

mote_status cli_watch_job(cli_call *call, const cli_watch *watch, cli_job *job,
                          const void *settings, const mote_device_settings *device,
                          mote_error *error)
{
    job_share whole = {*call, job, settings, *device};
    if (watch->gpus > 1 && call->ranks)
        return cli_fail(error, MOTE_BAD_SETTING,
                        "--gpus is for one process; under mpirun, start a rank for each GPU");
    if (watch->gpus > 1 && !call->command->is_shared)
        return cli_fail(error, MOTE_BAD_SETTING, "%s cannot use --gpus", call->command->name);
    if (watch->plan) {
        strcpy(whole.device.device, "cpu");
        return job(call, settings, &whole.device, device, error);
    }
    mote_status status = mote_ranks_agree(
        call->ranks, prepare_timeline(call, watch, &whole.device.timeline, error), error);
    if (status == MOTE_OK)
        status = watch->gpus > 1
                     ? mote_ranks_run_threads((int)watch->gpus, run_share, &whole, error)
                     : run_share(call->ranks, &whole, error);
    mote_timeline *timeline = whole.device.timeline;
    mote_error *own_error = status == MOTE_OK ? error : NULL;
    mote_status own = timeline && watch->report ? print_report(timeline, own_error) : MOTE_OK;
    if (timeline && watch->timeline[0] && own == MOTE_OK)
        own = write_timeline(call, timeline, watch->timeline, own_error);
    mote_timeline_destroy(timeline);
    return status == MOTE_OK ? own : status;
}
