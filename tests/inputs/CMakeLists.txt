find_program(MOTE_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)
foreach(name IN ITEMS variants limits nothing_lost stored)
    add_test(NAME inputs.${name} COMMAND "${MOTE_TEST_PYTHON}" -m pytest -q -rs -p no:cacheprovider
                                         "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py")
    set_tests_properties(inputs.${name} PROPERTIES LABELS inputs
                         ENVIRONMENT "MOTE=$<TARGET_FILE:mote_command>;PYTHONDONTWRITEBYTECODE=1")
endforeach()
