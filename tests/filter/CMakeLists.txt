add_library(test_linear_trial STATIC linear_trial.c)
target_link_libraries(test_linear_trial PUBLIC test_support)

pulsepool_add_test(filter_plans test_plans.c)
foreach(name fir recursive)
    pulsepool_add_property_test(filter_${name} test_${name}.c)
    target_link_libraries(test_filter_${name} PRIVATE test_linear_trial)
endforeach()

if(PULSEPOOL_PROGRAM AND NOT CMAKE_CROSSCOMPILING)
    add_test(NAME filter_scipy
             COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_scipy.py)
    set_tests_properties(filter_scipy PROPERTIES ENVIRONMENT
        "PULSEPOOL=$<TARGET_FILE:pulsepool_program>;RECORDING=${PULSEPOOL_TEST_RECORDING}")
endif()
