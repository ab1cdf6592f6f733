add_library(mote_vtk STATIC vtk/DatasetView.cpp vtk/SourceInput.cpp vtk/PortView.cpp)
target_link_libraries(mote_vtk PUBLIC mote VTK::CommonDataModel
                      PRIVATE mote_options VTK::CommonExecutionModel)
target_include_directories(mote_vtk PUBLIC "${PROJECT_SOURCE_DIR}")

# Linking ParaView's Catalyst targets would drag in others that Debian does not ship.
find_package(Python3 REQUIRED COMPONENTS Development.Embed)
add_library(mote_catalyst SHARED catalyst/catalyst.cpp)
target_include_directories(mote_catalyst PUBLIC catalyst/include)
target_link_libraries(mote_catalyst PUBLIC mote PRIVATE mote_vtk mote_options Python3::Python
                      $<TARGET_LINKER_FILE:ParaView::PythonCatalyst>
                      $<TARGET_LINKER_FILE:ParaView::Catalyst>)
# ParaView's libraries use Python without linking it.
target_link_options(mote_catalyst PRIVATE LINKER:--no-as-needed)
set_target_properties(mote_catalyst PROPERTIES CXX_VISIBILITY_PRESET hidden
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

include(GNUInstallDirs)
set(BUILD_SHARED_LIBS ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
paraview_plugin_scan(PLUGIN_FILES "${CMAKE_CURRENT_SOURCE_DIR}/paraview/paraview.plugin"
                     PROVIDES_PLUGINS plugins ENABLE_BY_DEFAULT ON HIDE_PLUGINS_FROM_CACHE ON)
paraview_plugin_build(PLUGINS ${plugins} LIBRARY_DESTINATION . LIBRARY_SUBDIRECTORY plugins
                      INSTALL_HEADERS OFF)
