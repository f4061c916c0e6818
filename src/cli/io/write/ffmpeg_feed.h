/* What ffmpeg is fed, and the codec that it is told to use. Each function opens `feed`, a writer
 * of the bare frames, and adds the input and the codec to the command. It refuses what the codec
 * cannot hold, since ffmpeg would convert that without a word. */
#ifndef CLI_IO_WRITE_FFMPEG_FEED_H
#define CLI_IO_WRITE_FFMPEG_FEED_H

#include "io/ffmpeg.h"
#include "io/write/writer.h"

typedef enum sound_codec {
    NO_SOUND_CODEC = 0,
    CODEC_AAC,
    CODEC_ALAC,
    CODEC_FLAC,
    CODEC_MP3,
    CODEC_OPUS,
    CODEC_PCM,
    CODEC_VORBIS
} sound_codec;

typedef enum video_codec {
    NO_VIDEO_CODEC = 0,
    CODEC_H264,
    CODEC_H264_IN_ORDER,
    CODEC_VP9
} video_codec;

typedef struct ffmpeg_container {
    const char *name, *muxer;
    sound_codec sound[2]; /* the second is for what the first cannot hold */
    video_codec video;
    bool is_mp4;     /* its index comes last, unless it is written in fragments */
    bool needs_file; /* and cannot go to a pipe */
} ffmpeg_container;

bool ffmpeg_feed_sound(writer *feed, const ffmpeg_container *kind, const writer_options *options,
                       ffmpeg_command *command);
bool ffmpeg_feed_video(writer *feed, const ffmpeg_container *kind, const writer_options *options,
                       ffmpeg_command *command);

#endif
