target_sources(pulsepool PRIVATE dispatch.c powers.c quarters.c)
pulsepool_add_kernels(pointwise simd/kernels.c)
pulsepool_add_kernels(fused simd/fused.c)
