#include "mote/trace.h"
#include "core/cli/cli.h"
#include "mote/output.h"

#include <stdio.h>
#include <string.h>

static void print_marked_lines(const mote_trace_line *lines, const char *tag)
{
    for (; lines->text && *tag; lines++)
        if (strcmp(lines->tag, tag) == 0)
            printf("      | %s\n", lines->text + strspn(lines->text, " "));
}

static void print_lanes(const mote_trace_program *program, const mote_trace_step *step)
{
    for (int unit = 0; unit < program->units; unit++) {
        const mote_trace_lane *lanes = &step->lanes[unit * program->lanes];
        if (lanes[0].item < 0)
            continue;
        printf("      unit %d, wave %d:", unit, step->wave);
        for (int i = 0; i < program->lanes && lanes[i].item >= 0; i++)
            printf(" [%d%s%s]", lanes[i].item, lanes[i].note[0] ? ": " : "", lanes[i].note);
        putchar('\n');
    }
}

/* The values that a step puts into host memory. */
static void print_host_changes(const mote_trace_program *program, const mote_trace_step *step)
{
    for (int b = 0; b < program->buffer_count; b++) {
        int printed = 0;
        for (int i = 0; i < step->change_count; i++) {
            if (step->changes[i].array != MOTE_TRACE_HOST + b)
                continue;
            if (printed++ == 0)
                printf("      %s =", program->buffers[b].name);
            printf(" %d", step->changes[i].value);
        }
        if (printed)
            putchar('\n');
    }
}

static void print_steps(const mote_trace_program *program)
{
    printf("%s on a generic device. Durations are conceptual, not measured.\n", program->kernel);
    for (int i = 0; i < program->step_count; i++) {
        const mote_trace_step *step = &program->steps[i];
        if (i == 0 || step->chapter != step[-1].chapter) {
            printf("\nChapter %d: %s", step->chapter, mote_trace_phase_name(step->phase));
            printf(step->round < 0 ? "\n" : ", round %d\n", step->round);
            print_marked_lines(program->host_lines, step->host_tag);
        }
        printf("%4d  %s (%s, %.2f s)\n", i, step->narration, mote_trace_cost_name(step->cost),
               step->duration);
        if (step->wave >= 0)
            print_marked_lines(program->kernel_lines, step->kernel_tag);
        print_lanes(program, step);
        print_host_changes(program, step);
    }
}

static json_t *flows_as_json(const mote_trace_program *program, const mote_trace_step *step,
                             bool writes)
{
    json_t *flows = json_array();
    for (int i = 0; i < step->flow_count; i++) {
        mote_trace_cell cell = step->flows[i].cell;
        bool is_local = cell.array == MOTE_TRACE_LOCAL;
        const char *memory = is_local                         ? "local"
                             : cell.array < MOTE_TRACE_GLOBAL ? "host"
                                                              : "global";
        const char *array = is_local ? program->local_array
                                     : program->buffers[cell.array % MOTE_TRACE_MAX_BUFFERS].name;
        if (step->flows[i].is_write == writes)
            json_array_append_new(
                flows, json_pack("{s:s, s:s, s:i, s:i, s:i}", "memory", memory, "array", array,
                                 "index", is_local ? cell.index % program->group_size : cell.index,
                                 "value", cell.value, "lane", step->flows[i].lane));
    }
    return flows;
}

static json_t *step_as_json(const mote_trace_program *program, const mote_trace_step *step)
{
    json_t *lanes = json_array();
    for (int i = 0; i < program->units * program->lanes && step->wave >= 0; i++) {
        const mote_trace_lane *lane = &step->lanes[i];
        json_array_append_new(lanes, json_pack("{s:i, s:i, s:i, s:s, s:s}", "unit", lane->unit,
                                               "element", lane->element, "item", lane->item,
                                               "activity", mote_trace_activity_name(lane->activity),
                                               "note", lane->note));
    }
    return json_pack("{s:i, s:s, s:i, s:i, s:i, s:s, s:s, s:s, s:s, s:f, s:o, s:o, s:o}", "phase",
                     step->phase, "phase_name", mote_trace_phase_name(step->phase), "chapter",
                     step->chapter, "round", step->round, "wave", step->wave, "narration",
                     step->narration, "host_tag", step->host_tag, "kernel_tag", step->kernel_tag,
                     "cost", mote_trace_cost_name(step->cost), "conceptual_seconds", step->duration,
                     "reads", flows_as_json(program, step, false), "writes",
                     flows_as_json(program, step, true), "lanes", lanes);
}

