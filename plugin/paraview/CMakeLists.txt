file(GLOB patterns CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/xml/*.xml")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/plugin/xml")
foreach(pattern IN LISTS patterns)
    cmake_path(GET pattern FILENAME name)
    set(interface "${PROJECT_BINARY_DIR}/plugin/xml/${name}")
    add_custom_command(OUTPUT "${interface}" COMMAND mote_describe_settings "${pattern}" "${interface}"
                       DEPENDS mote_describe_settings "${pattern}" VERBATIM)
    list(APPEND interfaces "${interface}")
endforeach()

paraview_add_plugin(Mote VERSION ${PROJECT_VERSION} REQUIRED_ON_SERVER REQUIRED_ON_CLIENT
                    XML_DOCUMENTATION OFF MODULES Mote::Sources
                    MODULE_FILES "${CMAKE_CURRENT_SOURCE_DIR}/Sources/vtk.module"
                    SERVER_MANAGER_XML ${interfaces})
