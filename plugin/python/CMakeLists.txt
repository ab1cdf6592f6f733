# The package looks for lib/, bin/ and xml/ beside its own files. In build/python/mote they are
# links; a wheel holds copies.
set(package "${PROJECT_BINARY_DIR}/python/mote")
file(MAKE_DIRECTORY "${package}")
file(GLOB entries CONFIGURE_DEPENDS mote/*)
# The plugin finds the package from its own place, which a link could hide.
list(FILTER entries EXCLUDE REGEX "/(plugin|__pycache__)$")
configure_file(mote/plugin/MotePython.py "${package}/plugin/MotePython.py" COPYONLY)
foreach(entry IN LISTS entries ITEMS "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}"
        "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" "${MOTE_INTERFACE_FOLDER}")
    cmake_path(GET entry FILENAME name)
    file(CREATE_LINK "${entry}" "${package}/${name}" SYMBOLIC)
endforeach()

if(NOT SKBUILD)
    return()
endif()
set(libraries mote)
if(TARGET mote_mpi)
    list(APPEND libraries mote_mpi)
endif()
# A wheel has no links, so each library is one file, under the name that is looked for.
set_target_properties(${libraries} PROPERTIES VERSION ${PROJECT_VERSION_MAJOR}
                      INSTALL_RPATH_USE_LINK_PATH ON)
set_target_properties(mote_command PROPERTIES INSTALL_RPATH "$ORIGIN/../lib")
install(TARGETS mote_command ${libraries} RUNTIME DESTINATION mote/bin COMPONENT wheel
        LIBRARY DESTINATION mote/lib COMPONENT wheel NAMELINK_SKIP)
install(FILES ${MOTE_INTERFACES} DESTINATION mote/xml COMPONENT wheel)
