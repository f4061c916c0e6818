/* Frames of [channels] as an audio file, through libsndfile. Samples are rounded and clipped here,
 * so that what was read from PCM goes back to the same bits, and so that clipping is counted. */
#include "base/allocate.h"
#include "io/audio_encoding.h"
#include "io/writer.h"

#include <inttypes.h>
#include <math.h>
#include <sndfile.h>
#include <string.h>

enum { CHUNK_SAMPLES = 8192, MOST_CHANNELS = 1024, WAV_HEADER_BYTES = 44 };

typedef struct container {
    const char *name;
    int format;   /* with its subtype, if it has only one */
    bool streams; /* valid on a pipe, where the header cannot be rewritten */
} container;

static const container containers[] = {
    {.name = "wav", .format = SF_FORMAT_WAV, .streams = true},
    {.name = "flac", .format = SF_FORMAT_FLAC, .streams = true},
    {.name = "ogg", .format = SF_FORMAT_OGG | SF_FORMAT_VORBIS, .streams = true},
    {.name = "opus", .format = SF_FORMAT_OGG | SF_FORMAT_OPUS, .streams = true},
    {.name = "mp3", .format = SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III, .streams = true},
    {.name = "aiff", .format = SF_FORMAT_AIFF},
    {.name = "caf", .format = SF_FORMAT_CAF},
    {.name = "rf64", .format = SF_FORMAT_RF64},
    {.name = "w64", .format = SF_FORMAT_W64},
    {.name = "au", .format = SF_FORMAT_AU},
};

typedef struct audio_writer {
    SNDFILE *file;
    SF_INFO info;
    const audio_encoding *encoding; /* NULL if lossy */
    sf_count_t position, size;      /* as libsndfile sees the output */
    bool abandoned;
    uint64_t over_count, nan_count;
    double peak;
    double reals[CHUNK_SAMPLES];
    int integers[CHUNK_SAMPLES];
} audio_writer;

static sf_count_t output_size(void *user) {
    return ((audio_writer *)((writer *)user)->state)->size;
}

static sf_count_t output_tell(void *user) {
    return ((audio_writer *)((writer *)user)->state)->position;
}

static sf_count_t output_seek(sf_count_t offset, int whence, void *user) {
    writer *out = user;
    audio_writer *audio = out->state;
    offset += whence == SEEK_CUR ? audio->position : whence == SEEK_END ? audio->size : 0;
    if (out->sink.seekable && !audio->abandoned && !sink_seek(&out->sink, offset)) return -1;
    return audio->position = offset;
}

