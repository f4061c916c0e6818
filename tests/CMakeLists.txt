find_package(PkgConfig REQUIRED)
pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)
# Tests written in Python run as: add_test(NAME x COMMAND Python3::Interpreter ...).
find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(PULSEPOOL_TEST_RECORDING /usr/share/sonic-pi/samples/loop_amen.flac CACHE FILEPATH
    "The drum loop that tests use as real audio, from the package sonic-pi-samples")

# pulsepool_add_test(NAME SOURCES...) builds test_NAME and gives it to CTest, which runs it through
# CMAKE_CROSSCOMPILING_EMULATOR if there is one. One source defines test_suite(), of support/suite.h.
function(pulsepool_add_test name)
    add_executable(test_${name} ${ARGN})
    target_link_libraries(test_${name} PRIVATE test_support)
    add_test(NAME ${name} COMMAND test_${name})
    set_tests_properties(${name} PROPERTIES LABELS c)
endfunction()

# For a test that calls what a shared library would hide.
function(pulsepool_add_unit_test name)
    if(NOT BUILD_SHARED_LIBS)
        pulsepool_add_test(${name} ${ARGN})
    endif()
endfunction()

add_subdirectory(support)
add_subdirectory(delay)
add_subdirectory(oracle)
add_subdirectory(fuzz)
add_subdirectory(pointwise)
add_subdirectory(pool)
add_subdirectory(pulse)
if(PULSEPOOL_PROGRAM AND NOT CMAKE_CROSSCOMPILING)
    add_subdirectory(cli)
    add_subdirectory(demos)
    add_subdirectory(docs)
endif()
add_subdirectory(chain)
add_subdirectory(tensor)
if(PULSEPOOL_PYTHON)
    add_subdirectory(python)
endif()
add_subdirectory(spectral)
add_subdirectory(embed)
add_subdirectory(compat)
add_subdirectory(instructions)
