target_sources(pulsepool PRIVATE arguments.c call.c names.c number.c parse.c report.c scanner.c
                                 spelling.c stages.c values.c window.c word.c)
target_sources(pulsepool PRIVATE declaring_stages.c pointwise_stages.c pool_stages.c shaping_stages.c
                                 spectral_stages.c)
