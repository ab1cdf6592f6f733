add_library(mote_vtk STATIC vtk/DatasetView.cpp vtk/SourceInput.cpp vtk/PortView.cpp
            vtk/Pieces.cpp)
target_link_libraries(mote_vtk PUBLIC mote VTK::CommonDataModel
                      PRIVATE mote_options VTK::CommonExecutionModel)
target_include_directories(mote_vtk PUBLIC "${PROJECT_SOURCE_DIR}")

add_subdirectory(catalyst)

set(BUILD_SHARED_LIBS ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
paraview_plugin_scan(PLUGIN_FILES "${CMAKE_CURRENT_SOURCE_DIR}/paraview/paraview.plugin"
                     PROVIDES_PLUGINS plugins ENABLE_BY_DEFAULT ON HIDE_PLUGINS_FROM_CACHE ON)
# From LIBDIR/mote/plugins/Mote to libmote.
set(CMAKE_INSTALL_RPATH "$ORIGIN" "$ORIGIN/../../..")
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
paraview_plugin_build(PLUGINS ${plugins} LIBRARY_DESTINATION "${CMAKE_INSTALL_LIBDIR}/mote"
                      LIBRARY_SUBDIRECTORY plugins PLUGINS_COMPONENT paraview
                      ADD_INSTALL_RPATHS OFF INSTALL_HEADERS OFF)
