/* Says what placement would do with a job, without running it. */
#include "core/base/plain_mode.h"
#include "core/device/backend.h"
#include "core/device/native.h"
#include "core/device/placement_state.h"
#include "mote/plan.h"

#include <stdio.h>
#include <string.h>

/* The CPU stands in for the device, under its limits. */
static mote_status check_room(const placement *place, const device_traits *traits, double *bytes,
                              mote_error *error)
{
    device stand_in = {0};
    mote_status status = native_open(&stand_in, ISA_BASELINE, 1, error);
    stand_in.traits = *traits;
    if (status == MOTE_OK)
        status = place->work.try_for_size(place->work.engine, &stand_in, error);
    *bytes = (double)stand_in.allocated_bytes;
    device_clear(&stand_in);
    return status;
}

static void foresee_auto(const placement *place, const opencl_candidate *candidate, bool relaxed,
                         mote_error *verdict)
{
    const experience known = recall_for(place, candidate, relaxed);
    if (known.speedup > 0)
        error_format(verdict, "%s; it ran such a job at %.2g times the CPU's speed",
                     verdict->message, known.speedup);
    else if (known.entry_seconds == 0)
        error_format(verdict, "%s; the kernels have yet to be compiled for it", verdict->message);
    error_format(verdict, "%s; auto tries it if more than %.1f s of CPU work lies ahead",
                 verdict->message, work_worth_moving(&known));
}

static mote_prospect foresee(const placement *place, const mote_device_settings *settings,
                             const opencl_candidate *candidate, const char *chosen)
{
    const device_traits traits = opencl_describe(candidate, settings->relaxed);
    mote_prospect prospect = {0};
    mote_error verdict;
    double bytes = 0;
    prospect.can_run = admit(candidate, settings->relaxed, &verdict) == MOTE_OK &&
                       check_room(place, &traits, &bytes, &verdict) == MOTE_OK;
    if (prospect.can_run) {
        error_format(&verdict, "the job takes %.1f of its %.0f MiB", bytes / 0x1p20,
                     (double)traits.memory_bytes / 0x1p20);
        if (strcmp(device_asked_for(settings), "auto") != 0)
            error_format(&verdict, "%s; %s", verdict.message,
                         strcmp(chosen, traits.name) ? "another device is named" : "it runs here");
        else if (candidate->rank == NOT_A_GPU)
            error_format(&verdict, "%s; auto passes it by, since it is not a GPU", verdict.message);
        else
            foresee_auto(place, candidate, settings->relaxed, &verdict);
    }
    memcpy(prospect.device, traits.name, sizeof prospect.device);
    memcpy(prospect.verdict, verdict.message, sizeof prospect.verdict);
    return prospect;
}

static mote_status make_plan(const placement *place, const mote_device_settings *settings,
                             mote_plan *plan, mote_error *error)
{
    device *first = NULL;
    MOTE_TRY(device_open(settings, &first, error));
    const device_traits chosen = *device_describe(first);
    device_close(first);

    mote_prospect *home = &plan->prospects[0];
    *home = (mote_prospect){.can_run = true};
    memcpy(home->device, chosen.is_native ? chosen.name : device_describe(place->home)->name,
           sizeof home->device);
    (void)snprintf(home->verdict, sizeof home->verdict, "%s",
                   !chosen.is_native                            ? "it takes over if a device fails"
                   : strcmp(device_asked_for(settings), "auto") ? "the job runs here"
                                                                : "the job starts here");
    opencl_candidate found[MAX_OPENCL_DEVICES];
    int count = opencl_find(found);
    for (int i = 0; i < count; i++)
        plan->prospects[1 + i] = foresee(place, settings, &found[i], chosen.name);
    plan->count = 1 + count;
    return MOTE_OK;
}

mote_status placement_plan(const placement *place, const mote_device_settings *settings,
                           mote_plan *plan, mote_error *error)
{
    host_mode host = plain_mode_enter();
    mote_status status = make_plan(place, settings, plan, error);
    plain_mode_leave(&host);
    return status;
}
