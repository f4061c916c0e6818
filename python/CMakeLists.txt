# scikit-build-core names the component if it will tag the wheel as abi3.
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter Development.Module
             ${SKBUILD_SABI_COMPONENT})

set(sources src/arrays.c src/describe.c src/feed.c src/module.c src/pieces.c src/plan.c src/stream.c
            src/tensor.c src/threads.c)
# With the stable ABI, one wheel serves every Python from 3.11 on. Free-threaded ones lack it.
if(Python3_SOABI MATCHES "^(cpython-|cp)[0-9]+t")
    Python3_add_library(pulsepool_python MODULE WITH_SOABI ${sources})
    # Windows has one pyconfig.h for both builds.
    target_compile_definitions(pulsepool_python PRIVATE Py_GIL_DISABLED=1)
elseif(SKBUILD_SABI_COMPONENT)
    Python3_add_library(pulsepool_python MODULE USE_SABI 3.11 WITH_SOABI ${sources})
else()
    Python3_add_library(pulsepool_python MODULE ${sources})
    target_compile_definitions(pulsepool_python PRIVATE Py_LIMITED_API=0x030B0000)
    if(NOT WIN32)
        set_target_properties(pulsepool_python PROPERTIES SUFFIX .abi3.so)
    endif()
endif()
target_link_libraries(pulsepool_python PRIVATE pulsepool pulsepool_recipes)
set_target_properties(pulsepool_python PROPERTIES
    OUTPUT_NAME _core
    LIBRARY_OUTPUT_DIRECTORY pulsepool)

# The package can be imported from here, with no install.
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} pulsepool/*.py)
foreach(module IN LISTS modules)
    configure_file(${module} ${module} COPYONLY)
endforeach()

if(SKBUILD)
    install(TARGETS pulsepool_python
            LIBRARY DESTINATION pulsepool COMPONENT python
            RUNTIME DESTINATION pulsepool COMPONENT python)
endif()
