# libsndfile brings these.
pkg_check_modules(XIPH REQUIRED IMPORTED_TARGET flac ogg vorbis opus)
target_link_libraries(pulsepool_cli PRIVATE PkgConfig::XIPH)
target_sources(pulsepool_cli PRIVATE
    io/audio_input.c io/converter.c io/decoders.c io/ffmpeg_reader.c io/flac_reader.c
    io/ogg_codec.c io/ogg_reader.c io/pcm_reader.c io/probe.c io/raw_reader.c io/reader.c io/relay.c
    io/sndfile_reader.c io/source.c io/speakers.c io/trailer.c io/wav_header.c io/y4m_header.c
    io/y4m_reader.c)
