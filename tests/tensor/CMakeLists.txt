pulsepool_add_test(tensor_spec test_spec.c)
pulsepool_add_test(tensor_run test_run.c pulsed.c)

add_executable(tensor_driver driver.c pulsed.c)
target_link_libraries(tensor_driver PRIVATE pulsepool)
add_test(NAME tensor_onnx
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/test_onnx.py
                 ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:tensor_driver>)
