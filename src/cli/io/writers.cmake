target_sources(pulsepool_cli PRIVATE
    io/audio_encoding.c io/csv.c io/csv_writer.c io/events_writer.c io/ffmpeg_sound.c
    io/ffmpeg_video.c io/ffmpeg_writer.c io/npy_header.c io/npy_reader.c io/npy_writer.c io/sink.c
    io/sndfile_writer.c io/sound.c io/transposer.c io/wav_writer.c io/writer.c io/y4m_writer.c)
