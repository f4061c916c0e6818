# libsndfile brings these.
pkg_check_modules(XIPH REQUIRED IMPORTED_TARGET flac ogg vorbis opus)
target_link_libraries(pulsepool_cli PRIVATE PkgConfig::XIPH)
target_sources(pulsepool_cli PRIVATE
    io/read/audio_input.c io/read/converter.c io/read/decoders.c io/read/extent.c
    io/read/ffmpeg_reader.c io/read/flac_reader.c io/read/npy_reader.c io/read/ogg_codec.c
    io/read/ogg_reader.c io/read/pcm_reader.c io/read/probe.c io/read/raw_reader.c
    io/read/reader.c io/read/relay.c io/read/sndfile_reader.c io/read/source.c io/read/trailer.c
    io/read/wav_header.c io/read/y4m_reader.c)
