find_package(PkgConfig REQUIRED)
pkg_check_modules(JSON REQUIRED IMPORTED_TARGET jansson)
vtk_module_add_module(Mote::Sources CLASSES vtkMoteSource vtkSMMoteSourceProxy
                      SOURCES Look.cxx Pacer.cxx ViewFiller.cxx
                      PRIVATE_HEADERS Look.h Pacer.h ViewFiller.h)
# The target of the views would drag in the development packages of all that renders.
vtk_module_link(Mote::Sources PRIVATE mote_vtk mote_options PkgConfig::JSON
                $<TARGET_LINKER_FILE:ParaView::RemotingViews>)
