target_sources(pulsepool PRIVATE ring.c)
