# The only part of Mote that links MPI. libmote loads it when a launcher has started several ranks.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI COMPONENTS C)
if(NOT MPI_C_FOUND)
    message(STATUS "Without MPI, runs cannot be shared among processes")
    return()
endif()
add_library(mote_mpi SHARED mpi.c)
target_include_directories(mote_mpi PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_compile_definitions(mote_mpi PUBLIC OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_link_libraries(mote_mpi PUBLIC MPI::MPI_C PRIVATE mote_options)
set_target_properties(mote_mpi PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR})
add_dependencies(mote mote_mpi)