static json_t *listing_as_json(const mote_trace_line *lines)
{
    json_t *listing = json_array();
    for (; lines->text; lines++)
        json_array_append_new(listing,
                              json_pack("{s:s, s:s}", "tag", lines->tag, "text", lines->text));
    return listing;
}

static json_t *program_as_json(const mote_trace_program *program)
{
    json_t *steps = json_array();
    for (int i = 0; i < program->step_count; i++)
        json_array_append_new(steps, step_as_json(program, &program->steps[i]));
    return json_pack("{s:s, s:[ii], s:[ii], s:i, s:i, s:o, s:o, s:o}", "kernel", program->kernel,
                     "global", program->global[0], program->global[1], "local", program->local[0],
                     program->local[1], "units", program->units, "lanes", program->lanes,
                     "host_listing", listing_as_json(program->host_lines), "kernel_listing",
                     listing_as_json(program->kernel_lines), "steps", steps);
}

static mote_status write_pictures(const cli_call *call, mote_trace *trace, const char *path,
                                  mote_error *error)
{
    size_t count = 0;
    const double *times = mote_trace_stops(trace, &count);
    mote_series *series = NULL;
    mote_status status = mote_series_open(path, &series, error);
    for (size_t i = 0; i < count && status == MOTE_OK; i++) {
        const mote_dataset *picture = NULL;
        cli_progress(call, (double)i / (double)count, "picture %zu of %zu", i + 1, count);
        status = cli_interrupted()
                     ? cli_fail(error, MOTE_CANCELLED, "stopped after %zu pictures", i)
                     : mote_trace_picture(trace, times[i], &picture, error);
        if (status == MOTE_OK)
            status = mote_series_write(series, i, times[i], picture, error);
    }
    mote_status closed = mote_series_close(series, status == MOTE_OK ? error : NULL);
    if (status == MOTE_OK && closed == MOTE_OK)
        cli_note(call, "wrote %zu pictures to %s; in ParaView, turn Map Scalars off", count, path);
    return status != MOTE_OK ? status : closed;
}

static mote_status write_output(const cli_call *call, mote_trace *trace, const char *path,
                                mote_error *error)
{
    if (mote_format_of_path(path) == MOTE_FORMAT_PVD)
        return write_pictures(call, trace, path, error);
    const mote_dataset *table = NULL;
    mote_status status = mote_trace_table(trace, &table, error);
    return status == MOTE_OK ? mote_write_dataset(path, table, error) : status;
}

static mote_status run_trace(cli_call *call, mote_error *error)
{
    mote_trace_settings settings = mote_trace_default_settings();
    const mote_setting *kernel = mote_trace_setting_table();
    cli_parse(call, (cli_settings[]){{kernel + 1, &settings}, {NULL, NULL}});
    mote_trace *trace = NULL;
    mote_status status = mote_setting_parse(kernel, call->operands[0], &settings, error);
    if (status == MOTE_OK)
        status = mote_trace_create(&settings, &trace, error);
    for (int i = 0; i < call->output_count && status == MOTE_OK; i++)
        status = mote_output_check(
            call->outputs[i], MOTE_FORMAT_PVD | MOTE_FORMAT_CSV | MOTE_FORMAT_VTT, NULL, 0, error);
    for (int i = 0; i < call->output_count && status == MOTE_OK; i++)
        status = write_output(call, trace, call->outputs[i], error);
    if (status == MOTE_OK && call->json)
        status = cli_print_json(program_as_json(mote_trace_program_of(trace)), error);
    else if (status == MOTE_OK && call->output_count == 0)
        print_steps(mote_trace_program_of(trace));
    mote_trace_destroy(trace);
    return status;
}

const cli_command trace_command = {
    .name = "trace",
    .operands = "KERNEL",
    .operand_setting = mote_trace_setting_table,
    .summary = "Show step by step how OpenCL runs a small kernel",
    .description = "Simulates a host program and its kernel on a generic device, and prints the "
                   "narrated steps. KERNEL is vec_add, invert, reduce_sum or transport. Durations "
                   "are conceptual, not measured.",
    .output_help = "Instead of printing, write a picture for each time step (.pvd), or a table of "
                   "the steps (.csv, .vtt); may be repeated",
    .run = run_trace};
