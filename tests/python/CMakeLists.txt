find_program(MOTE_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME python.module COMMAND "${MOTE_TEST_PYTHON}" -m pytest -q -p no:cacheprovider
                                    "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(python.module PROPERTIES LABELS python ENVIRONMENT
                     "PYTHONPATH=${PROJECT_BINARY_DIR}/python:${PROJECT_SOURCE_DIR}/tests/host;PYTHONDONTWRITEBYTECODE=1")
# A sanitizer's runtime must be the first library of its process.
if(MOTE_SANITIZERS)
    set_tests_properties(python.module PROPERTIES DISABLED ON)
endif()
