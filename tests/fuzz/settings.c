/* A settings file, with Mote's keys or DPIVSoft's, and the plan that is made from it. */
#include "tests/fuzz/support.h"

#include "core/piv/calibration.h"
#include "core/piv/plan.h"
#include "mote/recording.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static mote_recording_settings settings;
    static piv_plan plan;
    calibration view;
    mote_error error = {""};
    write_file("settings.yaml", data, size);
    mote_recording_default_settings(&settings);
    if (is_accepted(mote_recording_read_settings("settings.yaml", &settings, &error), &error) &&
        is_accepted(check_piv_settings(&settings.piv, &error), &error) &&
        is_accepted(calibrate(&settings.piv, 640, 480, &view, &error), &error) &&
        is_accepted(plan_passes(&settings.piv, view.width, view.height, &plan, &error), &error))
        require(plan.pass_count > 0, "a plan has a pass");
    return 0;
}
