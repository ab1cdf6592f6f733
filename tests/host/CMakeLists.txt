if(NOT MOTE_PARAVIEW)
    return()
endif()
find_program(PVPYTHON pvpython REQUIRED)
find_program(XVFB_RUN xvfb-run REQUIRED)

add_executable(host_examples examples.c)
target_link_libraries(host_examples PRIVATE mote_catalyst mote_options m)

set(environment "PV_PLUGIN_PATH=${PROJECT_BINARY_DIR}/plugins"
                "MOTE_PROGRAMS=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
                "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}" PYTHONDONTWRITEBYTECODE=1)
foreach(name IN ITEMS datasets transport steering piv trace wake)
    add_test(NAME host.${name} COMMAND "${XVFB_RUN}" --auto-servernum --server-args=-noreset
             "${PVPYTHON}" --disable-registry "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py")
    set_tests_properties(host.${name} PROPERTIES LABELS host ENVIRONMENT "${environment}")
endforeach()

add_test(NAME host.server COMMAND "${PROJECT_SOURCE_DIR}/tests/coupling/isolated.sh"
         "${PVPYTHON}" --disable-registry "${CMAKE_CURRENT_SOURCE_DIR}/test_server.py")
# The system's Python has PyQt, as has the one inside ParaView.
foreach(name IN ITEMS gui_transport gui_piv)
    add_test(NAME host.${name} COMMAND "${XVFB_RUN}" --auto-servernum
             "--server-args=-screen 0 1280x1024x24" /usr/bin/python3
             "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py")
endforeach()
set_tests_properties(host.server host.gui_transport host.gui_piv PROPERTIES LABELS host TIMEOUT 300
                     ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77)
