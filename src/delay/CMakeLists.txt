target_sources(pulsepool PRIVATE delay.c param.c ring.c windows.c)
