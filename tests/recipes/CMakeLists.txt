# One process for the folder, as importing librosa takes longer than most of the tests.
add_test(NAME recipes COMMAND Python3::Interpreter -B -m pytest -q -p no:cacheprovider
                              ${CMAKE_CURRENT_SOURCE_DIR})
set_property(TEST recipes PROPERTY ENVIRONMENT
    PULSEPOOL=$<TARGET_FILE:pulsepool_program> RECORDING=${PULSEPOOL_TEST_RECORDING}
    SPEECH=${PULSEPOOL_TEST_SPEECH} CLIP=${PULSEPOOL_TEST_CLIP} OPENBLAS_NUM_THREADS=1)
set_property(TEST recipes PROPERTY RESOURCE_LOCK numba_cache)
