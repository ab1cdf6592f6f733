/* An edited checkpoint is either refused, or leads to the result of the unbroken run. */
#include "tests/fuzz/support.h"

#include "core/io/checkpoint.h"

static mote_transport *run;
static mote_transport_summary unbroken;

static void advance_to(int batches)
{
    while (!run->is_finished && run->record->batches_done < batches)
        require(mote_transport_advance(run, NULL) == MOTE_OK, "the run advances");
}

static void write_original(void)
{
    static const mote_device_settings one_core = {.device = "cpu", .threads = 1};
    require(mote_transport_open("model.xml", NULL, &one_core, &run, NULL) == MOTE_OK,
            "the model opens");
    advance_to(run->planned_batches - 1);
    require(checkpoint_write("original.h5", run, NULL) == MOTE_OK, "a checkpoint is written");
    advance_to(run->planned_batches);
    unbroken = mote_transport_summarize(run);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!run)
        write_original();
    edit_hdf5("original.h5", "edited.h5", data, size);
    mote_transport_reset(run);
    mote_error error = {""};
    if (!is_accepted(checkpoint_read("edited.h5", run, &error), &error))
        return 0;
    run_plan(run);
    advance_to(run->planned_batches);
    mote_transport_summary resumed = mote_transport_summarize(run);
    require(resumed.k.mean == unbroken.k.mean && resumed.leakage.mean == unbroken.leakage.mean &&
                resumed.histories == unbroken.histories,
            "the resumed run equals the unbroken one");
    return 0;
}
