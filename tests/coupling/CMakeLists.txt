mote_add_tests(coupling)

find_program(MOTE_TEST_PYTHON python3 HINTS /usr/bin REQUIRED)
set(library "${CMAKE_CURRENT_BINARY_DIR}/library")
add_custom_command(OUTPUT "${library}/cross_sections.xml"
                   COMMAND "${MOTE_TEST_PYTHON}" -B -c
                           "import invented_data as i, sys; i.write_library(i.Path(sys.argv[1]))"
                           "${library}"
                   DEPENDS "${PROJECT_SOURCE_DIR}/tests/bench/invented_data.py"
                   WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/tests/bench" VERBATIM)
target_sources(coupling_tests PRIVATE "${library}/cross_sections.xml")
target_compile_definitions(coupling_tests PRIVATE INVENTED_LIBRARY="${library}")

add_test(NAME coupling.watch COMMAND "${MOTE_TEST_PYTHON}" -m pytest -q -p no:cacheprovider
                                     "${CMAKE_CURRENT_SOURCE_DIR}/test_watch.py")
set(environment "MOTE=$<TARGET_FILE:mote_command>" PYTHONDONTWRITEBYTECODE=1)
set_tests_properties(coupling.watch PROPERTIES LABELS coupling ENVIRONMENT "${environment}")

if(NOT MOTE_PARAVIEW)
    return()
endif()
if(TARGET mote_mpi AND TARGET VTK::ParallelMPI)
    add_executable(coupling_host host/program.cpp)
    target_link_libraries(coupling_host PRIVATE mote_catalyst mote_mpi mote_options
                          VTK::CommonDataModel $<TARGET_LINKER_FILE:VTK::ParallelMPI>
                          $<TARGET_LINKER_FILE:ParaView::PythonCatalyst>
                          $<TARGET_LINKER_FILE:ParaView::Catalyst>)
endif()

find_program(PVPYTHON pvpython REQUIRED)
find_program(XVFB_RUN xvfb-run REQUIRED)
set(pvpython "${XVFB_RUN}" --auto-servernum --server-args=-noreset "${PVPYTHON}" --disable-registry
    --no-mpi)
set(launcher_assembly ${pvpython})
set(launcher_catalyst ${pvpython})
set(launcher_live "${CMAKE_CURRENT_SOURCE_DIR}/isolated.sh" "${XVFB_RUN}" --auto-servernum
    "--server-args=-noreset -screen 0 1280x1024x24" "${MOTE_TEST_PYTHON}")
list(APPEND environment "PV_PLUGIN_PATH=${PROJECT_BINARY_DIR}/plugins" "CMAKE=${CMAKE_COMMAND}"
     "MOTE_PROGRAMS=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
     "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}:${PROJECT_SOURCE_DIR}/tests/host")
foreach(name IN ITEMS assembly catalyst live)
    add_test(NAME coupling.${name} COMMAND ${launcher_${name}}
             "${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py")
    set_tests_properties(coupling.${name} PROPERTIES LABELS coupling SKIP_RETURN_CODE 77
                         ENVIRONMENT "${environment}")
endforeach()
