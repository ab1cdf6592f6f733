find_package(PkgConfig REQUIRED)
pkg_check_modules(JSON REQUIRED IMPORTED_TARGET jansson)
vtk_module_add_module(Mote::Sources CLASSES vtkMoteSource vtkSMMoteSourceProxy
                      SOURCES HostRanks.cxx Look.cxx Pacer.cxx ViewFiller.cxx
                      PRIVATE_HEADERS HostRanks.h Look.h Pacer.h ViewFiller.h)
# The target of the views would drag in the development packages of all that renders.
vtk_module_link(Mote::Sources PRIVATE mote_vtk mote_options PkgConfig::JSON
                $<TARGET_LINKER_FILE:ParaView::RemotingViews>)
if(TARGET mote_mpi AND TARGET VTK::ParallelMPI)
    vtk_module_link(Mote::Sources PRIVATE mote_mpi $<TARGET_LINKER_FILE:VTK::ParallelMPI>)
    vtk_module_definitions(Mote::Sources PRIVATE MOTE_HOST_HAS_MPI)
endif()
