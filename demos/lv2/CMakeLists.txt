pkg_check_modules(LV2 REQUIRED IMPORTED_TARGET lv2>=1.16)

# The library goes inside each plug-in, out of sight of others that hold another version of it.
set_target_properties(pulsepool PROPERTIES POSITION_INDEPENDENT_CODE ON)

foreach(name limiter compressor)
    # A host loads every bundle in a directory of its LV2_PATH, so that one holds nothing else.
    set(bundle ${CMAKE_CURRENT_BINARY_DIR}/bundles/pulsepool-${name}.lv2)
    configure_file(manifest.ttl.in ${bundle}/manifest.ttl)
    configure_file(${name}.ttl ${bundle}/${name}.ttl COPYONLY)

    add_library(demo_lv2_${name} MODULE ${name}.c)
    target_link_libraries(demo_lv2_${name} PRIVATE pulsepool::pulsepool PkgConfig::LV2 m)
    set_target_properties(demo_lv2_${name} PROPERTIES
        PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY $<1:${bundle}>)
    target_link_options(demo_lv2_${name} PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
endforeach()
