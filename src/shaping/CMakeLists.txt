target_sources(pulsepool PRIVATE concat.c pad.c repeat.c select.c)
