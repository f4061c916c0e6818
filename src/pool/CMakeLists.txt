target_sources(pulsepool PRIVATE frame_axis.c indices.c ladder.c lanes.c reduce.c scan.c sliding.c time_axis.c
    time_strides.c time_total.c window.c)
# These are vectorised and unrolled by hand: -O3 only doubles their size and the time to build.
pulsepool_add_kernels(pool simd/kernels.c
    "$<$<AND:$<CONFIG:Release>,$<C_COMPILER_ID:GNU>>:-O2;-fno-tree-loop-distribute-patterns>")
pulsepool_add_kernels(running simd/running.c)
