find_package(PkgConfig REQUIRED)
pkg_check_modules(PORTAUDIO REQUIRED IMPORTED_TARGET portaudio-2.0)

# add_demo(NAME [LIBRARY...]) builds NAME.c into the program NAME.
function(add_demo name)
    add_executable(demo_${name} ${name}.c)
    target_link_libraries(demo_${name} PRIVATE pulsepool::pulsepool ${ARGN})
    set_target_properties(demo_${name} PROPERTIES OUTPUT_NAME ${name})
endfunction()

add_demo(smallest)
add_demo(meter PkgConfig::PORTAUDIO)
add_demo(spectrogram PkgConfig::PORTAUDIO m)
add_demo(limiter PkgConfig::PORTAUDIO)
add_demo(video_trails)
add_subdirectory(lv2)
