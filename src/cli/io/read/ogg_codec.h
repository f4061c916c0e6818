/* The packets of one Vorbis or Opus stream, through libvorbis or libopus. */
#ifndef CLI_IO_READ_OGG_CODEC_H
#define CLI_IO_READ_OGG_CODEC_H

#include "io/read/packet_frames.h"

#include <opus_multistream.h>
#include <stdbool.h>
#include <stdint.h>
#include <vorbis/codec.h>

enum { OGG_MOST_PACKET_FRAMES = 8192 };

/* Starts as all zeros, but for `rate`, which an Opus stream is then decoded at if it can be. */
typedef struct ogg_codec {
    int rate, channels;
    bool has_speakers; /* its channels are in Vorbis's order */
    int header_count;
    bool is_ready; /* the headers are all in */

    vorbis_info info;
    vorbis_comment comment;
    vorbis_dsp_state dsp;
    vorbis_block block;

    OpusMSDecoder *opus;
    int64_t position, skip; /* at 48 kHz, as Opus counts: of the next packet, and of its lead-in */
} ogg_codec;

bool ogg_codec_take_header(ogg_codec *codec, ogg_packet *packet);

/* `end` is the stream's last granule position if the packet is on its last page; otherwise -1. */
bool ogg_codec_decode(ogg_codec *codec, ogg_packet *packet, int64_t end, packet_frames *frames);

void ogg_codec_close(ogg_codec *codec);

#endif
