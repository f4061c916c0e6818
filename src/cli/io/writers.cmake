target_sources(pulsepool_cli PRIVATE
    io/audio_encoding.c io/audio_writer.c io/csv.c io/csv_writer.c io/events_writer.c
    io/npy_header.c io/npy_reader.c io/npy_writer.c io/sink.c io/writer.c io/y4m_writer.c)
