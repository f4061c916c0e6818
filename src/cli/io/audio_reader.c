/* Audio as f32 frames of [channels], through libsndfile. What is done here is to know the true
 * length, which libsndfile may cut short without a word: to a placeholder in a piped header, to
 * what is left of a truncated file, or to its estimate for an MP3. */
#include "base/allocate.h"
#include "base/words.h"
#include "io/audio_encoding.h"
#include "io/audio_input.h"
#include "io/mp3_start.h"
#include "io/reader.h"

#include <inttypes.h>
#include <string.h>

enum {
    PIPED_DECODE_FRAMES = 256, /* a decoder waits until it has all that it was asked for */
    PCM16_CHUNK_SAMPLES = 16384,
    MOST_TRAILER_BYTES = 1 << 20,
    PROBE_BYTES = 1 << 29
};

typedef struct audio_reader {
    audio_input input;
    SNDFILE *file;
    SF_INFO info;
    size_t stored_frame_bytes; /* if plain samples are read raw; otherwise 0 */
    ogg_pages pages;
    short pcm16[PCM16_CHUNK_SAMPLES];
} audio_reader;

static int container_of(const audio_reader *audio) {
    return audio->info.format & SF_FORMAT_TYPEMASK;
}

/* Whether the header states a length, and the samples follow it in one piece. */
static bool is_chunked(const audio_reader *audio) {
    int type = container_of(audio);
    return type == SF_FORMAT_WAV || type == SF_FORMAT_WAVEX || type == SF_FORMAT_RF64 ||
           type == SF_FORMAT_W64 || type == SF_FORMAT_AIFF || type == SF_FORMAT_CAF ||
           type == SF_FORMAT_AU;
}

static bool starts_with(source *bytes, const char *text) {
    const unsigned char *head;
    return source_peek(bytes, strlen(text), &head) >= strlen(text) &&
           memcmp(head, text, strlen(text)) == 0;
}

/* Ogg tells its own end; the page after that, if there is one, tells of a second stream. */
static void check_ogg_end(reader *in) {
    audio_reader *audio = in->state;
    unsigned char next[sizeof audio->pages.header];
    if (ogg_pages_reached_end(&audio->pages) && source_seek(&in->source, audio->pages.seen))
        ogg_pages_follow(&audio->pages, audio->pages.seen, next,
                         source_read(&in->source, next, sizeof next));
    if (audio->pages.chained || audio->pages.damaged)
        failure_set(in->source.why, FAILURE_OTHER,
                    "%s %s: read %" PRId64 " frames. For all of it, pipe it through "
                    "`ffmpeg -i FILE -f wav -`",
                    in->source.name, audio->pages.chained ? "holds several streams" : "is damaged",
                    in->frames_read);
    else if (!ogg_pages_reached_end(&audio->pages))
        reader_fail_truncated(in, in->frames_read, UNKNOWN_LENGTH);
}

/* An odd number of bytes is padded to an even one. */
static bool ends_within_frame(const reader *in) {
    const audio_reader *audio = in->state;
    int64_t whole_bytes = in->frames_read * (int64_t)audio->stored_frame_bytes;
    return audio->stored_frame_bytes > 0 && in->promised_frames == UNKNOWN_LENGTH &&
           audio->input.position > whole_bytes + whole_bytes % 2;
}

static void check_end(reader *in) {
    const audio_reader *audio = in->state;
    if (audio->input.pages) check_ogg_end(in);
    if (in->frames_read < in->promised_frames || ends_within_frame(in))
        reader_fail_truncated(in, in->frames_read, in->promised_frames);
}

static void fail_decoding(reader *in, int64_t frames) {
    const audio_reader *audio = in->state;
    if (in->source.why->kind != FAILURE_NONE) return;
    reader_fail_truncated(in, frames, in->promised_frames);
    failure_append(in->source.why, ", or it is damaged there. libsndfile says: %s",
                   sf_strerror(audio->file));
}

static size_t frames_to_ask(reader *in, size_t room) {
    const audio_reader *audio = in->state;
    int64_t left = in->promised_frames - in->frames_read;
    if (in->promised_frames != UNKNOWN_LENGTH && left < (int64_t)room) room = (size_t)left;
    /* At a fault, the MP3 decoder gives none of what it was asked for. */
    bool is_mpeg = container_of(audio) == SF_FORMAT_MPEG;
    if ((in->source.seekable && !is_mpeg) || room == 0) return room;
    if (audio->stored_frame_bytes == 0)
        return room < PIPED_DECODE_FRAMES ? room : PIPED_DECODE_FRAMES;
    source_seek(&in->source, audio->input.start + audio->input.position);
    return source_items_ready(&in->source, audio->stored_frame_bytes, room);
}

/* libsndfile would copy the samples twice, and convert them one at a time. Asked for them as they
 * are stored, it has the system put them here, and this loop runs on vectors. */
