# The kernel tables are hidden in a shared library.
if(BUILD_SHARED_LIBS)
    return()
endif()

add_executable(test_kernels main.c harness.c cells.c planned_doubling.c
               argmax.c fused.c logarithms.c pixels.c pointwise.c pool.c powers.c selection.c shuffle.c
               statistics.c stereo.c widening.c)
target_link_libraries(test_kernels PRIVATE test_oracle pulsepool_internal)
if(WIN32)
    target_link_libraries(test_kernels PRIVATE shlwapi pthread) # a glob and a clock
endif()
add_test(NAME kernels COMMAND test_kernels)
set_tests_properties(kernels PROPERTIES LABELS "c;property")
