pulsepool_add_property_test(pulse_properties test_properties.c)
pulsepool_add_property_test(bands test_bands.c)
pulsepool_add_test(worked_examples test_worked_examples.c)
pulsepool_add_test(builder_misuse test_builder_misuse.c)
pulsepool_add_test(stream_misuse test_stream_misuse.c)
pulsepool_add_property_test(ports test_ports.c)
pulsepool_add_test(in_place test_in_place.c)
pulsepool_add_test(two_rates test_two_rates.c)
pulsepool_add_test(summaries test_summaries.c)
pulsepool_add_test(lowering test_lowering.c)
pulsepool_add_test(shortcuts test_shortcuts.c)
pulsepool_add_unit_test(pulse_pad test_pulse_pad.c)
pulsepool_add_unit_test(timing test_timing.c)

if(NOT BUILD_SHARED_LIBS)
    pulsepool_add_test(optimise test_optimise.c)
    target_compile_definitions(test_optimise PRIVATE WITH_SPECTRAL=$<BOOL:${PULSEPOOL_SPECTRAL}>)
endif()

add_library(test_workloads STATIC rig.c workloads.c)
target_link_libraries(test_workloads PUBLIC test_support)
target_compile_definitions(test_workloads PUBLIC WITH_SPECTRAL=$<BOOL:${PULSEPOOL_SPECTRAL}>)

if(CMAKE_SIZEOF_VOID_P EQUAL 8 AND (PULSEPOOL_TARGETS_X86 OR PULSEPOOL_TARGETS_NEON))
    pulsepool_add_property_test(flush_to_zero test_flush_to_zero.c)
    target_link_libraries(test_flush_to_zero PRIVATE test_workloads)
endif()

find_package(Threads REQUIRED)
pulsepool_add_test(threads test_threads.c)
target_link_libraries(test_threads PRIVATE test_workloads Threads::Threads)

# A sanitizer or an emulator has its own use for memory, time, stack and system calls.
set(runs_bare 0)
if(NOT PULSEPOOL_SANITIZE AND NOT CMAKE_CROSSCOMPILING AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
    set(runs_bare 1)
endif()

# The linker cannot put the counting allocator inside a shared library.
if(NOT BUILD_SHARED_LIBS)
    foreach(name memory limits)
        pulsepool_add_test(${name} test_${name}.c)
        target_link_libraries(test_${name} PRIVATE test_counting_allocator test_workloads)
    endforeach()
    target_compile_definitions(test_limits PRIVATE RUNS_BARE=${runs_bare})
endif()

if(runs_bare AND CMAKE_BUILD_TYPE MATCHES "Rel")
    pulsepool_add_test(real_time test_real_time.c)
    target_link_libraries(test_real_time PRIVATE test_workloads Threads::Threads)
    # Otherwise the first call to each function of libm runs the dynamic linker on our stack.
    target_link_options(test_real_time PRIVATE LINKER:-z,now)

    # scripts/soak runs the rest of the one, and all of the other.
    pulsepool_add_test(long_life test_long_life.c)
    target_compile_definitions(test_long_life PRIVATE WITH_SPECTRAL=$<BOOL:${PULSEPOOL_SPECTRAL}>)
    set_tests_properties(long_life PROPERTIES ENVIRONMENT CK_EXCLUDE_TAGS=long)
    add_executable(test_planning_time test_planning_time.c)
    target_link_libraries(test_planning_time PRIVATE test_support)
endif()

# A cross build seldom has a libsndfile for its target.
if(NOT CMAKE_CROSSCOMPILING)
    pkg_check_modules(SNDFILE REQUIRED IMPORTED_TARGET sndfile)
    pulsepool_add_test(limiter test_limiter.c)
    target_link_libraries(test_limiter PRIVATE PkgConfig::SNDFILE)
    target_compile_definitions(test_limiter PRIVATE RECORDING="${PULSEPOOL_TEST_RECORDING}")
endif()
