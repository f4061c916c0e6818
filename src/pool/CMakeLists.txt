target_sources(pulsepool PRIVATE frame_axis.c indices.c ladder.c lanes.c reduce.c scan.c sliding.c time_axis.c
    time_strides.c time_total.c window.c)
pulsepool_add_kernels(pool simd/kernels.c)
pulsepool_add_kernels(widening simd/widening.c)
