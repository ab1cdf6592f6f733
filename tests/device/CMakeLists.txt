mote_add_tests(device)
mote_add_program(trial kernels/program.c device_tests)

# opencl_test.cpp stands between Mote and PoCL, to change what it says and compiles.
foreach(call IN ITEMS clGetPlatformIDs clGetDeviceInfo clCreateProgramWithSource)
    target_link_options(device_tests PRIVATE "LINKER:--wrap=${call}")
endforeach()

add_test(NAME command.frame
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/command_test.sh" $<TARGET_FILE:mote_command>
                 "${PROJECT_SOURCE_DIR}/samples/c5g7/model.xml")
set_tests_properties(command.frame PROPERTIES LABELS device)
