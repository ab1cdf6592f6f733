# A sanitizer's runtime must be the first library of its process, which in Python it is not.
if(MOTE_SANITIZERS)
    return()
endif()
find_program(MOTE_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)
set(names pages)
if(MOTE_PARAVIEW)
    list(APPEND names blocks)
endif()
set(environment "MOTE_BUILD=${PROJECT_BINARY_DIR}" "CC=${CMAKE_C_COMPILER}" PYTHONDONTWRITEBYTECODE=1
                "PYTHONPATH=${PROJECT_BINARY_DIR}/python:${PROJECT_SOURCE_DIR}/tests/bench")
foreach(name IN LISTS names)
    add_test(NAME manual.${name} COMMAND "${MOTE_TEST_PYTHON}" -m pytest -q -p no:cacheprovider
                                         "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py")
    set_tests_properties(manual.${name} PROPERTIES LABELS manual ENVIRONMENT "${environment}")
endforeach()
