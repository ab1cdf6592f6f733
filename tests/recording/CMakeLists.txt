mote_add_tests(recording)
add_dependencies(recording_tests mote_command)
target_compile_definitions(recording_tests PRIVATE MOTE_SOURCE="${PROJECT_SOURCE_DIR}")