static sf_count_t read_pcm16(audio_reader *audio, float *samples, sf_count_t frames) {
    sf_count_t channels = audio->info.channels, most = PCM16_CHUNK_SAMPLES / channels;
    frames = sf_readf_short(audio->file, audio->pcm16, frames < most ? frames : most);
    for (sf_count_t i = 0; i < frames * channels; i++)
        samples[i] = (float)audio->pcm16[i] * 0x1p-15F;
    return frames;
}

static size_t read_audio(reader *in, unsigned char *const planes[], size_t room) {
    audio_reader *audio = in->state;
    void *samples = planes[0];
    sf_count_t asked = (sf_count_t)frames_to_ask(in, room);
    sf_count_t frames = in->format.audio_subtype == SF_FORMAT_PCM_16 && audio->stored_frame_bytes
                            ? read_pcm16(audio, samples, asked)
                            : sf_readf_float(audio->file, samples, asked);
    if (frames < 0) frames = 0;
    if (sf_error(audio->file)) fail_decoding(in, in->frames_read + frames);
    if (frames == 0) check_end(in);
    return (size_t)frames;
}

static void close_audio(reader *in) {
    audio_reader *audio = in->state;
    if (audio->file) sf_close(audio->file);
    audio->file = NULL;
}

static bool try_decoder(reader *in, SF_INFO info) {
    audio_reader *audio = in->state;
    close_audio(in);
    audio->file = audio_input_open(&audio->input, &info);
    audio->info = info;
    return audio->file != NULL;
}

static bool open_decoder(reader *in, SF_INFO info) {
    if (try_decoder(in, info)) return true;
    if (sf_error(NULL) == SF_ERR_UNRECOGNISED_FORMAT)
        return fail(in->source.why, "%s is in no format that pulsepool reads.", in->source.name);
    return fail(in->source.why, "%s is damaged, or a kind of audio that cannot be read: %s",
                in->source.name, sf_strerror(NULL));
}

static bool measure_audio(reader *in) {
    audio_reader *audio = in->state;
    float samples[8192];
    sf_count_t room = (sf_count_t)COUNT_OF(samples) / audio->info.channels;
    in->format.length = 0;
    for (sf_count_t frames; (frames = sf_readf_float(audio->file, samples, room)) > 0;) {
        in->format.length += frames;
        if (sf_error(audio->file)) break;
    }
    return open_decoder(in, (SF_INFO){0});
}

/* The frames that libsndfile would find if the file had `size` bytes, to which it cuts a claim. */
static int64_t frames_at_size(const reader *in, int64_t size) {
    const audio_reader *audio = in->state;
    if (!in->source.seekable || !is_chunked(audio)) return audio->info.frames;
    audio_input resized = audio->input;
    resized.size = size;
    SF_INFO info = {0};
    SNDFILE *file = audio_input_open(&resized, &info);
    if (!file) return audio->info.frames;
    sf_close(file);
    return info.frames;
}

/* What programs put in a header that they cannot come back to: 0, or about the most that fits. */
static bool is_placeholder(double bytes) {
    static const double limits[] = {0x7F000000, 0x80000000, 0x100000000};
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        if (bytes <= limits[i] && bytes >= limits[i] - 0x4000) return true;
    return bytes == 0 || bytes > 0x1p48;
}

/* A length that looks like a placeholder can be true: then only tags follow the samples. */
static bool is_true_length(reader *in, int64_t data_offset, double bytes) {
    source *file = &in->source;
    if (!is_placeholder(bytes)) return true;
    if (bytes == 0)
        return source_seek(file, data_offset) &&
               (starts_with(file, "LIST") || starts_with(file, "id3 ") ||
                starts_with(file, "ID3 "));
    double rest = (double)(file->size - data_offset) - bytes;
    return file->seekable && rest >= 0 && rest < MOST_TRAILER_BYTES;
}

/* Plain samples are read on as raw PCM, to an end that we decide. */
static bool reopen_as_raw(reader *in, const audio_encoding *encoding) {
    audio_reader *audio = in->state;
    int64_t data_offset = audio->input.start + audio->input.position;
    int64_t claimed = frames_at_size(in, AUDIO_ENDLESS_BYTES);
    int64_t bytes_each = (int64_t)encoding->bytes * audio->info.channels;
    bool is_true = is_true_length(in, data_offset, (double)claimed * (double)bytes_each);
    in->format.length = in->promised_frames = is_true ? claimed : UNKNOWN_LENGTH;
    int64_t stored = (in->source.size - data_offset) / bytes_each;
    if (in->source.seekable && (!is_true || stored < claimed))
        in->format.length = stored > 0 ? stored : 0;

    bool swapped = sf_command(audio->file, SFC_RAW_DATA_NEEDS_ENDSWAP, NULL, 0);
    int order = swapped == host_is_big_endian() ? SF_ENDIAN_LITTLE : SF_ENDIAN_BIG;
    audio->stored_frame_bytes = (size_t)bytes_each;
    audio->input =
        (audio_input){.source = &in->source, .start = data_offset, .size = AUDIO_ENDLESS_BYTES};
    return open_decoder(in, (SF_INFO){.samplerate = audio->info.samplerate,
                                      .channels = audio->info.channels,
                                      .format = SF_FORMAT_RAW | encoding->subtype | order});
}

