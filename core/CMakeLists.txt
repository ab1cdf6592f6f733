find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(OpenCL REQUIRED)
find_package(HDF5 REQUIRED COMPONENTS C)
pkg_check_modules(FORMATS REQUIRED IMPORTED_TARGET libxml-2.0 libtiff-4>=4.5 yaml-0.1 jansson
                  libpng libjpeg zlib)

# Static, so that tests reach its internals; libmote wraps it and exports only the public API.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS base/*.c source/*.c device/*.c io/*.c piv/*.c transport/*.c
     ranks/*.c verify/*.c)
add_library(mote_core STATIC ${sources})
target_link_libraries(mote_core PUBLIC mote_options Threads::Threads
                      OpenCL::OpenCL HDF5::HDF5 PkgConfig::FORMATS m ${CMAKE_DL_LIBS})

file(GLOB programs CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/kernels/*/program.c")
foreach(program IN LISTS programs)
    cmake_path(GET program PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    mote_add_program(${name} "${program}" mote_core)
endforeach()

add_library(mote SHARED version.c)
target_link_libraries(mote PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,mote_core>")
target_include_directories(mote PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
set_target_properties(mote PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

add_subdirectory(mpi)
add_subdirectory(trace)

file(GLOB commands CONFIGURE_DEPENDS cli/*.c)
add_executable(mote_command ${commands})
pkg_check_modules(JSON REQUIRED IMPORTED_TARGET jansson)
target_link_libraries(mote_command PRIVATE mote mote_options PkgConfig::JSON m)
set_target_properties(mote_command PROPERTIES OUTPUT_NAME mote)
