/* Each engine's answer to --plan. */
#include "mote/plan.h"

#include "core/io/recording/recording.h"
#include "core/transport/run/run.h"

mote_status mote_transport_plan(mote_transport *run, const mote_device_settings *settings,
                                mote_plan *plan, mote_error *error)
{
    return engine_plan(run->engine, settings, plan, error);
}

mote_status mote_recording_plan(mote_recording *recording, const mote_device_settings *settings,
                                mote_plan *plan, mote_error *error)
{
    MOTE_TRY(recording_start_engine(recording, error));
    return mote_piv_plan(recording->piv, settings, plan, error);
}
