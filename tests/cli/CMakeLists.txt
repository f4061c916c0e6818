# pulsepool_add_program_test(NAME [WRAPPER...]) runs test_NAME.py, under a wrapper if one is given.
function(pulsepool_add_program_test name)
    add_test(NAME cli_${name}
             COMMAND ${ARGN} $<TARGET_FILE:Python3::Interpreter> -B -m unittest test_${name}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_property(TEST cli_${name} PROPERTY ENVIRONMENT
                 PULSEPOOL=$<TARGET_FILE:pulsepool_program> SANITIZERS=${PULSEPOOL_SANITIZE}
                 RECORDING=${PULSEPOOL_TEST_RECORDING} CLIP=${PULSEPOOL_TEST_CLIP})
endfunction()

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.py)
list(REMOVE_ITEM scripts test_live.py)
list(TRANSFORM scripts REPLACE "^test_(.*)\\.py$" "\\1" OUTPUT_VARIABLE names)
foreach(name ${names})
    pulsepool_add_program_test(${name})
endforeach()
if(TARGET demo_video_trails)
    set_property(TEST cli_video_recipes APPEND PROPERTY ENVIRONMENT
                 VIDEO_DEMO=$<TARGET_FILE:demo_video_trails>)
endif()
pulsepool_add_program_test(live ${PROJECT_SOURCE_DIR}/scripts/virtual-card --rate 44100 --channels 2)

find_package(Threads REQUIRED)
pulsepool_add_test(cli_capture test_capture.c)
pulsepool_add_test(cli_queue test_queue.c ${PROJECT_SOURCE_DIR}/src/cli/live/queue.c)
target_link_libraries(test_cli_capture PRIVATE pulsepool_cli)
target_include_directories(test_cli_queue PRIVATE ${PROJECT_SOURCE_DIR}/src/cli)
target_link_libraries(test_cli_queue PRIVATE Threads::Threads)
