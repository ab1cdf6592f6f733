# What `cmake --install` puts where, in the components core, development and paraview. An install
# finds its libraries wherever it is moved to.
include(CMakePackageConfigHelpers)

set(MOTE_PACKAGE_DIR "${CMAKE_INSTALL_LIBDIR}/cmake/Mote")

function(mote_find_libraries_from target folder)
    cmake_path(ABSOLUTE_PATH folder BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
    file(RELATIVE_PATH way "${folder}" "${CMAKE_INSTALL_FULL_LIBDIR}")
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${way}")
    set_property(TARGET ${target} PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
endfunction()

# Each library has an export file of its own, so that the package works without the optional ones.
function(mote_install_library target name headers component development)
    set_property(TARGET ${target} PROPERTY EXPORT_NAME ${name})
    # Hidden visibility alone still exports the templates of C++'s library.
    target_link_options(${target} PRIVATE
                        "LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map")
    mote_find_libraries_from(${target} "${CMAKE_INSTALL_LIBDIR}")
    install(TARGETS ${target} EXPORT ${target}
            LIBRARY COMPONENT ${component} NAMELINK_COMPONENT ${development}
            INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
    install(DIRECTORY "${headers}/mote" TYPE INCLUDE COMPONENT ${development})
    install(EXPORT ${target} NAMESPACE Mote:: FILE "Mote-${name}.cmake"
            DESTINATION "${MOTE_PACKAGE_DIR}" COMPONENT ${development})
endfunction()

mote_find_libraries_from(mote_command "${CMAKE_INSTALL_BINDIR}")
install(TARGETS mote_command COMPONENT core)
mote_install_library(mote mote core/include core development)
if(TARGET mote_mpi)
    mote_install_library(mote_mpi mpi core/mpi/include core development)
endif()
if(MOTE_PARAVIEW)
    mote_install_library(mote_catalyst catalyst plugin/catalyst/include paraview paraview)
    # ParaView's own rules install an archive that is already linked into the plugin.
    set(archive "\${CMAKE_INSTALL_PREFIX}/${CMAKE_INSTALL_LIBDIR}/libvtkMoteSourcesCS.a")
    install(CODE "file(REMOVE \"\$ENV{DESTDIR}${archive}\")" COMPONENT development)
    install(SCRIPT cmake/LinkPlugin.cmake
            CODE "mote_link_plugin([[${CMAKE_INSTALL_LIBDIR}/mote/plugins]] [[${CMAKE_INSTALL_BINDIR}]])"
            COMPONENT paraview)
endif()

# Installs what `mote ARGN` prints.
function(mote_install_printed name folder)
    set(file "${PROJECT_BINARY_DIR}/package/${name}")
    add_custom_command(OUTPUT "${file}" COMMAND mote_command ${ARGN} > "${file}"
                       DEPENDS mote_command VERBATIM)
    target_sources(mote_descriptions PRIVATE "${file}")
    install(FILES "${file}" DESTINATION "${folder}" COMPONENT core)
endfunction()

add_custom_target(mote_descriptions ALL)
mote_install_printed(mote.1 "${CMAKE_INSTALL_MANDIR}/man1" manual)
mote_install_printed(mote "${CMAKE_INSTALL_DATADIR}/bash-completion/completions" completion bash)
mote_install_printed(_mote "${CMAKE_INSTALL_DATADIR}/zsh/site-functions" completion zsh)

set(manual "${CMAKE_INSTALL_DATAROOTDIR}/doc/mote")
install(FILES README.md CHANGELOG.md LICENSE DESTINATION "${manual}" COMPONENT core)
install(DIRECTORY docs samples DESTINATION "${manual}" COMPONENT core
        PATTERN demo.sh EXCLUDE PATTERN __pycache__ EXCLUDE)

file(RELATIVE_PATH way_to_headers "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig"
     "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/mote.pc.in package/mote.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/package/mote.pc"
        DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig" COMPONENT development)

configure_package_config_file(cmake/MoteConfig.cmake.in package/MoteConfig.cmake
                              INSTALL_DESTINATION "${MOTE_PACKAGE_DIR}")
write_basic_package_version_file(package/MoteConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY "${PROJECT_BINARY_DIR}/package/" DESTINATION "${MOTE_PACKAGE_DIR}"
        COMPONENT development FILES_MATCHING PATTERN "MoteConfig*.cmake")
