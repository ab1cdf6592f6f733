#include "core/cli/cli.h"
#include "mote/device.h"

#include <stdio.h>

static const char *const kinds[] = {
    [MOTE_NATIVE_CPU] = "cpu", [MOTE_OPENCL_GPU] = "gpu", [MOTE_OPENCL_OTHER] = "other"};

static void print_device(const mote_device_info *info, bool is_automatic)
{
    printf("%-13s %s%s\n", info->name, info->model, is_automatic ? "  [auto]" : "");
    if (info->kind != MOTE_NATIVE_CPU)
        printf("%-13s %s, %d compute units, %.1f GiB, %s\n", "",
               info->kind == MOTE_OPENCL_GPU ? "GPU" : "not a GPU", info->compute_units,
               (double)info->memory_bytes / 0x1p30, info->driver);
    if (info->refusal[0])
        printf("%-13s turned down: %s\n", "", info->refusal);
    else if (info->kind != MOTE_NATIVE_CPU)
        printf("%-13s passed the self-test\n", "");
}

static json_t *list_as_json(const mote_device_list *list)
{
    json_t *devices = json_array();
    for (const mote_device_info *info = list->devices; info < list->devices + list->count; info++)
        json_array_append_new(devices,
                              json_pack("{ss ss ss ss si sI ss?}", "name", info->name, "kind",
                                        kinds[info->kind], "model", info->model, "driver",
                                        info->driver, "compute_units", info->compute_units,
                                        "memory_bytes", (json_int_t)info->memory_bytes,
                                        "turned_down", info->refusal[0] ? info->refusal : NULL));
    return json_pack("{ss so}", "auto", list->devices[list->automatic].name, "devices", devices);
}

static mote_status run(cli_call *call, mote_error *error)
{
    cli_parse(call, (const cli_settings[]){{NULL, NULL}});
    mote_device_list list;
    mote_status status = mote_list_devices(&list, error);
    if (status != MOTE_OK)
        return status;
    if (call->json)
        return cli_print_json(list_as_json(&list), error);
    for (int i = 0; i < list.count; i++)
        print_device(&list.devices[i], i == list.automatic);
    if (list.devices[list.count - 1].kind == MOTE_NATIVE_CPU)
        cli_note(call, "No OpenCL device was found. Mote needs none to run on the CPU.");
    return MOTE_OK;
}

const cli_command devices_command = {
    .name = "devices",
    .summary = "List the devices, and why any is turned down",
    .description =
        "Lists the names that --device takes, marks the one that auto starts on, and says "
        "why any device is turned down. An OpenCL device is self-tested the first time "
        "it is seen, which takes a few seconds.",
    .run = run};
