if(NOT MOTE_PARAVIEW)
    return()
endif()
find_program(PVPYTHON pvpython REQUIRED)
find_program(XVFB_RUN xvfb-run REQUIRED)

add_executable(host_examples examples.c)
target_link_libraries(host_examples PRIVATE mote_catalyst mote_options m)

set(environment "PV_PLUGIN_PATH=${PROJECT_BINARY_DIR}/plugins"
                "MOTE_PROGRAMS=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
                "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}:${PROJECT_SOURCE_DIR}/tests/python"
                PYTHONDONTWRITEBYTECODE=1)
foreach(name IN ITEMS datasets transport piv trace wake)
    add_test(NAME host.${name} COMMAND "${XVFB_RUN}" --auto-servernum --server-args=-noreset
             "${PVPYTHON}" --disable-registry "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py")
    set_tests_properties(host.${name} PROPERTIES LABELS host ENVIRONMENT "${environment}")
endforeach()
