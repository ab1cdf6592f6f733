find_program(MOTE_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME python.module COMMAND "${MOTE_TEST_PYTHON}" -m pytest -q -p no:cacheprovider
                                    "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(python.module PROPERTIES LABELS python ENVIRONMENT
                     "PYTHONPATH=${PROJECT_BINARY_DIR}/python:${PROJECT_SOURCE_DIR}/tests/host;PYTHONDONTWRITEBYTECODE=1")
# A sanitizer's runtime must be the first library of its process.
if(MOTE_SANITIZERS)
    set_tests_properties(python.module PROPERTIES DISABLED ON)
endif()

if(NOT MOTE_PARAVIEW)
    return()
endif()
# The Python plugin passes the compiled one's tests, which hold both to the command's arrays.
set(host "${PROJECT_SOURCE_DIR}/tests/host")
set(pvpython "${XVFB_RUN}" --auto-servernum --server-args=-noreset "${PVPYTHON}" --disable-registry)
add_test(NAME python.plugin_piv COMMAND ${pvpython} "${host}/test_piv.py")
add_test(NAME python.plugin_transport COMMAND ${pvpython} "${host}/test_transport.py"
                                              SameAsTheCommand Meshes)
set(environment "PV_PLUGIN_PATH=${PROJECT_BINARY_DIR}/python/mote/plugin" "PYTHONPATH=${host}"
                "MOTE_PROGRAMS=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" PYTHONDONTWRITEBYTECODE=1)
set_tests_properties(python.plugin_piv python.plugin_transport
                     PROPERTIES LABELS python ENVIRONMENT "${environment}")
