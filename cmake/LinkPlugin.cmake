# Runs at install time. Unasked, ParaView loads only the plugins in `plugins` beside its programs,
# so a Mote that shares ParaView's prefix puts a link there. Nothing is written outside the prefix.
function(mote_link_plugin plugins programs)
    foreach(folder IN ITEMS plugins programs)
        cmake_path(ABSOLUTE_PATH ${folder} BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}")
    endforeach()
    if(NOT EXISTS "${programs}/pvserver")
        message(STATUS "ParaView will find the plugin with PV_PLUGIN_PATH=${plugins}")
        return()
    endif()
    file(RELATIVE_PATH way "${programs}/plugins" "${plugins}/Mote")
    file(MAKE_DIRECTORY "$ENV{DESTDIR}${programs}/plugins")
    file(CREATE_LINK "${way}" "$ENV{DESTDIR}${programs}/plugins/Mote" SYMBOLIC)
    set(CMAKE_INSTALL_MANIFEST_FILES ${CMAKE_INSTALL_MANIFEST_FILES} "${programs}/plugins/Mote"
        PARENT_SCOPE)
endfunction()
