if(NOT PULSEPOOL_SPECTRAL)
    pulsepool_add_test(spectral_absent test_absent.c)
    return()
endif()

# An object on the command line takes the place of the stages in a static library.
if(NOT BUILD_SHARED_LIBS)
    pulsepool_add_test(spectral_absent test_absent.c ${PROJECT_SOURCE_DIR}/src/spectral/absent.c)
endif()

pulsepool_add_test(spectral_plans test_plans.c)
pulsepool_add_test(spectral_frequencies test_frequencies.c)
pulsepool_add_test(spectral_accuracy test_accuracy.c)
pulsepool_add_property_test(spectral_streaming test_streaming.c)
pulsepool_add_property_test(spectral_dct test_dct.c)
target_link_libraries(test_spectral_dct PRIVATE test_linear_trial)

find_package(Threads REQUIRED)
pulsepool_add_test(spectral_sharing test_sharing.c)
target_link_libraries(test_spectral_sharing PRIVATE Threads::Threads)

if(PULSEPOOL_PROGRAM AND NOT CMAKE_CROSSCOMPILING)
    find_file(PULSEPOOL_TEST_SPEECH Front_Center.wav
              PATHS ${PROJECT_SOURCE_DIR}/build /usr/share/sounds/alsa NO_DEFAULT_PATH
              DOC "A recording of speech from alsa-utils, which scripts/test fetches")
    add_executable(print_frequencies print_frequencies.c)
    target_link_libraries(print_frequencies PRIVATE pulsepool::pulsepool)
    foreach(peer librosa kaldi)
        add_test(NAME spectral_${peer}
                 COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${peer}.py)
    endforeach()
    set_tests_properties(spectral_librosa spectral_kaldi PROPERTIES ENVIRONMENT
        "PULSEPOOL=$<TARGET_FILE:pulsepool_program>;RECORDING=${PULSEPOOL_TEST_RECORDING};SPEECH=${PULSEPOOL_TEST_SPEECH}")
    set_property(TEST spectral_librosa APPEND PROPERTY ENVIRONMENT
                 PRINT_FREQUENCIES=$<TARGET_FILE:print_frequencies>)
    # Two processes that import librosa at once can corrupt Numba's cache, and every later run crashes.
    set_property(TEST spectral_librosa PROPERTY RESOURCE_LOCK numba_cache)
endif()
