if(NOT PULSEPOOL_SPECTRAL)
    target_sources(pulsepool PRIVATE absent.c)
    return()
endif()

target_sources(pulsepool PRIVATE bluestein.c dct.c fft.c fft_shape.c frequency.c mel.c mel_bank.c
                                 spectrum.c stft.c stft_step.c tables.c taper.c)
pulsepool_add_kernels(spectral simd/kernels.c)
pulsepool_add_kernels(emphasis simd/emphasis.c)
