# The oracle, the generator and the trial need no test framework, so a fuzzer can link them.
add_library(test_oracle STATIC
            cell.c chain.c chain_build.c chain_text.c followers.c oracle.c pointwise.c pool.c
            statistics.c text_file.c timing.c
            dice.c generate.c generate_chain.c generate_pool.c generate_signal.c
            guarded.c host_buffer.c pages.c trial.c trial_judge.c trial_ports.c trial_stream.c)
target_include_directories(test_oracle PUBLIC ${PROJECT_SOURCE_DIR}/tests
                           PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(test_oracle PUBLIC _DEFAULT_SOURCE _USE_MATH_DEFINES)
target_link_libraries(test_oracle PUBLIC pulsepool m)

pulsepool_add_test(trial test_trial.c)
