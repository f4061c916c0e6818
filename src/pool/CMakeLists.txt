target_sources(pulsepool PRIVATE frame_axis.c accumulator.c argmax.c doubling.c pairwise.c van_herk.c sliding.c time_axis.c
    time_strides.c time_total.c)
pulsepool_add_kernels(pool simd/kernels.c)
pulsepool_add_kernels(argmax simd/argmax.c)
pulsepool_add_kernels(widening simd/widening.c)
