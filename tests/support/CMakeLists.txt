add_library(test_support STATIC main.c)
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(test_support PUBLIC _DEFAULT_SOURCE)
target_link_libraries(test_support PUBLIC pulsepool PkgConfig::CHECK m)
