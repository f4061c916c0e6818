target_sources(pulsepool PRIVATE add_maps.c choice.c dispatch.c followers.c join.c map.c powers.c quarters.c)
pulsepool_add_kernels(pointwise simd/kernels.c)
pulsepool_add_kernels(fused simd/fused.c)
pulsepool_add_kernels(pixel simd/pixels.c)
