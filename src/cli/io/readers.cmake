target_sources(pulsepool_cli PRIVATE
    io/audio_input.c io/audio_reader.c io/mp3_start.c io/ogg_pages.c io/raw_reader.c io/reader.c
    io/source.c io/y4m_header.c io/y4m_reader.c)
