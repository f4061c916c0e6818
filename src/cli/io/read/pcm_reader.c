#include "io/read/pcm_reader.h"

#include "base/allocate.h"
#include "io/audio_encoding.h"
#include "io/read/audio_input.h"
#include "io/read/extent.h"

#include <inttypes.h>
#include <string.h>

enum { ALIGNMENT_PROBE_BYTES = 1 << 18 };
static const double most_trailer_bytes = 1 << 20;

typedef struct pcm_reader {
    pcm_layout layout;
    size_t stored_frame_bytes;
    bool is_in_low_bits; /* of 24 bits in 32 */
    audio_input input;
    SNDFILE *converter;
} pcm_reader;

static short_text ffmpeg_name_of(const pcm_layout *layout) {
    const audio_encoding *encoding = audio_encoding_of(layout->subtype);
    const int subtype = layout->subtype;
    short_text name;
    if (encoding->bytes == 1)
        snprintf(name.text, sizeof name.text, "%s",
                 subtype == SF_FORMAT_ULAW     ? "mulaw"
                 : subtype == SF_FORMAT_ALAW   ? "alaw"
                 : subtype == SF_FORMAT_PCM_U8 ? "u8"
                                               : "s8");
    else
        snprintf(name.text, sizeof name.text, "%c%d%s", encoding->is_float ? 'f' : 's',
                 8 * encoding->bytes, layout->is_big_endian ? "be" : "le");
    return name;
}

static void check_trailer(reader *in) {
    const pcm_layout *layout = &((pcm_reader *)in->state)->layout;
    const trailer_kind rest = trailer_read(&in->source, layout->chunks);
    if (rest == TRAILER_METADATA || in->source.why->kind != FAILURE_NONE) return;
    reader_fail_overlong(in, rest == TRAILER_ANOTHER_FILE);
    if (rest == TRAILER_ANOTHER_FILE) return;
    failure_append(in->source.why,
                   ". If the rest is sound, this recovers it:\n  ffmpeg -f %s -ar %d -ac %d "
                   "-skip_initial_bytes %" PRId64 " -i ",
                   ffmpeg_name_of(layout).text, layout->rate, layout->channels,
                   layout->data_offset);
    source_append_path(&in->source, in->source.why);
    failure_append(in->source.why, " -c:a pcm_f32le -rf64 auto whole.wav");
}

static void check_end(reader *in) {
    const pcm_reader *pcm = in->state;
    const size_t each = pcm->stored_frame_bytes;
    if (in->promised_frames != UNKNOWN_LENGTH) {
        if (in->frames_read < in->promised_frames) {
            reader_fail_truncated(in, in->frames_read, in->promised_frames);
            return;
        }
        source_read(&in->source, NULL, pcm->layout.data_bytes % each);
    } else {
        const unsigned char *ahead;
        const size_t left = source_peek(&in->source, each, &ahead);
        /* An odd number of bytes is padded to an even one. */
        if (left < each && left > (size_t)in->frames_read * each % 2)
            reader_fail_truncated(in, in->frames_read, UNKNOWN_LENGTH);
    }
    check_trailer(in);
}

static bool is_native_pcm16(const pcm_layout *layout) {
    return layout->subtype == SF_FORMAT_PCM_16 && layout->is_big_endian == host_is_big_endian();
}

/* Waits for one frame at most. They are left peeked, unless libsndfile can read them from a file
 * with one copy less. */
static size_t frames_ahead(reader *in, size_t room) {
    const pcm_reader *pcm = in->state;
    const size_t each = pcm->stored_frame_bytes;
    const int64_t left = in->promised_frames - in->frames_read;
    if (in->promised_frames != UNKNOWN_LENGTH && left < (int64_t)room) room = (size_t)left;
    const bool is_direct = in->source.seekable && in->promised_frames != UNKNOWN_LENGTH &&
                           !is_native_pcm16(&pcm->layout) && !pcm->layout.has_24_bits_in_32;
    if (room == 0 || is_direct) return room;
    const unsigned char *ahead;
    size_t frames = source_peek(&in->source, each, &ahead) / each;
    if (frames > room) frames = room;
    if (in->promised_frames != UNKNOWN_LENGTH) return frames;
    return trailer_distance(&in->source, frames * each, each) / each;
}

/* libsndfile would copy the samples twice, and convert them one at a time. This runs on vectors. */
static void convert_pcm16(const unsigned char *restrict bytes, float *restrict samples,
                          size_t count) {
    for (size_t i = 0; i < count; i++) {
        int16_t sample;
        memcpy(&sample, bytes + i * sizeof sample, sizeof sample);
        samples[i] = (float)sample * 0x1p-15F;
    }
}

/* False if the fourth byte of a sample is no padding. */
static bool convert_24_in_32(const unsigned char *bytes, float *samples, size_t count,
                             bool is_in_low_bits) {
    for (size_t i = 0; i < count; i++, bytes += 4) {
        if (is_in_low_bits ? bytes[3] != 0 && bytes[3] != 0xFF : bytes[0] != 0) return false;
        const uint32_t bits = (uint32_t)little_endian(bytes + !is_in_low_bits, 3) << 8;
        samples[i] = (float)(int32_t)bits * 0x1p-31F;
    }
    return true;
}

