target_sources(pulsepool PRIVATE arithmetic.c copy.c dtype.c half.c isa.c layout.c shuffle.c status.c transpose.c window.c)
pulsepool_add_kernels(shuffle simd/shuffle.c)
pulsepool_add_kernels(stereo simd/stereo.c)
