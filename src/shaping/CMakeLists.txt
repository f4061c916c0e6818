target_sources(pulsepool PRIVATE concat.c pad.c select.c)
