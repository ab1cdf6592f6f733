set(MOTE_WIDE_ISAS "avx2;avx512" CACHE STRING "x86 instruction sets to build beside the baseline")
set(MOTE_ISAS baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(APPEND MOTE_ISAS ${MOTE_WIDE_ISAS})
endif()
set(MOTE_FLAGS_avx2 -mavx2 -mbmi -mbmi2 -mpopcnt)
set(MOTE_FLAGS_avx512 ${MOTE_FLAGS_avx2} -mavx512f -mavx512dq -mavx512vl -mavx512bw)

# Adds NAME_program to a target: SOURCE compiled for every instruction set, and embedded for OpenCL.
function(mote_add_program name source target)
    get_filename_component(source "${source}" ABSOLUTE)
    foreach(isa IN LISTS MOTE_ISAS)
        set(objects ${name}_kernels_${isa})
        add_library(${objects} OBJECT "${source}")
        target_link_libraries(${objects} PRIVATE mote_options)
        target_compile_definitions(${objects} PRIVATE MOTE_KERNEL_TABLE=${objects})
        target_compile_options(${objects} PRIVATE ${MOTE_FLAGS_${isa}} -Wdouble-promotion)
        target_sources(${target} PRIVATE $<TARGET_OBJECTS:${objects}>)
    endforeach()

    set(embedded "${CMAKE_CURRENT_BINARY_DIR}/${name}_program.c")
    set(script "${PROJECT_SOURCE_DIR}/cmake/EmbedProgram.cmake")
    list(JOIN MOTE_ISAS "," isas)
    file(GLOB lanes "${PROJECT_SOURCE_DIR}/kernels/lanes/*.h")
    # An object file changes whenever one of the source's headers does.
    add_custom_command(
        OUTPUT "${embedded}"
        COMMAND "${CMAKE_COMMAND}" "-DNAME=${name}" "-DSOURCE=${source}" "-DISAS=${isas}"
                "-DROOT=${PROJECT_SOURCE_DIR}" "-DOUTPUT=${embedded}" -P "${script}"
        DEPENDS ${name}_kernels_baseline $<TARGET_OBJECTS:${name}_kernels_baseline> ${lanes}
                "${script}"
        VERBATIM)
    target_sources(${target} PRIVATE "${embedded}")
endfunction()
