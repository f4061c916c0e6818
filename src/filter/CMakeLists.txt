target_sources(pulsepool PRIVATE cascade.c designs.c fir.c fir_line.c fir_steps.c)
pulsepool_add_kernels(cascade simd/cascade.c)
pulsepool_add_kernels(weighted_sum simd/weighted_sum.c)
