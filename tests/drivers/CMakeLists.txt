file(GLOB sources CONFIGURE_DEPENDS icd/*.c)
add_library(posing_driver SHARED ${sources})
target_include_directories(posing_driver PRIVATE ${OpenCL_INCLUDE_DIRS})
target_link_libraries(posing_driver PRIVATE mote_options ${CMAKE_DL_LIBS})

set(locales "${CMAKE_CURRENT_BINARY_DIR}/locales")
add_custom_command(OUTPUT "${locales}/de_DE/LC_NUMERIC"
                   COMMAND "${CMAKE_COMMAND}" -E make_directory "${locales}"
                   COMMAND localedef -i de_DE -f ISO-8859-1 "${locales}/de_DE" VERBATIM)

# Not among the portable test programs, since it needs PoCL.
add_executable(drivers_tests host_test.cpp posing_test.cpp shim.c "${locales}/de_DE/LC_NUMERIC")
target_link_libraries(drivers_tests PRIVATE mote_core posing_driver GTest::gmock_main)
target_compile_options(drivers_tests PRIVATE -O0)
target_compile_definitions(drivers_tests PRIVATE FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/../model/fixtures")
foreach(call IN ITEMS clock_seconds device_launch malloc calloc realloc aligned_alloc free
                      pthread_create)
    target_link_options(drivers_tests PRIVATE "LINKER:--wrap=${call}")
endforeach()

# Each suite is one process, in which PoCL loads each program once.
foreach(suite IN ITEMS placement faults limits relaxed host)
    add_test(NAME drivers.${suite} COMMAND drivers_tests --gtest_filter=*${suite}.*)
    set_tests_properties(drivers.${suite} PROPERTIES LABELS drivers ENVIRONMENT LOCPATH=${locales})
endforeach()

add_test(NAME drivers.command
         COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/test_command.py" $<TARGET_FILE:mote_command>
                 $<TARGET_FILE:posing_driver>)
set_tests_properties(drivers.command PROPERTIES LABELS drivers)
