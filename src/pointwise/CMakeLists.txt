target_sources(pulsepool PRIVATE add_maps.c broadcast.c choice.c dispatch.c followers.c join.c knob.c map.c
                                 powers.c quarters.c timers.c where.c)
pulsepool_add_kernels(pointwise simd/kernels.c)
pulsepool_add_kernels(fused simd/fused.c)
pulsepool_add_kernels(pixel simd/pixels.c)
pulsepool_add_kernels(power simd/powers.c)
pulsepool_add_kernels(selection simd/selection.c)
