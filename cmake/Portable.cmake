# `portable` fills build/portable with what runs on a machine that has no packages and no network.
get_property(tests GLOBAL PROPERTY MOTE_TEST_PROGRAMS)
set(targets mote_command ${tests})
list(TRANSFORM targets REPLACE "(.+)" "$<TARGET_FILE:\\1>" OUTPUT_VARIABLE programs)
list(JOIN programs "|" programs)

add_custom_target(portable
    COMMAND "${CMAKE_COMMAND}" "-DPROGRAMS=${programs}" "-DROOT=${PROJECT_SOURCE_DIR}"
            "-DSTRIP=${CMAKE_STRIP}" "-DFOLDER=${PROJECT_BINARY_DIR}/portable"
            -P "${PROJECT_SOURCE_DIR}/cmake/PackPortable.cmake"
    DEPENDS ${targets}
    VERBATIM)
