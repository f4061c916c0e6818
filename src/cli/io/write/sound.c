#include "io/write/sound.h"

#include "io/speakers.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MOST_CHANNELS = 1024, MONO_SPEAKERS = 0x4, STEREO_SPEAKERS = 0x3 };

static bool check_frames(const writer *out) {
    const stream_format *format = &out->format;
    failure *why = out->sink.why;
    pp_dtype dtype = format->dtype;
    size_t channels = plane_cells(&format->planes[0]);
    double rate = frame_rate(format);
    if (format->video.sampling && (format->plane_count > 1 || format->planes[0].rank > 1))
        return refuse(why,
                      "%s is for sound, but the chain gives video; write .%s, or if the input has "
                      "sound too, pick that with --track audio",
                      out->sink.name, plain_extension(format));
    if (format->planes[0].rank > 1 || channels > MOST_CHANNELS)
        return refuse(why,
                      "audio is frames of up to %d channels, but the chain gives %s; write .npy",
                      MOST_CHANNELS, describe_plane(format, 0).text);
    if (dtype != PP_F32 && dtype != PP_F64 && dtype != PP_U8 && dtype != PP_I8 && dtype != PP_I16 &&
        dtype != PP_I32)
        return refuse(why,
                      "audio is f32, f64, u8, i8, i16 or i32, but the chain gives %s; end it with "
                      "`cast to=f32`, or write .npy",
                      pp_dtype_name(dtype));
    if (rate == 0) return refuse(why, "audio needs a rate; give the input one, as --rate 48000");
    if (rate < 1 || rate > INT32_MAX)
        return refuse(why, "an audio file cannot have a rate of %.10g Hz; write .npy or .csv",
                      rate);
    return true;
}

/* As the input was stored, where that is known. */
static const char *natural_encoding(const stream_format *format) {
    const audio_encoding *stored = audio_encoding_of(format->audio_subtype);
    switch (format->dtype) {
    case PP_U8:
    case PP_I8: return "pcm8";
    case PP_I16: return "pcm16";
    case PP_I32: return "pcm32";
    default: return stored && stored->name ? stored->name : pp_dtype_name(format->dtype);
    }
}

uint32_t named_speakers(const stream_format *format) {
    const bool is_plain = format->speakers == MONO_SPEAKERS || format->speakers == STEREO_SPEAKERS;
    return is_plain ? 0 : speakers_checked(format->speakers, (int)plane_cells(format->planes));
}

bool sound_describe(sound *audio, const writer *out, const char *asked) {
    if (!check_frames(out)) return false;
    audio->channels = (int)plane_cells(&out->format.planes[0]);
    audio->rate = (int)lround(frame_rate(&out->format));
    audio->speakers = named_speakers(&out->format);
    audio->encoding = audio_encoding_named(asked ? asked : natural_encoding(&out->format));
    return true;
}

bool sound_limit_to_24_bits(sound *audio, const char *asked) {
    if (audio->encoding->bytes <= 3) return true;
    if (!asked) audio->encoding = audio_encoding_named("pcm24");
    return !asked;
}

size_t sound_frame_bytes(const sound *audio) {
    return (size_t)audio->channels * (size_t)audio->encoding->bytes;
}

/* Integers are PCM, as from arecord: their whole range is ±1. */
static double sample_at(pp_dtype dtype, const void *cells, size_t i) {
    switch (dtype) {
    case PP_F32: return ((const float *)cells)[i];
    case PP_U8: return (((const uint8_t *)cells)[i] - 128) * 0x1p-7;
    case PP_I8: return ((const int8_t *)cells)[i] * 0x1p-7;
    case PP_I16: return ((const int16_t *)cells)[i] * 0x1p-15;
    case PP_I32: return ((const int32_t *)cells)[i] * 0x1p-31;
    default: return ((const double *)cells)[i];
    }
}

static bool keeps_any_value(const sound *audio) {
    return audio->encoding->is_float && !audio->is_lossy;
}

static void load_chunk(sound *audio, pp_dtype dtype, const void *cells, size_t count) {
    for (size_t i = 0; i < count; i++) {
        double sample = audio->reals[i] = sample_at(dtype, cells, i);
        if (fabs(sample) <= 1) continue;
        ++*(isnan(sample) ? &audio->nan_count : &audio->over_count);
        audio->peak = fmax(audio->peak, fabs(sample));
        if (!keeps_any_value(audio)) audio->reals[i] = isnan(sample) ? 0 : copysign(1, sample);
    }
}

