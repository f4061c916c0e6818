add_library(test_support STATIC main.c property.c running.c small_windows.c)
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(test_support PUBLIC _DEFAULT_SOURCE)
target_link_libraries(test_support PUBLIC test_oracle pulsepool PkgConfig::CHECK m)

add_library(test_counting_allocator OBJECT counting_allocator.c)
target_include_directories(test_counting_allocator PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_options(test_counting_allocator INTERFACE
                    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc,--wrap=free)
