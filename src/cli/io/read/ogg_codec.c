#include "io/read/ogg_codec.h"

#include "io/read/source.h"
#include "io/speakers.h"

enum { OPUS_RATE = 48000, OPUS_HEAD_BYTES = 19, OPUS_HEADERS = 2, VORBIS_HEADERS = 3 };

/* The least rate of the decoder's that holds all of the recording's. */
static int opus_rate_for(uint64_t recorded) {
    static const unsigned rates[] = {8000, 12000, 16000, 24000};
    for (size_t i = 0; recorded > 0 && i < COUNT_OF(rates); i++)
        if (recorded <= rates[i]) return (int)rates[i];
    return OPUS_RATE;
}

/* RFC 7845, section 5.1. */
static bool open_opus(ogg_codec *codec, const unsigned char *head, long size) {
    const int channels = head[9], family = head[18];
    if (family == 0 ? channels > 2 : family == 3 || size < OPUS_HEAD_BYTES + 2 + channels)
        return false;
    codec->channels = channels;
    codec->has_speakers = family <= 1;
    codec->skip = (int64_t)little_endian(head + 10, 2);
    codec->rate = opus_rate_for(codec->rate ? (uint64_t)codec->rate : little_endian(head + 12, 4));
    const unsigned char plain[] = {1, channels == 2, 0, 1},
                        *table = family ? head + OPUS_HEAD_BYTES : plain;
    codec->opus =
        opus_multistream_decoder_create(codec->rate, channels, table[0], table[1], table + 2, NULL);
    const opus_int32 gain = (int16_t)little_endian(head + 16, 2);
    return codec->opus && opus_multistream_decoder_ctl(codec->opus, OPUS_SET_GAIN(gain)) == OPUS_OK;
}

static bool take_vorbis_header(ogg_codec *codec, ogg_packet *packet) {
    if (codec->header_count == 1) vorbis_info_init(&codec->info);
    if (vorbis_synthesis_headerin(&codec->info, &codec->comment, packet) != 0) return false;
    if (codec->header_count < VORBIS_HEADERS) return true;
    if (codec->info.rate > INT32_MAX || vorbis_synthesis_init(&codec->dsp, &codec->info) != 0)
        return false;
    codec->rate = (int)codec->info.rate;
    codec->channels = codec->info.channels;
    codec->has_speakers = true;
    codec->is_ready = vorbis_block_init(&codec->dsp, &codec->block) == 0;
    return codec->is_ready;
}

bool ogg_codec_take_header(ogg_codec *codec, ogg_packet *packet) {
    if (++codec->header_count == 1 && packet->bytes >= OPUS_HEAD_BYTES &&
        memcmp(packet->packet, "OpusHead", 8) == 0)
        return open_opus(codec, packet->packet, packet->bytes);
    if (!codec->opus) return take_vorbis_header(codec, packet);
    codec->is_ready = codec->header_count == OPUS_HEADERS;
    return true;
}

static int64_t clamp(int64_t value, int64_t most) {
    return value < 0 ? 0 : value < most ? value : most;
}

static bool decode_opus(ogg_codec *codec, const ogg_packet *packet, int64_t end,
                        packet_frames *frames) {
    const int step = OPUS_RATE / codec->rate;
    const int count =
        opus_multistream_decode_float(codec->opus, packet->packet, (opus_int32)packet->bytes,
                                      frames->samples, OGG_MOST_PACKET_FRAMES, 0);
    if (count < 0) return false;
    const int64_t span = (int64_t)count * step,
                  kept = end < 0 ? span : clamp(end - codec->position, span);
    const int64_t skipped = clamp(codec->skip, kept);
    frames->first = (size_t)(skipped / step);
    frames->end = frames->first + (size_t)((kept - skipped) / step);
    codec->skip -= skipped;
    const bool is_placed = packet->granulepos >= 0 && packet->granulepos < INT64_MAX / 2;
    codec->position = is_placed ? packet->granulepos : codec->position + span;
    return true;
}

/* libvorbis trims the ends by itself. */
static bool decode_vorbis(ogg_codec *codec, ogg_packet *packet, packet_frames *frames) {
    if (vorbis_synthesis(&codec->block, packet) != 0 ||
        vorbis_synthesis_blockin(&codec->dsp, &codec->block) != 0)
        return false;
    float **channels;
    const int count = vorbis_synthesis_pcmout(&codec->dsp, &channels);
    if (count < 0 || count > OGG_MOST_PACKET_FRAMES) return false;
    frames->end = (size_t)count;
    for (int channel = 0; channel < codec->channels; channel++)
        for (int i = 0; i < count; i++)
            frames->samples[i * codec->channels + channel] = channels[channel][i];
    return vorbis_synthesis_read(&codec->dsp, count) == 0;
}

bool ogg_codec_decode(ogg_codec *codec, ogg_packet *packet, int64_t end, packet_frames *frames) {
    frames->first = frames->end = 0;
    if (packet->bytes == 0) return true;
    if (!(codec->opus ? decode_opus(codec, packet, end, frames)
                      : decode_vorbis(codec, packet, frames)))
        return false;
    const unsigned char *order = codec->has_speakers ? vorbis_order(codec->channels) : NULL;
    if (order) reorder_channels(frames->samples, frames->end, codec->channels, order);
    return true;
}

void ogg_codec_close(ogg_codec *codec) {
    if (codec->opus) opus_multistream_decoder_destroy(codec->opus);
    vorbis_block_clear(&codec->block);
    vorbis_dsp_clear(&codec->dsp);
    vorbis_comment_clear(&codec->comment);
    vorbis_info_clear(&codec->info);
    *codec = (ogg_codec){0};
}
