mote_add_tests(physics)
target_compile_definitions(physics_tests PRIVATE MOTE_SAMPLES="${PROJECT_SOURCE_DIR}/samples")
# Sanitized kernels get through about a twentieth of the work in a step of the same length.
target_compile_definitions(physics_tests PRIVATE SLOWDOWN=$<IF:$<BOOL:${MOTE_SANITIZERS}>,20,1>)
