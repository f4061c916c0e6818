if(NOT PULSEPOOL_SPECTRAL)
    target_sources(pulsepool PRIVATE absent.c)
    return()
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(KISSFFT kissfft-float)
if(NOT KISSFFT_FOUND)
    message(FATAL_ERROR "stft needs KissFFT. Install it (on Debian, libkissfft-dev), or leave "
                        "stft and mel out with -DPULSEPOOL_SPECTRAL=OFF.")
endif()

target_sources(pulsepool PRIVATE mel.c mel_bank.c spectrum.c stft.c taper.c)
target_include_directories(pulsepool SYSTEM PRIVATE ${KISSFFT_INCLUDE_DIRS})
# By its path, so that whoever links the static library needs no pkg-config target of ours.
target_link_libraries(pulsepool PRIVATE ${KISSFFT_LINK_LIBRARIES})
