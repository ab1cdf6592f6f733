paraview_add_plugin(Mote VERSION ${PROJECT_VERSION} REQUIRED_ON_SERVER REQUIRED_ON_CLIENT
                    XML_DOCUMENTATION OFF MODULES Mote::Sources
                    MODULE_FILES "${CMAKE_CURRENT_SOURCE_DIR}/Sources/vtk.module"
                    SERVER_MANAGER_XML ${MOTE_INTERFACES})
add_dependencies(Mote mote_interfaces)
