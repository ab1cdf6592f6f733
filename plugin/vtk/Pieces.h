// One rank's piece of an object that every rank has whole.
#ifndef MOTE_PLUGIN_PIECES_H
#define MOTE_PLUGIN_PIECES_H

#include <vtkDataObject.h>
#include <vtkSmartPointer.h>

namespace mote
{

// As the request on an output port asks. Grids are cut, within blocks too; tables and shapes go to
// the first piece. The pipeline marks the ghosts of a grid that is a port's whole output.
vtkSmartPointer<vtkDataObject> cut_piece(vtkDataObject *whole, vtkInformation *request);

} // namespace mote

#endif
