set(pattern "${PROJECT_SOURCE_DIR}/xml/Mote.xml")
set(interface "${CMAKE_CURRENT_BINARY_DIR}/Mote.xml")
add_custom_command(OUTPUT "${interface}" COMMAND mote_describe_settings "${pattern}" "${interface}"
                   DEPENDS mote_describe_settings "${pattern}" VERBATIM)

paraview_add_plugin(Mote VERSION ${PROJECT_VERSION} REQUIRED_ON_SERVER XML_DOCUMENTATION OFF
                    MODULES Mote::Sources
                    MODULE_FILES "${CMAKE_CURRENT_SOURCE_DIR}/Sources/vtk.module"
                    SERVER_MANAGER_XML "${interface}")
