#include "plugin/vtk/ImageInput.h"

#include <vtkFloatArray.h>
#include <vtkImageData.h>
#include <vtkPointData.h>

#include <map>

namespace mote
{

ImageInput::ImageInput(vtkImageData *image)
{
    dataset_.name = dataset_.length_unit = "";
    dataset_.kind = MOTE_REGULAR_GRID;
    image->GetDimensions(dataset_.points);
    image->GetSpacing(dataset_.spacing);
    const int *extent = image->GetExtent();
    image->TransformIndexToPhysicalPoint(extent[0], extent[2], extent[4], dataset_.origin);
    vtkPointData *arrays = image->GetPointData();
    add(arrays->GetScalars());
    for (int i = 0; i < arrays->GetNumberOfArrays(); i++)
        if (arrays->GetArray(i) != arrays->GetScalars())
            add(arrays->GetArray(i));
}

void ImageInput::add(vtkDataArray *array)
{
    const std::map<int, mote_value_type> types = {{VTK_UNSIGNED_CHAR, MOTE_UINT8},
                                                  {VTK_INT, MOTE_INT32},
                                                  {VTK_FLOAT, MOTE_FLOAT32},
                                                  {VTK_DOUBLE, MOTE_FLOAT64}};
    if (!array)
        return;
    const char *name = array->GetName() ? array->GetName() : "";
    if (!types.count(array->GetDataType()) || !array->HasStandardMemoryLayout()) {
        copies_.emplace_back(vtkSmartPointer<vtkFloatArray>::New())->DeepCopy(array);
        array = copies_.back();
    }
    arrays_.push_back({name, "", types.at(array->GetDataType()), MOTE_ON_POINTS,
                       array->GetNumberOfComponents(), array->GetVoidPointer(0)});
}

const mote_dataset *ImageInput::dataset()
{
    dataset_.arrays = arrays_.data();
    dataset_.array_count = static_cast<int>(arrays_.size());
    return &dataset_;
}

} // namespace mote
