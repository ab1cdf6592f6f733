# For random_models.py, which compares point location with OpenMC's.
add_executable(locate_points locate_points.c)
target_link_libraries(locate_points PRIVATE mote_core)
