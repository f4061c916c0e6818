# Every build compiles the targets, so that they cannot rot. One that is instrumented for libFuzzer,
# as scripts/fuzz makes it, links them too.
function(add_fuzz_target name library)
    if(PULSEPOOL_SANITIZE MATCHES fuzzer-no-link)
        add_executable(fuzz_${name} fuzz_${name}.c)
        target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    else()
        add_library(fuzz_${name} OBJECT fuzz_${name}.c)
    endif()
    target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(fuzz_${name} PRIVATE ${library})
endfunction()

add_fuzz_target(api test_oracle)
add_fuzz_target(chain test_oracle)
if(PULSEPOOL_PROGRAM)
    add_fuzz_target(npy pulsepool_cli)
    add_fuzz_target(y4m pulsepool_cli)
endif()

# Tracing the oracle, or the comparisons of the kernels' loops, would only slow the search.
if(PULSEPOOL_SANITIZE MATCHES fuzzer-no-link)
    target_compile_options(test_oracle PRIVATE -fno-sanitize=fuzzer-no-link)
    foreach(area pool pointwise)
        get_directory_property(kernels DIRECTORY ${PROJECT_SOURCE_DIR}/src/${area} BUILDSYSTEM_TARGETS)
        set_property(TARGET ${kernels} APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize-coverage=trace-cmp)
    endforeach()
endif()
