# Expands xml/ into the interfaces of both plugins, MOTE_INTERFACES. It needs no ParaView.
add_executable(mote_describe_settings plugin/paraview/describe_settings.cpp)
target_link_libraries(mote_describe_settings PRIVATE mote mote_options)
set_target_properties(mote_describe_settings PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/plugin")

set(MOTE_INTERFACE_FOLDER "${PROJECT_BINARY_DIR}/plugin/xml")
file(MAKE_DIRECTORY "${MOTE_INTERFACE_FOLDER}")
file(GLOB patterns CONFIGURE_DEPENDS xml/*.xml)
file(GLOB parts CONFIGURE_DEPENDS xml/*.part)
foreach(pattern IN LISTS patterns)
    cmake_path(GET pattern FILENAME name)
    set(interface "${MOTE_INTERFACE_FOLDER}/${name}")
    add_custom_command(OUTPUT "${interface}" COMMAND mote_describe_settings "${pattern}" "${interface}"
                       DEPENDS mote_describe_settings "${pattern}" ${parts} VERBATIM)
    list(APPEND MOTE_INTERFACES "${interface}")
endforeach()
add_custom_target(mote_interfaces ALL DEPENDS ${MOTE_INTERFACES})
