mote_add_tests(physics)
target_compile_definitions(physics_tests PRIVATE MOTE_SAMPLES="${PROJECT_SOURCE_DIR}/samples")
