find_package(GTest REQUIRED)
include(GoogleTest)

# Builds FOLDER_tests from every C++ test and C shim in the calling folder, labelled FOLDER.
function(mote_add_tests folder)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp *.c)
    add_executable(${folder}_tests ${sources})
    target_link_libraries(${folder}_tests PRIVATE mote_core GTest::gmock_main)
    # Tests spend their time in the core; optimising them only slows the build.
    target_compile_options(${folder}_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O1>)
    set_property(GLOBAL APPEND PROPERTY MOTE_TEST_PROGRAMS ${folder}_tests)
    gtest_discover_tests(${folder}_tests DISCOVERY_MODE PRE_TEST PROPERTIES LABELS ${folder})
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder IN LISTS folders)
    cmake_path(GET folder PARENT_PATH folder)
    add_subdirectory("${folder}")
endforeach()
