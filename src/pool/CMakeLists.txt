target_sources(pulsepool PRIVATE accumulator.c argmax.c chunk.c cumulative.c divisors.c doubling.c
    fold.c frame_axis.c frame_doubling.c frame_windows.c indices.c lower.c methods.c node.c pairwise.c
    process.c raw_direct.c running_sum.c short_window.c spec.c strided.c tiling.c time_axis.c
    van_herk.c)
pulsepool_add_kernels(pool simd/kernels.c)
pulsepool_add_kernels(argmax simd/argmax.c)
pulsepool_add_kernels(widening simd/widening.c)
