# Today's library behind 1.0's headers. Today's headers are not on the path at all, and the linters
# pass over system headers.
add_library(pulsepool_as_1_0 INTERFACE)
target_include_directories(pulsepool_as_1_0 SYSTEM INTERFACE 1.0)
target_link_libraries(pulsepool_as_1_0 INTERFACE $<LINK_ONLY:pulsepool>)

# Not pulsepool_add_test, whose support library would bring today's headers.
foreach(name api chain_text memory)
    add_executable(test_compat_${name} test_${name}.c ../support/main.c)
    target_include_directories(test_compat_${name} PRIVATE ..)
    target_compile_definitions(test_compat_${name} PRIVATE _DEFAULT_SOURCE
                               WITH_SPECTRAL=$<BOOL:${PULSEPOOL_SPECTRAL}>)
    target_link_libraries(test_compat_${name} PRIVATE pulsepool_as_1_0 PkgConfig::CHECK m)
    add_test(NAME compat_${name} COMMAND test_compat_${name})
    set_tests_properties(compat_${name} PROPERTIES LABELS c)
endforeach()

add_executable(compat_static_memory 1.0/static_memory.c)
target_link_libraries(compat_static_memory PRIVATE pulsepool_as_1_0)
add_test(NAME compat_static_memory COMMAND compat_static_memory)
set_tests_properties(compat_static_memory PROPERTIES
    LABELS c PASS_REGULAR_EXPRESSION "^9 in image 1, cell 1\n$")

# A search and replace over the whole tree must not bring 1.0 up to date.
add_test(NAME compat_frozen COMMAND sha256sum --check --quiet SHA256SUMS
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/1.0)

if(PULSEPOOL_PROGRAM AND NOT CMAKE_CROSSCOMPILING)
    add_test(NAME compat_flags
             COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_flags.py)
    set_tests_properties(compat_flags PROPERTIES
        ENVIRONMENT PULSEPOOL=$<TARGET_FILE:pulsepool_program>)
endif()
if(PULSEPOOL_PYTHON)
    add_test(NAME compat_pickles
             COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_pickles.py)
    set_tests_properties(compat_pickles PROPERTIES
        ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()
