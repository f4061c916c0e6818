# A demo for a microcontroller, and a pattern for your own. It builds for the host too.
cmake_minimum_required(VERSION 3.21)
project(pulsepool_firmware C)

set(PULSEPOOL_TYPES f32 CACHE STRING "")
set(PULSEPOOL_WITHOUT messages indices totals lp quantiles spreads gaps frame_pools ports CACHE STRING "")
# Only the target's library is optimised at link time, so that its size can be told from the demo's.
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ${CMAKE_CROSSCOMPILING})
add_subdirectory(.. pulsepool)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)

add_executable(demo demo.c)
target_link_libraries(demo PRIVATE pulsepool::pulsepool)

if(CMAKE_CROSSCOMPILING)
    target_sources(demo PRIVATE mps2_an386.c)
    target_compile_definitions(demo PRIVATE JOB_BYTES=6144)
    target_link_options(demo PRIVATE --specs=rdimon.specs -nostartfiles
                                     -T${CMAKE_CURRENT_SOURCE_DIR}/mps2_an386.ld)
endif()
