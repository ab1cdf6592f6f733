#include "vtkMoteSource.h"

#include "HostRanks.h"
#include "plugin/paraview/SettingTexts.h"
#include "plugin/vtk/DatasetView.h"
#include "plugin/vtk/Pieces.h"
#include "plugin/vtk/PortView.h"
#include "plugin/vtk/SourceInput.h"

#include <vtkExecutive.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <list>
#include <map>
#include <sstream>

vtkStandardNewMacro(vtkMoteSource);

using Pipeline = vtkStreamingDemandDrivenPipeline;

struct vtkMoteSource::Parts {
    const mote_source_kind *kind = nullptr;
    std::shared_ptr<mote_source> source;
    std::vector<mote::PortView> ports;
    // A list arrives a value at a time, and goes to the source whole.
    std::map<std::string, std::string> lists;

    // Unlike creating a source, which a file dialog does on one rank, this happens on all.
    mote_source *with_lists()
    {
        mote_source_share(source.get(), mote::host_ranks());
        for (const auto &[name, text] : lists)
            mote_source_set(source.get(), name.c_str(), text.c_str() + (text.empty() ? 0 : 1));
        return source.get();
    }
};

vtkMoteSource::vtkMoteSource() : Held(std::make_unique<Parts>())
{
    SetNumberOfInputPorts(0);
}

vtkMoteSource::~vtkMoteSource() = default;

void vtkMoteSource::Become(int kind)
{
    mote_source *source = nullptr;
    Held->kind = mote_source_kind_at(kind);
    if (mote_source_create(Held->kind, &source, nullptr))
        throw std::bad_alloc();
    Held->source.reset(source, mote_source_destroy);
    for (int port = 0; port < Held->kind->port_count; port++)
        Held->ports.emplace_back(source, port, Held->kind->ports[port]);
    SetNumberOfInputPorts(Held->kind->input_count);
    SetNumberOfOutputPorts(Held->kind->port_count);
}

// ---- Properties, commands and facts ----

void vtkMoteSource::SetText(const char *name, const char *value)
{
    if (mote_source_set(Held->source.get(), name, value))
        Modified();
}

void vtkMoteSource::SetInteger(const char *name, int value)
{
    SetText(name, mote::number_text(value).c_str());
}

void vtkMoteSource::SetReal(const char *name, double value)
{
    SetText(name, mote::number_text(value).c_str());
}

void vtkMoteSource::SetReal3(const char *name, double x, double y, double z)
{
    SetText(name, mote::list_text({3, {x, y, z}}).c_str());
}

void vtkMoteSource::ClearList(const char *name)
{
    Held->lists[name].clear();
    Modified();
}

void vtkMoteSource::Append(const char *name, char separator, const char *text)
{
    (Held->lists[name] += separator) += text ? text : "";
    Modified();
}

void vtkMoteSource::AddToList(const char *name, double value)
{
    Append(name, ',', mote::number_text(value).c_str());
}

void vtkMoteSource::AddText(const char *name, const char *value)
{
    Append(name, MOTE_TEXT_SEPARATOR, value);
}

void vtkMoteSource::AddTexts(const char *name, const char *first, const char *second)
{
    AddText(name, first);
    AddText(name, second);
}

void vtkMoteSource::Command(int index)
{
    mote_source_command(Held->with_lists(), Held->kind->commands[index]);
    Modified();
}

vtkStringArray *vtkMoteSource::GetFact(int index)
{
    const std::string fact = mote_source_fact(Held->source.get(), Held->kind->facts[index]);
    std::istringstream texts(fact + MOTE_TEXT_SEPARATOR);
    Fact->Initialize();
    for (std::string text; std::getline(texts, text, MOTE_TEXT_SEPARATOR);)
        Fact->InsertNextValue(text);
    return Fact;
}

const char *vtkMoteSource::GetLook()
{
    return mote_source_fact(Held->source.get(), "look");
}

int vtkMoteSource::CanReadFile(const char *path)
{
    return mote_source_can_read(Held->kind, path);
}

void vtkMoteSource::Watch()
{
    mote_source_watch(Held->source.get());
}

bool vtkMoteSource::GetNeedsUpdate()
{
    const bool has_news = mote_source_poll(Held->source.get());
    if (has_news)
        Modified();
    return has_news;
}

// ---- The pipeline ----

// Each port has a request of its own for a piece, so the others wait until they are asked.
vtkTypeBool vtkMoteSource::ProcessRequest(vtkInformation *request, vtkInformationVector **inputs,
                                          vtkInformationVector *outputs)
{
    if (request->Has(Pipeline::REQUEST_DATA_NOT_GENERATED())) {
        const int asker = std::max(request->Get(vtkExecutive::FROM_OUTPUT_PORT()), 0);
        const bool is_cut =
            outputs->GetInformationObject(asker)->Get(Pipeline::UPDATE_NUMBER_OF_PIECES()) > 1;
        for (int port = 0; is_cut && port < Held->kind->port_count; port++)
            if (port != asker)
                outputs->GetInformationObject(port)->Set(Pipeline::DATA_NOT_GENERATED(), 1);
    }
    return Superclass::ProcessRequest(request, inputs, outputs);
}

