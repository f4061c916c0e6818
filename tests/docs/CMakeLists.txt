add_test(NAME docs_chains_run
         COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_chains_run.py)
set_tests_properties(docs_chains_run PROPERTIES ENVIRONMENT PULSEPOOL=$<TARGET_FILE:pulsepool_program>)
if(PULSEPOOL_INSTALL)
    add_test(NAME docs_links COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_links.py)
    set_tests_properties(docs_links PROPERTIES ENVIRONMENT MANUAL=${PROJECT_BINARY_DIR}/manual)
endif()

set(script ${CMAKE_CURRENT_SOURCE_DIR}/c_examples.py)
set(pages ${PROJECT_SOURCE_DIR}/docs/c-api.md ${PROJECT_SOURCE_DIR}/docs/timing.md
          ${PROJECT_SOURCE_DIR}/docs/ports.md ${PROJECT_SOURCE_DIR}/docs/video.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${script} ${pages})
execute_process(COMMAND ${Python3_EXECUTABLE} ${script} extract ${CMAKE_CURRENT_BINARY_DIR} ${pages}
                OUTPUT_VARIABLE examples COMMAND_ERROR_IS_FATAL ANY)
foreach(name IN LISTS examples)
    add_executable(docs_${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
    target_link_libraries(docs_${name} PRIVATE pulsepool::pulsepool)
    add_test(NAME docs_${name}
             COMMAND Python3::Interpreter ${script} check ${name}.txt $<TARGET_FILE:docs_${name}>)
    set_tests_properties(docs_${name} PROPERTIES LABELS c)
endforeach()
pkg_check_modules(AVUTIL REQUIRED IMPORTED_TARGET libavutil)
target_link_libraries(docs_video_1 PRIVATE PkgConfig::AVUTIL)

set(page ${PROJECT_SOURCE_DIR}/docs/tensors.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
execute_process(COMMAND ${Python3_EXECUTABLE} ${script} fragments ${CMAKE_CURRENT_BINARY_DIR} ${page}
                COMMAND_ERROR_IS_FATAL ANY)
pulsepool_add_test(docs_tensors test_tensors.c)
target_include_directories(test_docs_tensors PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
