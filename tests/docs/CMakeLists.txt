foreach(name chains_run recipes)
    add_test(NAME docs_${name}
             COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
    set_tests_properties(docs_${name} PROPERTIES ENVIRONMENT
        "PULSEPOOL=$<TARGET_FILE:pulsepool_program>;RECORDING=${PULSEPOOL_TEST_RECORDING}")
endforeach()
