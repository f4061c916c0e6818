set(PULSEPOOL_TEST_CLIP /usr/lib/python3/dist-packages/imageio/resources/images/cockatoo.mp4
    CACHE FILEPATH "A real video for the tests, from Debian's python3-imageio")

# pulsepool_add_program_test(NAME [WRAPPER...]) runs test_NAME.py, under a wrapper if one is given.
function(pulsepool_add_program_test name)
    add_test(NAME cli_${name}
             COMMAND ${ARGN} $<TARGET_FILE:Python3::Interpreter> -B -m unittest test_${name}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_property(TEST cli_${name} PROPERTY ENVIRONMENT
                 PULSEPOOL=$<TARGET_FILE:pulsepool_program> SANITIZERS=${PULSEPOOL_SANITIZE}
                 RECORDING=${PULSEPOOL_TEST_RECORDING} CLIP=${PULSEPOOL_TEST_CLIP})
endfunction()

foreach(name arrays audio command_line limits output_safety streaming video)
    pulsepool_add_program_test(${name})
endforeach()
