target_sources(pulsepool PRIVATE arguments.c call.c names.c number.c parse.c report.c scanner.c
                                 spectral_stages.c spelling.c stages.c values.c window.c word.c)
