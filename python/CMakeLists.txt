find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter Development.Module)

Python3_add_library(pulsepool_python MODULE src/describe.c src/module.c src/plan.c src/stream.c
                    src/tensor.c src/threads.c)
target_link_libraries(pulsepool_python PRIVATE pulsepool pulsepool_recipes)
# With the stable ABI, one wheel serves every Python from 3.11 on.
target_compile_definitions(pulsepool_python PRIVATE Py_LIMITED_API=0x030B0000)
set_target_properties(pulsepool_python PROPERTIES
    OUTPUT_NAME $<IF:$<BOOL:${WIN32}>,_core,_core.abi3>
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
