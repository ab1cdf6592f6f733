#include "vtkMotePIV.h"

#include "mote/recording.h"
#include "plugin/paraview/SettingTexts.h"
#include "plugin/vtk/DatasetView.h"

#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <algorithm>

vtkStandardNewMacro(vtkMotePIV);

using Pipeline = vtkStreamingDemandDrivenPipeline;

void vtkMotePIV::AddFileName(const char *path)
{
    FileNames.emplace_back(path ? path : "");
    Modified();
}

void vtkMotePIV::ClearFileNames()
{
    FileNames.clear();
    Modified();
}

mote_recording_observer vtkMotePIV::Observer()
{
    const auto progress = [](void *context, const char *stage, size_t done, size_t total) {
        auto *source = static_cast<vtkMotePIV *>(context);
        source->SetProgressText(stage);
        source->UpdateProgress(total ? static_cast<double>(done) / total : 0);
        return true;
    };
    const auto warn = [](void *context, const char *message) {
        vtkWarningWithObjectMacro(static_cast<vtkMotePIV *>(context), << message);
    };
    return {progress, warn, this};
}

std::string vtkMotePIV::Open()
{
    Recording.reset();
    Times.clear();
    HasAdvised = false;
    if (FileNames.empty())
        return "set FileNames to the frames of a recording";
    std::vector<const char *> paths(FileNames.size());
    std::transform(FileNames.begin(), FileNames.end(), paths.begin(),
                   [](const std::string &path) { return path.c_str(); });
    mote_recording_settings defaults;
    mote_recording_default_settings(&defaults);
    mote_recording_settings settings = defaults;
    const mote_recording_observer observer = Observer();
    mote_recording *opened = nullptr;
    mote_error error;
    if ((!SettingsFile.empty() &&
         mote_recording_read_settings(SettingsFile.c_str(), &settings, &error)) ||
        mote::apply_texts(Settings, mote_recording_setting_table(), &defaults, &settings, &error) ||
        mote::apply_texts(Settings, mote_piv_setting_table(), &defaults.piv, &settings.piv,
                          &error) ||
        mote::apply_texts(Settings, mote_device_setting_table(), &defaults.device, &settings.device,
                          &error) ||
        mote_recording_open(paths.data(), paths.size(), &settings, &observer, &opened, &error))
        return error.message;
    Recording.reset(opened, mote_recording_close);
    Times.resize(settings.ensemble ? 1 : mote_recording_pair_count(opened));
    for (size_t pair = 0; pair < Times.size(); pair++)
        Times[pair] = mote_recording_pair(opened, pair).time;
    return FindGrid();
}

// The pipeline needs the grid's shape first, and only a result tells it. Bad frames must not hide
// the rest of the recording, but once set-up has failed, no pair can do better.
std::string vtkMotePIV::FindGrid()
{
    std::string failure = Measure(0);
    const bool is_set_up = mote_recording_summarise(Recording.get())->device != nullptr;
    for (size_t pair = 1; !failure.empty() && is_set_up && pair < Times.size(); pair++)
        if (Measure(pair).empty())
            return "";
    return failure;
}

std::string vtkMotePIV::Measure(size_t pair)
{
    const mote_recording_observer observer = Observer();
    const mote_dataset *result = nullptr;
    mote_error error;
    if (mote_recording_compute(Recording.get(), pair, &observer, &result, &error))
        return error.message;
    // The next pair reuses this memory, while ParaView may keep any step for as long as it likes.
    Latest = mote::new_object(result->kind);
    Latest->DeepCopy(mote::DatasetView(*result, nullptr).object());
    LatestPair = pair;
    Grid = std::make_shared<mote_dataset>(*result);
    Grid->array_count = Grid->attribute_count = 0;
    return "";
}

int vtkMotePIV::FillOutputPortInformation(int, vtkInformation *info)
{
    info->Set(vtkDataObject::DATA_TYPE_NAME(), "vtkImageData");
    return 1;
}

int vtkMotePIV::RequestInformation(vtkInformation *, vtkInformationVector **,
                                   vtkInformationVector *outputs)
{
    vtkInformation *output = outputs->GetInformationObject(0);
    const bool is_open = EnsureOpen();
    DescribeGrid(output, is_open ? Grid.get() : nullptr);
    output->Remove(Pipeline::TIME_STEPS());
    output->Remove(Pipeline::TIME_RANGE());
    if (is_open) {
        const double range[] = {Times.front(), Times.back()};
        output->Set(Pipeline::TIME_STEPS(), Times.data(), static_cast<int>(Times.size()));
        output->Set(Pipeline::TIME_RANGE(), range, 2);
    }
    return 1;
}

// The nearest, so that a time typed with a few digits finds its pair.
size_t vtkMotePIV::RequestedPair(vtkInformation *output) const
{
    if (!output->Has(Pipeline::UPDATE_TIME_STEP()))
        return 0;
    const double time = output->Get(Pipeline::UPDATE_TIME_STEP());
    const size_t later = std::lower_bound(Times.begin(), Times.end() - 1, time) - Times.begin();
    return later > 0 && time - Times[later - 1] < Times[later] - time ? later - 1 : later;
}

int vtkMotePIV::RequestData(vtkInformation *, vtkInformationVector **,
                            vtkInformationVector *outputs)
{
    if (!EnsureOpen()) {
        ReportFailure();
        return 1;
    }
    const size_t pair = RequestedPair(outputs->GetInformationObject(0));
    const std::string failure = pair == LatestPair ? "" : Measure(pair);
    vtkDataObject *output = vtkDataObject::GetData(outputs, 0);
    if (failure.empty())
        output->ShallowCopy(Latest);
    else
        vtkErrorMacro(<< failure);
    output->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), Times[pair]);
    // Once, or playing a recording would repeat it for every pair.
    if (failure.empty() && !std::exchange(HasAdvised, true)) {
        const mote_recording_summary *summary = mote_recording_summarise(Recording.get());
        for (int i = 0; i < summary->advice_count; i++)
            vtkWarningMacro(<< summary->advice[i]);
    }
    return 1;
}
