pkg_check_modules(LV2 REQUIRED IMPORTED_TARGET lv2>=1.16)

# A host loads every bundle in a directory of its LV2_PATH, so that one holds nothing else.
set(bundle ${CMAKE_CURRENT_BINARY_DIR}/bundles/pulsepool-limiter.lv2)
configure_file(manifest.ttl.in ${bundle}/manifest.ttl)
configure_file(limiter.ttl ${bundle}/limiter.ttl COPYONLY)

add_library(demo_lv2 MODULE plugin.c)
target_link_libraries(demo_lv2 PRIVATE pulsepool::pulsepool PkgConfig::LV2 m)
set_target_properties(demo_lv2 PROPERTIES
    PREFIX "" OUTPUT_NAME limiter LIBRARY_OUTPUT_DIRECTORY $<1:${bundle}>)

# The library goes inside the plug-in, out of sight of others that hold another version of it.
set_target_properties(pulsepool PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_options(demo_lv2 PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL>)
