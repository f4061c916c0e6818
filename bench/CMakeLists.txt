add_compile_definitions(_XOPEN_SOURCE=700)
include_directories(${CMAKE_CURRENT_SOURCE_DIR})

# Compiled as their author would: for this machine, and free to fuse multiplies with adds.
add_library(bench_textbook OBJECT textbook/constant_sizes.c textbook/limiter.c textbook/loops.c textbook/textbook.c)
target_compile_options(bench_textbook PRIVATE -O3 -march=native -ffp-contract=fast)
target_link_libraries(bench_textbook PRIVATE pulsepool::pulsepool)

add_executable(pulsepool-bench
    core/check.c core/clock.c core/contest.c core/floor.c core/history.c core/job.c core/main.c
    core/ours.c core/per_channel.c core/report.c core/signal.c core/support.c core/sweep.c
    core/whole_jobs.c core/workloads.c)
target_link_libraries(pulsepool-bench PRIVATE bench_textbook pulsepool_recipes pulsepool::pulsepool m)
set_target_properties(pulsepool-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# FFTW is under the GPL, and only this program links it. With -ffast-math the compiler may vectorise
# the loop's sums, and take its logarithms from glibc's vector library.
find_library(FFTW_LIBRARY fftw3f)
find_path(FFTW_INCLUDE fftw3.h)
if(FFTW_LIBRARY AND FFTW_INCLUDE)
    target_sources(bench_textbook PRIVATE textbook/log_mel.c)
    set_source_files_properties(textbook/log_mel.c PROPERTIES COMPILE_OPTIONS -ffast-math)
    target_include_directories(bench_textbook SYSTEM PRIVATE ${FFTW_INCLUDE})
    target_compile_definitions(pulsepool-bench PRIVATE WITH_FFTW)
    target_link_libraries(pulsepool-bench PRIVATE ${FFTW_LIBRARY})
endif()

find_library(EBUR128_LIBRARY ebur128)
find_path(EBUR128_INCLUDE ebur128.h)
if(EBUR128_LIBRARY AND EBUR128_INCLUDE)
    target_sources(bench_textbook PRIVATE textbook/ebur128_meter.c)
    target_include_directories(bench_textbook SYSTEM PRIVATE ${EBUR128_INCLUDE})
    target_compile_definitions(pulsepool-bench PRIVATE WITH_EBUR128)
    target_link_libraries(pulsepool-bench PRIVATE ${EBUR128_LIBRARY})
endif()

set(PULSEPOOL_BENCH_PEERS "" CACHE PATH "Where scripts/bench has installed the peer libraries")
if(PULSEPOOL_BENCH_PEERS)
    enable_language(CXX)
    add_subdirectory(libraries)
endif()

# The outputs are checked; nothing is asserted about a time.
add_test(NAME bench_workloads COMMAND pulsepool-bench workloads jobs small --check)
add_test(NAME bench_sweep COMMAND pulsepool-bench sweep --check --cells 60)
