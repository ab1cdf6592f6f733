// One port of a source as a VTK object.
#ifndef MOTE_PLUGIN_PORT_VIEW_H
#define MOTE_PLUGIN_PORT_VIEW_H

#include "mote/source.h"

#include <vtkDataObject.h>
#include <vtkSmartPointer.h>

#include <memory>

namespace mote
{

class PortView
{
  public:
    PortView(mote_source *source, int port, mote_port_type type);

    const char *class_name() const;

    // What the port holds now. Its arrays point into the snapshot, and keep that alive.
    vtkDataObject *object();

    // Announces a grid's extent, origin and spacing to the pipeline.
    void describe(vtkInformation *output);

  private:
    vtkSmartPointer<vtkDataObject> convert() const;

    mote_source *source_;
    int port_;
    mote_port_type type_;
    std::shared_ptr<mote_snapshot> snapshot_;
    vtkSmartPointer<vtkDataObject> object_;
};

} // namespace mote

#endif
