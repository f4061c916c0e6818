target_sources(pulsepool PRIVATE accumulator.c add_pool.c argmax.c chunk.c cumulative.c divisors.c
    doubling.c fold.c frame_axis.c frame_doubling.c frame_windows.c gaps.c geometry.c indices.c
    lower.c methods.c node.c pairwise.c pivoted.c process.c quantile_node.c quantile_steps.c
    raw_direct.c running_sum.c short_window.c spec.c strided.c tiling.c time_axis.c van_herk.c)
target_sources(pulsepool PRIVATE quantile/direct.c quantile/heaps.c quantile/keys.c
    quantile/methods.c quantile/selection.c quantile/sliding.c)
pulsepool_add_kernels(quantile quantile/simd/kernels.c)
pulsepool_add_kernels(pool simd/kernels.c)
pulsepool_add_kernels(argmax simd/argmax.c)
pulsepool_add_kernels(gap simd/gaps.c)
pulsepool_add_kernels(moment simd/moments.c)
pulsepool_add_kernels(pivoted simd/pivoted.c)
pulsepool_add_kernels(widening simd/widening.c)
