target_sources(pulsepool PRIVATE axis.c concat.c frame_pad.c label.c mono.c pad.c repeat.c require.c select.c)
