cmake_minimum_required(VERSION 3.21)
project(Assembly LANGUAGES C)

if(PROJECT_IS_TOP_LEVEL)
    find_package(Mote REQUIRED)
endif()
add_executable(assembly assembly.c heat.c)
target_link_libraries(assembly PRIVATE Mote::catalyst m)
