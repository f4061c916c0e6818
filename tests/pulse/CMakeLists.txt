pulsepool_add_test(pulse_properties test_properties.c)
pulsepool_add_test(worked_examples test_worked_examples.c)
pulsepool_add_test(builder_misuse test_builder_misuse.c)
pulsepool_add_test(stream_misuse test_stream_misuse.c)
pulsepool_add_test(lowering test_lowering.c)
pulsepool_add_unit_test(pulse_pad test_pulse_pad.c)
pulsepool_add_unit_test(timing test_timing.c)

# The linker cannot put the counting allocator inside a shared library.
if(NOT BUILD_SHARED_LIBS)
    foreach(name memory limits)
        pulsepool_add_test(${name} test_${name}.c)
        target_link_libraries(test_${name} PRIVATE test_counting_allocator)
    endforeach()
endif()

# A cross build seldom has a libsndfile for its target.
if(NOT CMAKE_CROSSCOMPILING)
    pkg_check_modules(SNDFILE REQUIRED IMPORTED_TARGET sndfile)
    pulsepool_add_test(limiter test_limiter.c)
    target_link_libraries(test_limiter PRIVATE PkgConfig::SNDFILE)
    target_compile_definitions(test_limiter PRIVATE RECORDING="${PULSEPOOL_TEST_RECORDING}")
endif()
