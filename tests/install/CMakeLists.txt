add_test(NAME install.self_description
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/self_description_test.sh" $<TARGET_FILE:mote_command>)
set_tests_properties(install.self_description PROPERTIES LABELS install)
