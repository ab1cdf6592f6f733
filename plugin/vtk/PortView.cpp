#include "plugin/vtk/PortView.h"

#include "mote/output.h"
#include "plugin/vtk/DatasetView.h"

#include <vtkAlgorithm.h>
#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkIdTypeArray.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkPolyData.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkTable.h>

#include <numeric>

namespace mote
{
namespace
{

void fill_shapes(vtkPolyData *shapes, const mote_dataset &dataset, vtkDataObject *rows)
{
    vtkDataSetAttributes *columns = rows->GetAttributes(vtkDataObject::ROW);
    const int corners = dataset.arrays[0].components / 3;
    vtkDataArray *positions = columns->GetArray(0);
    positions->SetNumberOfComponents(3);
    vtkNew<vtkPoints> points;
    points->SetData(positions);
    shapes->SetPoints(points);

    vtkNew<vtkIdTypeArray> order;
    order->SetNumberOfValues(points->GetNumberOfPoints());
    std::iota(order->Begin(), order->End(), 0);
    vtkNew<vtkCellArray> cells;
    cells->SetData(corners, order);
    if (corners == 1)
        shapes->SetVerts(cells);
    else if (corners == 2)
        shapes->SetLines(cells);
    else
        shapes->SetPolys(cells);

    for (int i = 1; i < columns->GetNumberOfArrays(); i++)
        shapes->GetCellData()->AddArray(columns->GetAbstractArray(i));
    if (const mote_array *scalars = mote_dataset_shown(&dataset, MOTE_ON_ROWS, 1))
        shapes->GetCellData()->SetActiveScalars(scalars->name);
    shapes->SetFieldData(rows->GetFieldData());
}

} // namespace

PortView::PortView(mote_source *source, int port, mote_port_type type)
    : source_(source), port_(port), type_(type)
{
}

const char *PortView::class_name() const
{
    // In the order of mote_port_type.
    const char *const names[] = {"vtkDataSet", "vtkTable", "vtkMultiBlockDataSet", "vtkPolyData"};
    return names[type_];
}

vtkSmartPointer<vtkDataObject> PortView::convert() const
{
    const int count = snapshot_ ? snapshot_->count : 0;
    const auto view = [&](int i) { return DatasetView(*snapshot_->datasets[i], snapshot_); };
    if (type_ == MOTE_PORT_BLOCKS) {
        auto blocks = vtkSmartPointer<vtkMultiBlockDataSet>::New();
        for (int i = 0; i < count; i++) {
            blocks->SetBlock(i, view(i).object());
            blocks->GetMetaData(i)->Set(vtkCompositeDataSet::NAME(), snapshot_->datasets[i]->name);
        }
        return blocks;
    }
    if (type_ == MOTE_PORT_SHAPES) {
        auto shapes = vtkSmartPointer<vtkPolyData>::New();
        if (count > 0)
            fill_shapes(shapes, *snapshot_->datasets[0], view(0).object());
        return shapes;
    }
    if (count > 0)
        return view(0).object();
    return new_object(type_ == MOTE_PORT_TABLE ? MOTE_TABLE : MOTE_REGULAR_GRID);
}

vtkDataObject *PortView::object()
{
    std::shared_ptr<mote_snapshot> latest(mote_source_output(source_, port_),
                                          mote_snapshot_release);
    if (!object_ || latest != snapshot_) {
        snapshot_ = std::move(latest);
        object_ = convert();
    }
    return object_;
}

void PortView::describe(vtkInformation *output)
{
    output->Set(type_ == MOTE_PORT_GRID ? vtkAlgorithm::CAN_PRODUCE_SUB_EXTENT()
                                        : vtkAlgorithm::CAN_HANDLE_PIECE_REQUEST(),
                1);
    if (type_ != MOTE_PORT_GRID) {
        output->Remove(vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT());
        return;
    }
    const auto *image = vtkImageData::SafeDownCast(object());
    int extent[6] = {0, -1, 0, -1, 0, -1};
    if (snapshot_)
        get_extent(*snapshot_->datasets[0], extent);
    output->Set(vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT(), extent, 6);
    if (snapshot_ && image) {
        output->Set(vtkDataObject::ORIGIN(), snapshot_->datasets[0]->origin, 3);
        output->Set(vtkDataObject::SPACING(), snapshot_->datasets[0]->spacing, 3);
    }
}

} // namespace mote
