// A VTK image as a regular grid, for a source's input.
#ifndef MOTE_PLUGIN_IMAGE_INPUT_H
#define MOTE_PLUGIN_IMAGE_INPUT_H

#include "mote/dataset.h"

#include <vtkDataArray.h>
#include <vtkSmartPointer.h>

#include <vector>

class vtkImageData;

namespace mote
{

// Holds the numeric point arrays, the active scalars first. Those of a type or a layout that a
// dataset lacks are copied as floats.
class ImageInput
{
  public:
    explicit ImageInput(vtkImageData *image);

    const mote_dataset *dataset();

  private:
    void add(vtkDataArray *array);

    mote_dataset dataset_{};
    std::vector<mote_array> arrays_;
    std::vector<vtkSmartPointer<vtkDataArray>> copies_;
};

} // namespace mote

#endif