static void round_chunk(sound *audio, size_t count) {
    const double scale = ldexp(1, 8 * audio->encoding->bytes - 1), shift = 0x1p31 / scale;
    for (size_t i = 0; i < count; i++) {
        double level = rint(audio->reals[i] * scale);
        audio->integers[i] = (int32_t)((level < scale ? level : scale - 1) * shift);
    }
}

bool sound_write(writer *out, sound *audio, const frame_block *block, sample_store *store) {
    const size_t channels = (size_t)audio->channels, total = block->frames * channels;
    const size_t most = SOUND_CHUNK_SAMPLES / channels * channels;
    const size_t cell_bytes = pp_dtype_bytes(out->format.dtype);
    for (size_t done = 0; done < total; done += most) {
        const size_t count = total - done < most ? total - done : most;
        load_chunk(audio, out->format.dtype, block->planes[0] + done * cell_bytes, count);
        if (!audio->encoding->is_float) round_chunk(audio, count);
        if (!store(out, audio, count)) return false;
    }
    return true;
}

static void pack_floats(sound *audio, size_t count, size_t bytes) {
    for (size_t i = 0; bytes == sizeof(float) && i < count; i++)
        memcpy(audio->bytes + i * sizeof(float), &(float){(float)audio->reals[i]}, sizeof(float));
    if (bytes == sizeof(double)) memcpy(audio->bytes, audio->reals, count * bytes);
    if (host_is_big_endian()) swap_bytes(audio->bytes, count, bytes);
}

/* Each store is of four bytes, and the next sample overwrites those that are too many. */
static void pack_integers(sound *audio, size_t count, size_t bytes) {
    const uint32_t offset = bytes == 1 ? 0x80 : 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t level = ((uint32_t)audio->integers[i] >> (32 - 8 * bytes)) ^ offset;
        if (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__) level = __builtin_bswap32(level);
        memcpy(audio->bytes + i * bytes, &level, sizeof level);
    }
}

bool sound_store_packed(writer *out, sound *audio, size_t count) {
    const size_t bytes = (size_t)audio->encoding->bytes;
    (audio->encoding->is_float ? pack_floats : pack_integers)(audio, count, bytes);
    return sink_write(&out->sink, audio->bytes, count * bytes);
}

void sound_report_losses(const writer *out, const sound *audio) {
    double rate = frame_rate(&out->format);
    if (rate != audio->rate)
        notify("%s says %d Hz, the nearest whole number to the output's rate of %.10g Hz",
               out->sink.name, audio->rate, rate);
    if (audio->over_count > 0 && keeps_any_value(audio))
        notify("%" PRIu64
               " samples of %s are past full scale (peak %.4g); they are kept as floats, "
               "but will clip when played",
               audio->over_count, out->sink.name, audio->peak);
    else if (audio->over_count > 0)
        notify("clipped %" PRIu64 " samples of %s (peak %.4g); lower the level with `mul`, or "
               "write WAV with --encoding f32",
               audio->over_count, out->sink.name, audio->peak);
    if (audio->nan_count > 0 && !keeps_any_value(audio))
        notify("%" PRIu64 " samples of %s were NaN, and are written as 0", audio->nan_count,
               out->sink.name);
}

void sound_report_unnamed_speakers(const writer *out, const sound *audio, const char *name) {
    if (audio->speakers)
        notify("%s has its channels in the order %s, but %s cannot say so; .wav can",
               out->sink.name, describe_speakers(audio->speakers).text, name);
}

short_text describe_speakers(uint32_t speakers) {
    static const char *const names[] = {"FL", "FR", "FC", "LFE", "BL",  "BR",  "FLC", "FRC", "BC",
                                        "SL", "SR", "TC", "TFL", "TFC", "TFR", "TBL", "TBC", "TBR"};
    short_text out = {""};
    size_t used = 0;
    for (size_t bit = 0; bit < 32; bit++)
        if (speakers >> bit & 1)
            used += (size_t)snprintf(out.text + used, sizeof out.text - used, "%s%s",
                                     used ? "+" : "", bit < COUNT_OF(names) ? names[bit] : "?");
    return out;
}
