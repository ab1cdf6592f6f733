#include "mote/check.h"
#include "core/cli/cli.h"

#include <inttypes.h>
#include <stdio.h>

static json_t *fault_as_json(const mote_fault *fault)
{
    static const char *const kinds[] = {[MOTE_FAULT_GAP] = "gap",
                                        [MOTE_FAULT_OVERLAP] = "overlap",
                                        [MOTE_FAULT_BEYOND_LATTICE] = "beyond lattice"};
    json_t *cells = json_array();
    for (int i = 0; i < 2; i++)
        if (fault->cell_ids[i] >= 0)
            json_array_append_new(cells, json_integer(fault->cell_ids[i]));
    return json_pack("{s:s, s:[fff], s:o, s:s}", "kind", kinds[fault->kind], "position",
                     fault->position[0], fault->position[1], fault->position[2], "cells", cells,
                     "description", fault->description);
}

static json_t *report_as_json(const mote_check_report *report)
{
    json_t *faults = json_array();
    for (int i = 0; i < report->fault_count; i++)
        json_array_append_new(faults, fault_as_json(&report->faults[i]));
    return json_pack("{s:o, s:I, s:i, s:i}", "faults", faults, "rays", (json_int_t)report->rays,
                     "cells", report->cell_count, "cells_crossed", report->cells_crossed);
}

static void print_report(const cli_call *call, const mote_check_report *report)
{
    for (int i = 0; i < report->fault_count; i++)
        puts(report->faults[i].description);
    if (report->fault_count == 0 && !call->quiet)
        printf("%s: no gap or overlap found; %" PRId64 " rays crossed %d of %d cells\n",
               call->operands[0], report->rays, report->cells_crossed, report->cell_count);
    (void)fflush(stdout);
}

static mote_status run_check(cli_call *call, mote_error *error)
{
    mote_check_settings settings = mote_check_default_settings();
    cli_parse(call, (cli_settings[]){{mote_check_setting_table(), &settings}, {NULL, NULL}});
    mote_check_report report;
    mote_status status = mote_check(call->operands[0], &settings, &report, error);
    if (status != MOTE_OK)
        return status;
    if (call->json)
        status = cli_print_json(report_as_json(&report), error);
    else
        print_report(call, &report);
    if (status != MOTE_OK || report.fault_count == 0)
        return status;
    return cli_fail(error, MOTE_BAD_INPUT, "%s: the geometry is faulty in %s%d place%s",
                    call->operands[0], report.fault_count == MOTE_MAX_FAULTS ? "at least " : "",
                    report.fault_count, report.fault_count == 1 ? "" : "s");
}

const cli_command check_command = {
    .name = "check",
    .operands = "MODEL",
    .summary = "Find gaps, overlaps and unsupported input in an OpenMC model",
    .description = "Follows rays from surface to surface, starting at the model's sources, and "
                   "prints one line for each gap or overlap that particles can reach. The exit "
                   "status is 1 if there is any, or if Mote cannot run the model.",
    .run = run_check};
