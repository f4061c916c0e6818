pulsepool_add_test(limiter_plugin test_limiter_plugin.c)
target_link_libraries(test_limiter_plugin PRIVATE ${CMAKE_DL_LIBS})
target_include_directories(test_limiter_plugin PRIVATE ${PROJECT_SOURCE_DIR}/demos ${LV2_INCLUDE_DIRS})
target_compile_definitions(test_limiter_plugin PRIVATE PLUGIN="$<TARGET_FILE:demo_lv2_limiter>")
add_dependencies(test_limiter_plugin demo_lv2_limiter)

pkg_check_modules(LILV REQUIRED IMPORTED_TARGET lilv-0)
pulsepool_add_test(compressor_plugin test_compressor_plugin.c)
target_link_libraries(test_compressor_plugin PRIVATE PkgConfig::LILV)
target_compile_definitions(test_compressor_plugin PRIVATE
    BUNDLE="$<TARGET_FILE_DIR:demo_lv2_compressor>")
add_dependencies(test_compressor_plugin demo_lv2_compressor)

pkg_check_modules(PORTAUDIO REQUIRED IMPORTED_TARGET portaudio-2.0)
add_executable(tapped_limiter tap.c ${PROJECT_SOURCE_DIR}/demos/limiter.c)
target_link_libraries(tapped_limiter PRIVATE pulsepool PkgConfig::PORTAUDIO)
target_link_options(tapped_limiter PRIVATE LINKER:--wrap=Pa_OpenDefaultStream)

add_test(NAME demos COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_demos.py)
set_tests_properties(demos PROPERTIES TIMEOUT 120 ENVIRONMENT
    "DEMOS=$<TARGET_FILE_DIR:demo_smallest>;BUNDLE=$<TARGET_FILE_DIR:demo_lv2_limiter>;TAPPED_LIMITER=$<TARGET_FILE:tapped_limiter>;RECORDING=${PULSEPOOL_TEST_RECORDING}")
