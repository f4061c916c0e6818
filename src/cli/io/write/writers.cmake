target_sources(pulsepool_cli PRIVATE
    io/write/csv.c io/write/csv_writer.c io/write/events_writer.c io/write/ffmpeg_sound.c
    io/write/ffmpeg_video.c io/write/ffmpeg_writer.c io/write/npy_writer.c io/write/picture_writer.c
    io/write/sink.c io/write/sndfile_writer.c io/write/sound.c io/write/wav_writer.c
    io/write/writer.c io/write/y4m_writer.c)