int vtkMoteSource::FillInputPortInformation(int port, vtkInformation *info)
{
    info->Set(INPUT_REQUIRED_DATA_TYPE(), "vtkDataSet");
    info->Set(INPUT_IS_OPTIONAL(), port > 0);
    return 1;
}

int vtkMoteSource::FillOutputPortInformation(int port, vtkInformation *info)
{
    info->Set(vtkDataObject::DATA_TYPE_NAME(), Held->ports[port].class_name());
    return 1;
}

int vtkMoteSource::RequestDataObject(vtkInformation *, vtkInformationVector **,
                                     vtkInformationVector *outputs)
{
    mote_source_prepare(Held->with_lists());
    for (int port = 0; port < Held->kind->port_count; port++) {
        vtkDataObject *wanted = Held->ports[port].object();
        vtkDataObject *present = vtkDataObject::GetData(outputs, port);
        if (!present || !present->IsA(wanted->GetClassName()))
            outputs->GetInformationObject(port)->Set(vtkDataObject::DATA_OBJECT(),
                                                     vtk::TakeSmartPointer(wanted->NewInstance()));
    }
    return 1;
}

int vtkMoteSource::RequestInformation(vtkInformation *, vtkInformationVector **,
                                      vtkInformationVector *outputs)
{
    const double *times = nullptr;
    const size_t count = mote_source_times(Held->source.get(), &times);
    for (int port = 0; port < Held->kind->port_count; port++) {
        vtkInformation *output = outputs->GetInformationObject(port);
        Held->ports[port].describe(output);
        if (count > 0) {
            const double range[] = {times[0], times[count - 1]};
            output->Set(Pipeline::TIME_STEPS(), times, static_cast<int>(count));
            output->Set(Pipeline::TIME_RANGE(), range, 2);
        } else if (Held->kind->input_count == 0) {
            output->Remove(Pipeline::TIME_STEPS());
            output->Remove(Pipeline::TIME_RANGE());
        }
    }
    return 1;
}

int vtkMoteSource::RequestUpdateExtent(vtkInformation *, vtkInformationVector **inputs,
                                       vtkInformationVector *)
{
    for (int port = 0; port < Held->kind->input_count; port++)
        if (vtkInformation *input = inputs[port]->GetInformationObject(0)) {
            // Every rank needs all of its inputs.
            input->Set(Pipeline::UPDATE_PIECE_NUMBER(), 0);
            input->Set(Pipeline::UPDATE_NUMBER_OF_PIECES(), 1);
            input->Set(Pipeline::UPDATE_NUMBER_OF_GHOST_LEVELS(), 0);
            if (input->Has(Pipeline::WHOLE_EXTENT()))
                input->Set(Pipeline::UPDATE_EXTENT(), input->Get(Pipeline::WHOLE_EXTENT()), 6);
        }
    return 1;
}

void vtkMoteSource::Compute(vtkInformationVector **inputs, double time)
{
    std::list<mote::SourceInput> lent;
    for (int port = 0; port < Held->kind->input_count; port++)
        if (vtkDataObject *input = vtkDataObject::GetData(inputs[port]))
            mote_source_set_input(Held->source.get(), port, lent.emplace_back(input).dataset());
    const auto progress = [](void *context, const char *stage, double fraction) {
        auto *self = static_cast<vtkMoteSource *>(context);
        self->SetProgressText(stage);
        self->UpdateProgress(fraction);
    };
    const auto report = [](void *context, bool is_failure, const char *message) {
        auto *self = static_cast<vtkMoteSource *>(context);
        if (is_failure)
            vtkErrorWithObjectMacro(self, << message);
        else
            vtkWarningWithObjectMacro(self, << message);
    };
    const mote_source_observer observer = {progress, report, this};
    mote_source_update(Held->source.get(), time, &observer, nullptr);
}

// Succeeds after a failure too, or VTK would add messages of its own.
int vtkMoteSource::RequestData(vtkInformation *request, vtkInformationVector **inputs,
                               vtkInformationVector *outputs)
{
    const int asker = std::max(request->Get(vtkExecutive::FROM_OUTPUT_PORT()), 0);
    vtkInformation *asked = outputs->GetInformationObject(asker);
    const bool has_time = asked->Has(Pipeline::UPDATE_TIME_STEP());
    const double *times = nullptr;
    const double first = mote_source_times(Held->source.get(), &times) ? times[0] : 0;
    const double time = has_time ? asked->Get(Pipeline::UPDATE_TIME_STEP()) : first;
    Compute(inputs, time);
    for (int port = 0; port < Held->kind->port_count; port++) {
        // A filter learns its grids' shapes only from its inputs' data.
        Held->ports[port].describe(outputs->GetInformationObject(port));
        if (outputs->GetInformationObject(port)->Get(Pipeline::DATA_NOT_GENERATED()))
            continue;
        vtkDataObject *output = vtkDataObject::GetData(outputs, port);
        if (vtkDataObject *made = Held->ports[port].object(); output->IsA(made->GetClassName()))
            output->ShallowCopy(mote::cut_piece(made, asked));
        if (asked->Has(Pipeline::TIME_STEPS()))
            output->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), time);
    }
    return 1;
}
