find_program(MOTE_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)
foreach(name IN ITEMS transport piv paraview)
    if(name STREQUAL paraview AND NOT MOTE_PARAVIEW)
        continue()
    endif()
    add_test(NAME ranks.${name} COMMAND "${MOTE_TEST_PYTHON}" -m pytest -q -rs -p no:cacheprovider
                                        "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py")
    set_tests_properties(ranks.${name} PROPERTIES LABELS ranks ENVIRONMENT
        "MOTE=$<TARGET_FILE:mote_command>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/bench")
    set_property(TEST ranks.${name} APPEND PROPERTY ENVIRONMENT PYTHONDONTWRITEBYTECODE=1
                 "PV_PLUGIN_PATH=${PROJECT_BINARY_DIR}/plugins")
endforeach()
