#include "mote/catalyst.h"

#include "plugin/vtk/DatasetView.h"

#include <vtkCPDataDescription.h>
#include <vtkCPInputDataDescription.h>
#include <vtkCPProcessor.h>
#include <vtkCPPythonScriptV2Pipeline.h>
#include <vtkNew.h>
#include <vtkObjectFactory.h>

#include <cstdio>
#include <fstream>
#include <map>
#include <string>
#include <utility>

namespace
{

// vtkCPProcessor does not say which of its scripts failed.
class Script : public vtkCPPythonScriptV2Pipeline
{
  public:
    static Script *New();
    vtkTypeMacro(Script, vtkCPPythonScriptV2Pipeline);

    int RequestDataDescription(vtkCPDataDescription *step) override
    {
        return failed ? 0 : Superclass::RequestDataDescription(step);
    }

    int CoProcess(vtkCPDataDescription *step) override
    {
        failed = failed || !Superclass::CoProcess(step);
        return 1;
    }

    std::string path;
    bool failed = false;
    bool reported = false;
};
vtkStandardNewMacro(Script);

mote_status fail(mote_error *error, mote_status status, const std::string &message)
{
    if (error)
        (void)std::snprintf(error->message, sizeof error->message, "%s", message.c_str());
    return status;
}

// No exception may reach a caller in C.
template <typename Work>
mote_status guarded(mote_error *error, Work work)
{
    try {
        return work();
    } catch (const std::exception &cause) {
        return fail(error, MOTE_RUN_FAILED, std::string("Catalyst failed: ") + cause.what());
    }
}

} // namespace

struct mote_catalyst {
    vtkNew<vtkCPProcessor> processor;
    std::vector<vtkSmartPointer<Script>> scripts;
    // Every channel so far. ParaView crashes on a step that lacks one which a script has used.
    std::map<std::string, mote_dataset_kind> channels;

    ~mote_catalyst()
    {
        scripts.clear();
        processor->Finalize();
    }
};

namespace
{

mote_status add_script(mote_catalyst &catalyst, const char *path, mote_error *error)
{
    vtkNew<Script> script;
    script->path = path;
    if (!script->Initialize(path))
        return fail(error, MOTE_BAD_INPUT, script->path + " is not a Catalyst script");
    catalyst.processor->AddPipeline(script);
    catalyst.scripts.emplace_back(script);
    return MOTE_OK;
}

void run_scripts(mote_catalyst &catalyst, vtkCPDataDescription *step, const mote_channel *channels,
                 int channel_count)
{
    for (const auto &[name, kind] : catalyst.channels)
        step->GetInputDescriptionByName(name.c_str())->SetGrid(mote::new_object(kind));
    std::vector<mote::DatasetView> views;
    for (int i = 0; i < channel_count; i++) {
        const mote_dataset &dataset = *channels[i].dataset;
        vtkCPInputDataDescription *input = step->GetInputDescriptionByName(channels[i].name);
        input->SetGrid(views.emplace_back(dataset, nullptr).object());
        if (dataset.kind != MOTE_TABLE)
            mote::get_extent(dataset, input->GetWholeExtent());
    }
    catalyst.processor->CoProcess(step);
    for (mote::DatasetView &view : views)
        view.release();
}

mote_status report_failures(mote_catalyst &catalyst, int step, mote_error *error)
{
    std::string paths;
    for (const auto &script : catalyst.scripts) {
        if (script->failed && !script->reported)
            paths += (paths.empty() ? "" : ", ") + script->path;
        script->reported = script->failed;
    }
    if (paths.empty())
        return MOTE_OK;
    return fail(error, MOTE_RUN_FAILED,
                paths + " failed at step " + std::to_string(step) + " and will not run again");
}

} // namespace

mote_status mote_catalyst_start(const char *const *scripts, int script_count,
                                mote_catalyst **catalyst, mote_error *error)
{
    *catalyst = nullptr;
    return guarded(error, [&] {
        for (int i = 0; i < script_count; i++)
            if (!std::ifstream(scripts[i]))
                return fail(error, MOTE_BAD_INPUT,
                            std::string("cannot read the Catalyst script ") + scripts[i]);
        static bool has_started = false;
        if (std::exchange(has_started, true))
            return fail(error, MOTE_UNSUPPORTED, "Catalyst can start only once in a process");
        auto started = std::make_unique<mote_catalyst>();
        if (!started->processor->Initialize())
            return fail(error, MOTE_RUN_FAILED, "ParaView did not start");
        for (int i = 0; i < script_count; i++)
            if (const mote_status status = add_script(*started, scripts[i], error))
                return status;
        *catalyst = started.release();
        return MOTE_OK;
    });
}

mote_status mote_catalyst_publish(mote_catalyst *catalyst, int step, double time,
                                  const mote_channel *channels, int channel_count,
                                  mote_error *error)
{
    return guarded(error, [&] {
        vtkNew<vtkCPDataDescription> description;
        description->SetTimeData(time, step);
        for (int i = 0; i < channel_count; i++)
            catalyst->channels[channels[i].name] = channels[i].dataset->kind;
        for (const auto &channel : catalyst->channels)
            description->AddInput(channel.first.c_str());
        if (catalyst->processor->RequestDataDescription(description))
            run_scripts(*catalyst, description, channels, channel_count);
        return report_failures(*catalyst, step, error);
    });
}

void mote_catalyst_finish(mote_catalyst *catalyst)
{
    delete catalyst;
}
