# A project that uses pulsepool: installed, or fetched from the git URL in SOURCE.
cmake_minimum_required(VERSION 3.21)
project(consumer C)

if(SOURCE)
    include(FetchContent)
    FetchContent_Declare(pulsepool GIT_REPOSITORY ${SOURCE} GIT_TAG main)
    FetchContent_MakeAvailable(pulsepool)

    get_property(found GLOBAL PROPERTY PACKAGES_FOUND)
    get_property(not_found GLOBAL PROPERTY PACKAGES_NOT_FOUND)
    list(REMOVE_ITEM found Git)
    if(found OR not_found OR TARGET pulsepool_program)
        message(FATAL_ERROR "More than the library was set up: ${found} ${not_found}")
    endif()
else()
    find_package(pulsepool REQUIRED)
endif()

add_executable(consumer main.c)
target_link_libraries(consumer PRIVATE pulsepool::pulsepool)
# The static library must link into a plug-in too.
add_library(plugin MODULE main.c)
target_link_libraries(plugin PRIVATE pulsepool::pulsepool)
