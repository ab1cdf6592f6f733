add_library(wake OBJECT flow.c camera.c)
target_compile_options(wake PRIVATE -O3 -fopenmp-simd)
target_link_libraries(wake PUBLIC mote_options m)

find_package(PNG REQUIRED)
add_executable(wake_record record.c)
target_link_libraries(wake_record PRIVATE wake PNG::PNG)

add_executable(wake_in_situ in_situ.c)
target_link_libraries(wake_in_situ PRIVATE wake mote_catalyst)
