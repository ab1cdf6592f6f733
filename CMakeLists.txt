cmake_minimum_required(VERSION 3.24)
project(Mote VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Monte Carlo neutron transport and particle image velocimetry")

option(MOTE_TESTS "Build the tests" ON)
option(MOTE_PARAVIEW "Build the ParaView plugin and the Catalyst adaptor" OFF)
option(MOTE_WARNINGS_ARE_ERRORS "Fail the build on a compiler warning" OFF)
set(MOTE_SANITIZERS "" CACHE STRING "What to pass to -fsanitize=, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF) # also puts the standard in compile_commands.json, for clang-tidy
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

# Contraction would fuse a multiply and an add on some processors only, and change the bits.
add_library(mote_options INTERFACE)
target_compile_options(mote_options INTERFACE -ffp-contract=off -fno-math-errno -Wall -Wextra
                       -Wshadow $<$<BOOL:${MOTE_WARNINGS_ARE_ERRORS}>:-Werror>)
target_compile_definitions(mote_options INTERFACE _GNU_SOURCE MOTE_VERSION="${PROJECT_VERSION}")
target_include_directories(mote_options INTERFACE "${PROJECT_SOURCE_DIR}"
                           "${PROJECT_SOURCE_DIR}/core/include")
if(MOTE_SANITIZERS)
    # The core is C. The tests' C++ would take longer to instrument than all of it.
    set(checks -fsanitize=${MOTE_SANITIZERS} -fno-sanitize-recover=all -O1 -g1)
    add_compile_options("$<$<COMPILE_LANGUAGE:C>:${checks}>")
    add_link_options(-fsanitize=${MOTE_SANITIZERS})
endif()

include(GNUInstallDirs)
include(cmake/Programs.cmake)
add_subdirectory(core)
include(cmake/Interfaces.cmake)
add_subdirectory(plugin/python)

if(MOTE_PARAVIEW)
    # Without components, ParaView would demand Qt.
    find_package(ParaView 5.11 REQUIRED
                 COMPONENTS RemotingCore RemotingServerManager RemotingClientServerStream)
    add_subdirectory(plugin)
    add_subdirectory(samples/assembly)
    add_subdirectory(samples/wake)
endif()
if(NOT SKBUILD)
    include(cmake/Install.cmake)
    include(cmake/Packages.cmake)
endif()
if(MOTE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
include(cmake/Portable.cmake)
