mote_add_tests(recording)
add_dependencies(recording_tests mote_command)
target_compile_definitions(recording_tests PRIVATE MOTE_COMMAND="$<TARGET_FILE:mote_command>"
                           MOTE_GUIDE="${PROJECT_SOURCE_DIR}/docs/piv.md")
