#include "vtkMoteTransport.h"

#include "mote/transport.h"
#include "plugin/paraview/SettingTexts.h"
#include "plugin/vtk/DatasetView.h"

#include <vtkDoubleArray.h>
#include <vtkFieldData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkObjectFactory.h>

#include <libxml/xmlreader.h>

#include <set>

vtkStandardNewMacro(vtkMoteTransport);

namespace
{

enum Port { MESH, ALL_RESULTS, BATCHES, PORT_COUNT };

void add_estimate(vtkDataObject *object, const char *name, mote_estimate estimate)
{
    vtkNew<vtkDoubleArray> array;
    array->SetName(name);
    array->SetNumberOfComponents(2);
    array->SetComponentName(0, "mean");
    array->SetComponentName(1, "std_dev");
    array->InsertNextTuple2(estimate.mean, estimate.std_dev);
    object->GetFieldData()->AddArray(array);
}

std::string root_element(const char *path)
{
    const std::unique_ptr<xmlTextReader, decltype(&xmlFreeTextReader)> reader(
        xmlReaderForFile(path, nullptr, XML_PARSE_NOERROR | XML_PARSE_NOWARNING | XML_PARSE_NONET),
        xmlFreeTextReader);
    while (reader && xmlTextReaderRead(reader.get()) == 1)
        if (xmlTextReaderNodeType(reader.get()) == XML_READER_TYPE_ELEMENT)
            return reinterpret_cast<const char *>(xmlTextReaderConstName(reader.get()));
    return "";
}

} // namespace

vtkMoteTransport::vtkMoteTransport()
{
    SetNumberOfOutputPorts(PORT_COUNT);
}

int vtkMoteTransport::CanReadFile(const char *path)
{
    const std::set<std::string> roots = {"model", "geometry", "materials", "settings", "tallies"};
    return roots.count(root_element(path)) > 0;
}

std::string vtkMoteTransport::Open()
{
    Run.reset();
    IsFinished = false;
    if (FileName.empty())
        return "set FileName to an OpenMC model";
    const mote_transport_settings defaults = mote_transport_default_settings();
    const mote_device_settings any_device{};
    mote_transport_settings settings = defaults;
    mote_device_settings device = any_device;
    mote_transport *opened = nullptr;
    mote_error error;
    if (mote::apply_texts(Settings, mote_transport_setting_table(), &defaults, &settings, &error) ||
        mote::apply_texts(Settings, mote_device_setting_table(), &any_device, &device, &error) ||
        mote_transport_open(FileName.c_str(), &settings, &device, &opened, &error))
        return error.message;
    Run.reset(opened, mote_transport_close);
    // The pipeline needs the mesh's shape before any particle has run.
    return mote_transport_results(opened, &Results, &ResultCount, &error) ? error.message : "";
}

// The mesh that the command would put in a file of one grid, or null if there is none.
const mote_dataset *vtkMoteTransport::ChosenMesh()
{
    if (!EnsureOpen())
        return nullptr;
    for (const char *file : {"mesh.vti", "mesh.vtr", "mesh.vts"})
        if (const mote_dataset *mesh = mote_transport_output_dataset(Run.get(), file))
            return mesh;
    return nullptr;
}

int vtkMoteTransport::FillOutputPortInformation(int port, vtkInformation *info)
{
    const char *const types[PORT_COUNT] = {"vtkDataSet", "vtkMultiBlockDataSet", "vtkTable"};
    info->Set(vtkDataObject::DATA_TYPE_NAME(), types[port]);
    return 1;
}

int vtkMoteTransport::RequestDataObject(vtkInformation *, vtkInformationVector **,
                                        vtkInformationVector *outputs)
{
    const mote_dataset *mesh = ChosenMesh();
    const auto wanted = mote::new_object(mesh ? mesh->kind : MOTE_REGULAR_GRID);
    vtkDataObject *present = vtkDataObject::GetData(outputs, MESH);
    if (!present || !present->IsA(wanted->GetClassName()))
        outputs->GetInformationObject(MESH)->Set(vtkDataObject::DATA_OBJECT(), wanted);
    return 1;
}

int vtkMoteTransport::RequestInformation(vtkInformation *, vtkInformationVector **,
                                         vtkInformationVector *outputs)
{
    DescribeGrid(outputs->GetInformationObject(MESH), ChosenMesh());
    return 1;
}

std::string vtkMoteTransport::Finish()
{
    mote_error error;
    SetProgressText("Following neutrons");
    while (!mote_transport_get_progress(Run.get()).is_finished) {
        if (mote_transport_advance(Run.get(), &error))
            return error.message;
        UpdateProgress(mote_transport_get_progress(Run.get()).fraction);
    }
    const mote_transport_summary summary = mote_transport_summarize(Run.get());
    for (int i = 0; i < summary.warning_count; i++)
        vtkWarningMacro(<< summary.warnings[i]);
    IsFinished = true;
    return mote_transport_results(Run.get(), &Results, &ResultCount, &error) ? error.message : "";
}

void vtkMoteTransport::Publish(vtkInformationVector *outputs)
{
    const mote_dataset *chosen = ChosenMesh();
    vtkDataObject *mesh = vtkDataObject::GetData(outputs, MESH);
    vtkMultiBlockDataSet *blocks = vtkMultiBlockDataSet::GetData(outputs, ALL_RESULTS);
    for (int i = 0; i < ResultCount; i++) {
        const mote::DatasetView view(*Results[i], Run);
        blocks->SetBlock(i, view.object());
        blocks->GetMetaData(i)->Set(vtkCompositeDataSet::NAME(), Results[i]->name);
        if (Results[i] == chosen)
            mesh->ShallowCopy(view.object());
    }
    vtkDataObject::GetData(outputs, BATCHES)->ShallowCopy(blocks->GetBlock(ResultCount - 1));
    const mote_transport_summary summary = mote_transport_summarize(Run.get());
    if (summary.is_eigenvalue)
        add_estimate(mesh, "k", summary.k);
    add_estimate(mesh, "leakage", summary.leakage);
}

int vtkMoteTransport::RequestData(vtkInformation *, vtkInformationVector **,
                                  vtkInformationVector *outputs)
{
    if (EnsureOpen() && !IsFinished)
        Failure = Finish();
    if (Failure.empty())
        Publish(outputs);
    else
        ReportFailure();
    return 1;
}
