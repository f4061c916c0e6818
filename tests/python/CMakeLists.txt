add_test(NAME python COMMAND Python3::Interpreter -B -m pytest -q -p no:cacheprovider
                             ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(python PROPERTIES ENVIRONMENT
    "PYTHONPATH=${PROJECT_BINARY_DIR}/python;RECORDING=${PULSEPOOL_TEST_RECORDING}")
