#include "vtkMoteOldSource.h"

#include "plugin/paraview/SettingTexts.h"
#include "plugin/vtk/DatasetView.h"

#include <vtkInformation.h>
#include <vtkStreamingDemandDrivenPipeline.h>

vtkMoteOldSource::vtkMoteOldSource()
{
    SetNumberOfInputPorts(0);
}

void vtkMoteOldSource::SetText(const char *name, const char *value)
{
    const std::string text = value ? value : "";
    if (std::exchange(Settings[name], text) != text)
        Modified();
}

void vtkMoteOldSource::SetInteger(const char *name, int value)
{
    SetText(name, mote::number_text(value).c_str());
}

void vtkMoteOldSource::SetReal(const char *name, double value)
{
    SetText(name, mote::number_text(value).c_str());
}

void vtkMoteOldSource::ClearList(const char *name)
{
    SetText(name, "");
}

void vtkMoteOldSource::AddToList(const char *name, double value)
{
    const std::string &list = Settings[name];
    SetText(name, (list + (list.empty() ? "" : ",") + mote::number_text(value)).c_str());
}

bool vtkMoteOldSource::EnsureOpen()
{
    if (std::exchange(OpenedAt, GetMTime()) != GetMTime())
        Failure = Open();
    return Failure.empty();
}

void vtkMoteOldSource::ReportFailure()
{
    if (std::exchange(ReportedAt, OpenedAt) != OpenedAt)
        vtkErrorMacro(<< Failure);
}

void vtkMoteOldSource::DescribeGrid(vtkInformation *output, const mote_dataset *grid)
{
    int extent[6] = {0, -1, 0, -1, 0, -1};
    if (grid)
        mote::get_extent(*grid, extent);
    output->Set(vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT(), extent, 6);
    if (grid && grid->kind == MOTE_REGULAR_GRID) {
        output->Set(vtkDataObject::ORIGIN(), grid->origin, 3);
        output->Set(vtkDataObject::SPACING(), grid->spacing, 3);
    }
}