static void find_coded_length(reader *in) {
    audio_reader *audio = in->state;
    int64_t claimed = frames_at_size(in, in->source.size + PROBE_BYTES);
    /* A count that grows with the file comes from a placeholder, or from no header at all. */
    if (claimed != frames_at_size(in, in->source.size + 2 * (int64_t)PROBE_BYTES))
        claimed = audio->info.frames;
    bool is_known = claimed > 0 && claimed < INT64_C(1) << 40;
    if (audio->input.pages && !in->source.seekable) is_known = false;
    in->promised_frames = is_known ? claimed : UNKNOWN_LENGTH;
    if (is_known) in->format.length = audio->info.frames;
    if (!is_known && in->source.seekable) in->measure = measure_audio;
}

static void prepare_input(reader *in) {
    audio_reader *audio = in->state;
    source *bytes = &in->source;
    bool is_ogg = starts_with(bytes, "OggS"), is_mpeg = starts_with(bytes, "\xFF");
    bool is_caf = starts_with(bytes, "caff");
    audio->input = (audio_input){
        .source = bytes,
        .start = source_offset(bytes),
        /* Told the size of a truncated CAF, libsndfile would read none of it. */
        .size =
            bytes->seekable && !is_caf ? bytes->size - source_offset(bytes) : AUDIO_ENDLESS_BYTES,
        .open_size = is_caf ? find_open_caf_size(bytes) : 0,
        /* Given the size, the MP3 decoder estimates a length, and libsndfile stops there. */
        .hides_end = is_mpeg,
        .gives_short = is_ogg,
        .pages = is_ogg ? &audio->pages : NULL,
    };
}

/* SDS, PAF and VOC, whose headers libsndfile cannot parse without the file's size. */
static bool header_needs_size(source *bytes) {
    return starts_with(bytes, "\xF0\x7E") || starts_with(bytes, " paf") ||
           starts_with(bytes, "fap ") || starts_with(bytes, "Creative");
}

/* Other decoders, such as ADPCM's and ALAC's, lose or invent frames at the end of a pipe. */
static bool decodes_from_pipe(const audio_reader *audio) {
    int type = container_of(audio);
    return type == SF_FORMAT_FLAC || type == SF_FORMAT_OGG || type == SF_FORMAT_MPEG ||
           audio_encoding_of(audio->info.format & SF_FORMAT_SUBMASK);
}

/* Only by its name, since a video can hold MP3 frames too, with other things between them. */
static bool open_late_mp3(reader *in) {
    const audio_reader *audio = in->state;
    source *bytes = &in->source;
    if (word_is_among(path_extension(bytes->path), "mp3") &&
        sf_error(NULL) == SF_ERR_UNRECOGNISED_FORMAT && source_seek(bytes, audio->input.start) &&
        skip_to_mp3_frame(bytes))
        prepare_input(in);
    return open_decoder(in, (SF_INFO){0});
}

static bool open_header(reader *in) {
    source *bytes = &in->source;
    skip_id3_tags(bytes);
    if (header_needs_size(bytes) && !source_make_seekable(bytes)) return false;
    prepare_input(in);
    if (!try_decoder(in, (SF_INFO){0}) && !open_late_mp3(in)) return false;
    if (bytes->seekable || decodes_from_pipe(in->state)) return true;
    if (!source_make_seekable(bytes)) return false;
    prepare_input(in);
    return open_decoder(in, (SF_INFO){0});
}

bool audio_reader_open(reader *in) {
    audio_reader *audio = in->state = allocate(1, sizeof *audio, "reading", in->source.why);
    if (!audio) return false;
    in->read = read_audio;
    in->close = close_audio;
    if (!open_header(in)) return false;
    in->format = format_of_frames(PP_F32, 1, &(int64_t){audio->info.channels});
    in->format.input_rate = (fraction){audio->info.samplerate, 1};
    in->format.audio_subtype = audio->info.format & SF_FORMAT_SUBMASK;
    const audio_encoding *encoding = audio_encoding_of(in->format.audio_subtype);
    if (encoding && is_chunked(audio)) return reopen_as_raw(in, encoding);
    if (container_of(audio) == SF_FORMAT_FLAC) audio->input.gives_short = true;
    find_coded_length(in);
    return true;
}
