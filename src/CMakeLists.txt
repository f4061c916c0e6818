add_library(pulsepool)
add_library(pulsepool::pulsepool ALIAS pulsepool)
target_include_directories(pulsepool PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                           PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(pulsepool PRIVATE m)

add_subdirectory(chain)
