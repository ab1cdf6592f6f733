# For random_models.py, which compares point location with OpenMC's.
add_executable(locate_points locate_points.c)
target_link_libraries(locate_points PRIVATE mote_core)

# The machine's limits, which docs/speed.md holds the kernels against.
add_executable(peak peak.c)
target_link_libraries(peak PRIVATE mote_core)
mote_add_program(peak peak_kernels.c peak)

# For ranks.py.
add_executable(ranks_probe ranks_probe.c)
target_link_libraries(ranks_probe PRIVATE mote_core)
target_link_options(ranks_probe PRIVATE -Wl,--wrap=thread_pool_run,--wrap=device_launch)
if(MOTE_PARAVIEW)
    add_executable(coupling_bench coupling.c)
    target_link_libraries(coupling_bench PRIVATE mote_catalyst mote_options)
endif()

add_executable(every_kernel EXCLUDE_FROM_ALL every_kernel.c)
target_link_libraries(every_kernel PRIVATE mote_core)
foreach(call IN ITEMS engine_create mote_piv_create opencl_build device_launch)
    target_link_options(every_kernel PRIVATE "LINKER:--wrap=${call}")
endforeach()