static size_t convert(reader *in, float *samples, size_t frames) {
    pcm_reader *pcm = in->state;
    const pcm_layout *layout = &pcm->layout;
    const size_t count = frames * (size_t)layout->channels;
    const unsigned char *bytes;
    source_peek(&in->source, 0, &bytes);
    if (is_native_pcm16(layout)) {
        convert_pcm16(bytes, samples, count);
    } else if (!layout->has_24_bits_in_32) {
        pcm->input.source = &in->source;
        return (size_t)sf_readf_float(pcm->converter, samples, (sf_count_t)frames);
    } else if (!convert_24_in_32(bytes, samples, count, pcm->is_in_low_bits)) {
        failure_set(in->source.why, FAILURE_OTHER,
                    "%s declares 24 bits in 4 bytes, but uses all 32 after %" PRId64 " frames",
                    in->source.name, in->frames_read);
        return 0;
    }
    source_read(&in->source, NULL, frames * pcm->stored_frame_bytes);
    return frames;
}

static size_t read_pcm(reader *in, unsigned char *const planes[], size_t room) {
    const pcm_layout *layout = &((pcm_reader *)in->state)->layout;
    void *samples = planes[0];
    size_t frames = frames_ahead(in, room);
    if (frames > 0) frames = convert(in, samples, frames);
    if (frames == 0) check_end(in);
    if (layout->is_reordered) reorder_channels(samples, frames, layout->channels, layout->order);
    return frames;
}

static void close_pcm(reader *in) {
    const pcm_reader *pcm = in->state;
    if (pcm->converter) sf_close(pcm->converter);
}

/* A length that looks like a placeholder, as 0 does too, can be true: then only tags follow. */
static bool is_true_length(source *file, const pcm_layout *layout) {
    if (layout->data_bytes == 0) return trailer_starts(file, layout->chunks);
    if (!is_placeholder_size(layout->data_bytes)) return true;
    const double rest = (double)(file->size - layout->data_offset) - (double)layout->data_bytes;
    return file->seekable && rest >= 0 && rest < most_trailer_bytes;
}

static void find_length(reader *in) {
    const pcm_reader *pcm = in->state;
    if (!is_true_length(&in->source, &pcm->layout)) return;
    in->promised_frames = (int64_t)(pcm->layout.data_bytes / pcm->stored_frame_bytes);
    in->format.length = in->promised_frames;
    in->format.length_is_certain = in->source.seekable;
    const int64_t stored =
        (in->source.size - pcm->layout.data_offset) / (int64_t)pcm->stored_frame_bytes;
    if (in->source.seekable && stored < in->format.length) in->format.length = stored;
}

/* WAV puts 24 bits at the top of 4 bytes, and ALSA's S24_LE at the bottom, under the same header.
 * The first samples tell. If they fill all 4 bytes, they are of 32 bits. */
static void find_alignment(reader *in) {
    pcm_reader *pcm = in->state;
    const unsigned char *bytes;
    size_t count = source_peek(&in->source, ALIGNMENT_PROBE_BYTES, &bytes);
    if (count > ALIGNMENT_PROBE_BYTES) count = ALIGNMENT_PROBE_BYTES;
    if (pcm->layout.data_bytes && count > pcm->layout.data_bytes)
        count = (size_t)pcm->layout.data_bytes;
    bool uses_top = false;
    for (size_t at = 0; at + 4 <= count; at += 4) {
        pcm->is_in_low_bits |= bytes[at] != 0;
        uses_top |= bytes[at + 3] != 0 && bytes[at + 3] != 0xFF;
    }
    if (pcm->is_in_low_bits && uses_top)
        pcm->layout.has_24_bits_in_32 = false;
    else
        in->format.audio_subtype = SF_FORMAT_PCM_24;
}

bool pcm_reader_open(reader *in, const pcm_layout *layout) {
    pcm_reader *pcm = in->state = allocate(1, sizeof *pcm, "reading", in->source.why);
    if (!pcm) return false;
    in->read = read_pcm;
    in->close = close_pcm;
    pcm->layout = *layout;
    pcm->stored_frame_bytes =
        (size_t)audio_encoding_of(layout->subtype)->bytes * (size_t)layout->channels;
    in->format = format_of_sound(layout->rate, layout->channels, layout->subtype, layout->speakers);
    if (!source_seek(&in->source, layout->data_offset))
        return fail(in->source.why, "%s is truncated within its header", in->source.name);
    find_length(in);
    if (layout->has_24_bits_in_32) find_alignment(in);
    pcm->input = (audio_input){
        .source = &in->source, .start = layout->data_offset, .size = AUDIO_ENDLESS_BYTES};
    const int order = layout->is_big_endian ? SF_ENDIAN_BIG : SF_ENDIAN_LITTLE;
    SF_INFO info = {.samplerate = layout->rate,
                    .channels = layout->channels,
                    .format = SF_FORMAT_RAW | layout->subtype | order};
    pcm->converter = audio_input_open(&pcm->input, &info);
    return pcm->converter ||
           fail(in->source.why,
                "%s is damaged, or has more channels than can be read: it declares %d",
                in->source.name, layout->channels);
}
