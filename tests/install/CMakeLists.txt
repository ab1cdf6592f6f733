function(mote_add_install_test name script)
    add_test(NAME install.${name} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${script}_test.sh" ${ARGN})
    set_tests_properties(install.${name} PROPERTIES LABELS install)
endfunction()

mote_add_install_test(self_description self_description $<TARGET_FILE:mote_command>)

set(libraries mote mote_mpi mote_catalyst)
set(folders core core/mpi plugin/catalyst)
foreach(library folder IN ZIP_LISTS libraries folders)
    if(TARGET ${library})
        mote_add_install_test(exports.${library} exports $<TARGET_FILE:${library}>
                              "${PROJECT_SOURCE_DIR}/${folder}/include/mote")
    endif()
endforeach()

# A program that is not built with the sanitizers cannot load a library that is.
if(NOT MOTE_SANITIZERS)
    set(parts command library)
    if(MOTE_PARAVIEW)
        list(APPEND parts paraview)
    endif()
    mote_add_install_test(prefix prefix "${CMAKE_COMMAND}" "${PROJECT_BINARY_DIR}" ${parts})
endif()
