target_sources(pulsepool PRIVATE copy.c dtype.c half.c isa.c status.c)