/* On a pipe, going back to fill in a header is skipped: the header then says "length unknown". */
static sf_count_t output_write(const void *bytes, sf_count_t count, void *user) {
    writer *out = user;
    audio_writer *audio = out->state;
    bool skipped = audio->abandoned || (!out->sink.seekable && audio->position < audio->size);
    if (!skipped && !sink_write(&out->sink, bytes, (size_t)count)) return 0;
    audio->position += count;
    if (audio->position > audio->size) audio->size = audio->position;
    return count;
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

static bool keeps_any_value(const audio_writer *audio) {
    return audio->encoding && audio->encoding->is_float;
}

static void load_chunk(audio_writer *audio, pp_dtype dtype, const void *cells, size_t count) {
    for (size_t i = 0; i < count; i++) {
        double sample = audio->reals[i] = sample_at(dtype, cells, i);
        if (fabs(sample) <= 1) continue;
        ++*(isnan(sample) ? &audio->nan_count : &audio->over_count);
        audio->peak = fmax(audio->peak, fabs(sample));
        if (!keeps_any_value(audio)) audio->reals[i] = isnan(sample) ? 0 : copysign(1, sample);
    }
}

static sf_count_t store_chunk(audio_writer *audio, size_t count) {
    if (!audio->encoding || audio->encoding->is_float)
        return sf_write_double(audio->file, audio->reals, (sf_count_t)count);
    /* libsndfile takes integers at the top of 32 bits, and drops the bits below unrounded. */
    const double scale = ldexp(1, 8 * audio->encoding->bytes - 1), shift = 0x1p31 / scale;
    for (size_t i = 0; i < count; i++) {
        double level = rint(audio->reals[i] * scale);
        audio->integers[i] = (int)((level < scale ? level : scale - 1) * shift);
    }
    return sf_write_int(audio->file, audio->integers, (sf_count_t)count);
}

static bool write_audio(writer *out, const frame_block *block) {
    audio_writer *audio = out->state;
    size_t channels = (size_t)audio->info.channels, total = block->frames * channels;
    size_t most = CHUNK_SAMPLES / channels * channels;
    size_t cell_bytes = pp_dtype_bytes(out->format.dtype);
    for (size_t done = 0; done < total; done += most) {
        size_t count = total - done < most ? total - done : most;
        load_chunk(audio, out->format.dtype, block->planes[0] + done * cell_bytes, count);
        if (store_chunk(audio, count) != (sf_count_t)count || out->sink.why->kind != FAILURE_NONE)
            return fail(out->sink.why, "cannot write %s: %s", out->sink.name,
                        sf_strerror(audio->file));
    }
    /* WAV and AIFF count their bytes in 32 bits, and libsndfile lets the count wrap. */
    int type = audio->info.format & SF_FORMAT_TYPEMASK;
    return audio->size <= UINT32_MAX || (type != SF_FORMAT_AIFF && type != SF_FORMAT_WAV) ||
           fail(out->sink.why, "%s cannot hold more than 4 GiB; write .rf64", out->sink.name);
}

static void report_losses(const writer *out) {
    const audio_writer *audio = out->state;
    double rate = frame_rate(&out->format);
    if (rate != audio->info.samplerate)
        notify("%s says %d Hz, the nearest whole number to the output's rate of %.10g Hz",
               out->sink.name, audio->info.samplerate, rate);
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

static bool finish_audio(writer *out) {
    audio_writer *audio = out->state;
    /* Some encoders start only with the first sample, and would leave a file of no bytes. */
    if (out->frames_written == 0) sf_command(audio->file, SFC_UPDATE_HEADER_NOW, NULL, 0);
    int error = sf_close(audio->file);
    audio->file = NULL;
    if (error || out->sink.why->kind != FAILURE_NONE)
        return fail(out->sink.why, "cannot write %s: %s", out->sink.name, sf_error_number(error));
    report_losses(out);
    return true;
}

static void close_audio(writer *out) {
    audio_writer *audio = out->state;
    audio->abandoned = true;
    if (audio->file) sf_close(audio->file);
}

static bool describe_samples(writer *out, SF_INFO *info) {
    const stream_format *format = &out->format;
    failure *why = out->sink.why;
    pp_dtype dtype = format->dtype;
    size_t channels = plane_cells(&format->planes[0]);
    double rate = frame_rate(format);
    if (format->plane_count > 1 || format->planes[0].rank > 1 || channels > MOST_CHANNELS)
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
    *info = (SF_INFO){.samplerate = (int)lround(rate), .channels = (int)channels};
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

static bool try_encoding(audio_writer *audio, const container *kind, const char *name) {
    audio->encoding = audio_encoding_named(name);
    /* Only the RIFF family has unsigned bytes as its usual kind. */
    bool is_riff = kind->format == SF_FORMAT_WAV || kind->format == SF_FORMAT_RF64 ||
                   kind->format == SF_FORMAT_W64;
    if (audio->encoding->bytes == 1 && !is_riff)
        audio->encoding = audio_encoding_of(SF_FORMAT_PCM_S8);
    SF_INFO mono = {.samplerate = 48000, .channels = 1};
    mono.format = audio->info.format = kind->format | audio->encoding->subtype;
    return sf_format_check(&mono);
}

static bool choose_encoding(writer *out, const container *kind, const char *asked) {
    audio_writer *audio = out->state;
    audio->info.format = kind->format;
    if (kind->format & SF_FORMAT_SUBMASK)
        return !asked || refuse(out->sink.why, "'--encoding %s' means nothing for %s; leave it out",
                                asked, kind->name);
    if (!asked)
        return try_encoding(audio, kind, natural_encoding(&out->format)) ||
               try_encoding(audio, kind, "pcm24");
    return try_encoding(audio, kind, asked) ||
           refuse(out->sink.why, "%s cannot hold '--encoding %s'; use pcm24, or write WAV",
                  kind->name, asked);
}

/* UINT32_MAX if it is unknown or too much for a WAV. */
static uint32_t wav_data_bytes(const writer *out) {
    const audio_writer *audio = out->state;
    double bytes = (double)out->format.length * audio->info.channels * audio->encoding->bytes;
    return bytes >= 0 && bytes < 0x1p32 - 0x1p20 ? (uint32_t)bytes : UINT32_MAX;
}

/* libsndfile writes no WAV to a pipe, so it gets raw samples to write after this header. */
static bool write_streamed_wav_header(writer *out) {
    const audio_writer *audio = out->state;
    uint32_t channels = (uint32_t)audio->info.channels, rate = (uint32_t)audio->info.samplerate;
    uint32_t bytes = (uint32_t)audio->encoding->bytes, data = wav_data_bytes(out);
    const struct {
        int offset, size;
        uint32_t value;
    } fields[] = {
        {.offset = 4, .size = 4, .value = data == UINT32_MAX ? data : data + WAV_HEADER_BYTES - 8},
        {.offset = 16, .size = 4, .value = 16},
        {.offset = 20, .size = 2, .value = audio->encoding->is_float ? 3 : 1},
        {.offset = 22, .size = 2, .value = channels},
        {.offset = 24, .size = 4, .value = rate},
        {.offset = 28, .size = 4, .value = rate * channels * bytes},
        {.offset = 32, .size = 2, .value = channels * bytes},
        {.offset = 34, .size = 2, .value = 8 * bytes},
        {.offset = 40, .size = 4, .value = data},
    };
    unsigned char header[] = "RIFF....WAVEfmt ....................data....";
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        for (int byte = 0; byte < fields[i].size; byte++)
            header[fields[i].offset + byte] = (unsigned char)(fields[i].value >> 8 * byte);
    return sink_write(&out->sink, header, WAV_HEADER_BYTES);
}

static bool open_encoder(writer *out, const container *kind) {
    static SF_VIRTUAL_IO callbacks = {.get_filelen = output_size,
                                      .seek = output_seek,
                                      .write = output_write,
                                      .tell = output_tell};
    audio_writer *audio = out->state;
    bool is_wav = kind->format == SF_FORMAT_WAV, streamed = is_wav && !out->sink.seekable;
    bool may_be_huge = is_wav && !streamed && wav_data_bytes(out) == UINT32_MAX;
    if (streamed) audio->info.format = SF_FORMAT_RAW | SF_ENDIAN_LITTLE | audio->encoding->subtype;
    if (may_be_huge) audio->info.format = SF_FORMAT_RF64 | audio->encoding->subtype;
    SF_INFO info = audio->info;
    audio->file = sf_open_virtual(&callbacks, SFM_WRITE, &info, out);
    if (!audio->file)
        return refuse(
            out->sink.why,
            "cannot write %s with %d channels at %d Hz; WAV takes any. libsndfile says: %s",
            kind->name, audio->info.channels, audio->info.samplerate, sf_strerror(NULL));
    if (may_be_huge) sf_command(audio->file, SFC_RF64_AUTO_DOWNGRADE, NULL, SF_TRUE);
    return !streamed || write_streamed_wav_header(out);
}

bool audio_writer_open(writer *out, const char *name, const writer_options *options) {
    const container *kind = containers;
    while (strcmp(kind->name, name) != 0)
        kind++;
    if (!out->sink.seekable && !kind->streams)
        return refuse(out->sink.why, "%s cannot be written to a pipe; use --format wav, or -o FILE",
                      name);
    audio_writer *audio = out->state = allocate(1, sizeof *audio, "writing", out->sink.why);
    if (!audio) return false;
    out->write = write_audio;
    out->finish = finish_audio;
    out->close = close_audio;
    return describe_samples(out, &audio->info) && choose_encoding(out, kind, options->encoding) &&
           open_encoder(out, kind);
}
