cmake_minimum_required(VERSION 3.21)
project(pulsepool VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Streaming pooling for real-time audio and video")

option(PULSEPOOL_PROGRAM "Build the pulsepool program" ${PROJECT_IS_TOP_LEVEL})
option(PULSEPOOL_TESTS "Build the tests" OFF)
option(PULSEPOOL_BENCH "Build the benchmark" OFF)
option(PULSEPOOL_WERROR "Treat warnings as errors" OFF)
set(PULSEPOOL_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/CompilerFlags.cmake)

add_subdirectory(src)
if(PULSEPOOL_PROGRAM)
    add_subdirectory(src/cli)
endif()
if(PULSEPOOL_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(PULSEPOOL_BENCH)
    add_subdirectory(bench)
endif()
