find_package(LibXml2 REQUIRED)
vtk_module_add_module(Mote::Sources CLASSES vtkMoteSource vtkMoteTransport vtkMotePIV)
vtk_module_link(Mote::Sources PRIVATE mote_vtk mote_options LibXml2::LibXml2)
