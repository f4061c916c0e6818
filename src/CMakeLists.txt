add_library(pulsepool)
add_library(pulsepool::pulsepool ALIAS pulsepool)

# What every source of the library is compiled with, also those in the kernels' object libraries.
add_library(pulsepool_internal INTERFACE)
target_include_directories(pulsepool_internal INTERFACE ${PROJECT_SOURCE_DIR}/include
                                                        ${CMAKE_CURRENT_SOURCE_DIR})
if(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
    # State is one block of bytes that holds cells of many types. Nothing reads errno or the
    # floating-point flags, and keeping them would stop loops from being vectorised.
    target_compile_options(pulsepool_internal INTERFACE -fno-strict-aliasing -fno-math-errno
                                                        -fno-trapping-math)
endif()
set(optional_parts messages indices totals lp quantiles spreads gaps frame_pools ports)
foreach(part IN LISTS PULSEPOOL_WITHOUT)
    if(NOT part IN_LIST optional_parts)
        message(FATAL_ERROR "PULSEPOOL_WITHOUT has '${part}'; give some of ${optional_parts}")
    endif()
    target_compile_definitions(pulsepool_internal INTERFACE PP_WITH_$<UPPER_CASE:${part}>=0)
endforeach()
foreach(type IN LISTS PULSEPOOL_TYPES)
    if(NOT type MATCHES "^([iu]8|[fiu](16|32|64))$")
        message(FATAL_ERROR "PULSEPOOL_TYPES has '${type}'; give a list such as f32;i16;u8")
    endif()
    target_compile_definitions(pulsepool_internal INTERFACE PP_WITH_ALL_TYPES=0
                                                            PP_WITH_$<UPPER_CASE:${type}>=1)
endforeach()
set(CMAKE_C_VISIBILITY_PRESET hidden)
set_target_properties(pulsepool PROPERTIES C_VISIBILITY_PRESET hidden DEFINE_SYMBOL PP_BUILDING_SHARED
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

target_include_directories(pulsepool PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(pulsepool PRIVATE $<BUILD_INTERFACE:pulsepool_internal>)
if(NOT MSVC)
    target_link_libraries(pulsepool PRIVATE m)
endif()
target_compile_definitions(pulsepool PRIVATE PP_VERSION_TEXT="${PROJECT_VERSION}")

include(${PROJECT_SOURCE_DIR}/cmake/Kernels.cmake)

add_subdirectory(core)
add_subdirectory(delay)
add_subdirectory(pulse)
add_subdirectory(pointwise)
add_subdirectory(shaping)
add_subdirectory(pool)
add_subdirectory(filter)
add_subdirectory(spectral)
add_subdirectory(chain)
add_subdirectory(tensor)
