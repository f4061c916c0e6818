target_sources(pulsepool PRIVATE aligned_pair.c builder.c clock_stage.c duration.c finish.c flow.c
    follow_stage.c heap.c join_stage.c map_stage.c maps.c operand.c pad_stage.c param_stage.c plan.c
    pool_chunk.c pool_describe.c pool_divisors.c pool_flow.c pool_lower.c pool_resolve.c pool_run.c
    pool_tiling.c pulse_pad.c push.c runner.c select_stage.c stream.c timing.c transfer.c)

if(PULSEPOOL_SPECTRAL)
    target_sources(pulsepool PRIVATE mel_stage.c stft_stage.c)
else()
    target_sources(pulsepool PRIVATE spectral_absent.c)
endif()
