/* AIFF, CAF, AU and the rarer formats, and codecs such as ADPCM, through libsndfile. */
#include "base/allocate.h"
#include "io/audio_encoding.h"
#include "io/read/audio_input.h"
#include "io/read/pcm_reader.h"

#include <string.h>

enum { PROBE_BYTES = 1 << 29 };

typedef struct sndfile_reader {
    audio_input input;
    SNDFILE *file;
    SF_INFO info;
    pcm_layout layout;
    trailer_kind rest; /* what follows the chunks of a file */
} sndfile_reader;

/* Also leaves the source at the first chunk, if it can seek. */
static chunk_style find_chunks(source *bytes) {
    static const struct {
        const char *start;
        chunk_style style;
        int64_t first;
    } kinds[] = {{"RIFF", CHUNKS_RIFF, 12}, {"RF64", CHUNKS_RIFF, 12}, {"RIFX", CHUNKS_IFF, 12},
                 {"FORM", CHUNKS_IFF, 12},  {"riff", CHUNKS_W64, 40},  {"caff", CHUNKS_CAF, 8}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (source_holds(bytes, 0, kinds[i].start) &&
            (!bytes->seekable || source_seek(bytes, kinds[i].first)))
            return kinds[i].style;
    return CHUNKS_NONE;
}

/* Whether the header states a length, and the samples follow it in one piece. */
static bool states_length(const sndfile_reader *audio) {
    const int container = audio->info.format & SF_FORMAT_TYPEMASK;
    return audio->layout.chunks != CHUNKS_NONE ? container != SF_FORMAT_SVX
                                               : container == SF_FORMAT_AU;
}

static bool is_plain(const sndfile_reader *audio) {
    return states_length(audio) && audio_encoding_of(audio->layout.subtype);
}

static void check_end(reader *in) {
    const trailer_kind rest = ((sndfile_reader *)in->state)->rest;
    if (in->frames_read < in->promised_frames)
        reader_fail_truncated(in, in->frames_read, in->promised_frames);
    else if (rest != TRAILER_METADATA)
        reader_fail_overlong(in, rest == TRAILER_ANOTHER_FILE);
}

static size_t read_sndfile(reader *in, unsigned char *const planes[], size_t room) {
    sndfile_reader *audio = in->state;
    void *samples = planes[0];
    audio->input.source = &in->source;
    sf_count_t frames = sf_readf_float(audio->file, samples, (sf_count_t)room);
    if (frames < 0) frames = 0;
    if (sf_error(audio->file) && in->source.why->kind == FAILURE_NONE) {
        reader_fail_truncated(in, in->frames_read + frames, in->promised_frames);
        failure_append(in->source.why, ", or it is damaged there. libsndfile says: %s",
                       sf_strerror(audio->file));
    }
    if (frames == 0) check_end(in);
    if (audio->layout.is_reordered)
        reorder_channels(samples, (size_t)frames, audio->info.channels, audio->layout.order);
    return (size_t)frames;
}

static void close_sndfile(reader *in) {
    sndfile_reader *audio = in->state;
    if (audio->file) sf_close(audio->file);
    audio->file = NULL;
}

/* The frames that libsndfile would find if the file had `size` bytes, to which it cuts a claim. */
static int64_t frames_at_size(const reader *in, int64_t size) {
    const sndfile_reader *audio = in->state;
    if (!in->source.seekable || !states_length(audio) || audio->layout.chunks == CHUNKS_CAF)
        return audio->info.frames;
    audio_input resized = audio->input;
    resized.size = size;
    SF_INFO info = {0};
    SNDFILE *file = audio_input_open(&resized, &info);
    if (!file) return audio->info.frames;
    sf_close(file);
    return info.frames;
}

static bool reopen_as_pcm(reader *in) {
    const sndfile_reader *audio = in->state;
    pcm_layout layout = audio->layout;
    layout.data_offset = audio->input.position;
    layout.data_bytes = (uint64_t)frames_at_size(in, AUDIO_ENDLESS_BYTES) *
                        (uint64_t)layout.channels *
                        (uint64_t)audio_encoding_of(layout.subtype)->bytes;
    const bool is_swapped = sf_command(audio->file, SFC_RAW_DATA_NEEDS_ENDSWAP, NULL, 0);
    layout.is_big_endian = is_swapped != host_is_big_endian();
    reader_close_format(in);
    return pcm_reader_open(in, &layout);
}

static void find_coded_length(reader *in) {
    const sndfile_reader *audio = in->state;
    int64_t claimed = frames_at_size(in, in->source.size + PROBE_BYTES);
    /* A count that grows with the file comes from a placeholder, or from no header at all. */
    if (claimed != frames_at_size(in, in->source.size + 2 * (int64_t)PROBE_BYTES))
        claimed = audio->info.frames;
    if (claimed <= 0 || claimed >= INT64_C(1) << 40) return;
    in->promised_frames = claimed;
    in->format.length = audio->info.frames;
}

static void find_speakers(sndfile_reader *audio) {
    pcm_layout *layout = &audio->layout;
    int map[MOST_SPEAKERS];
    if (layout->channels > MOST_SPEAKERS || !sf_command(audio->file, SFC_GET_CHANNEL_MAP_INFO, map,
                                                        layout->channels * (int)sizeof *map))
        return;
    layout->speakers = speakers_of_map(map, layout->channels, layout->order);
    for (int i = 0; layout->speakers && i < layout->channels; i++)
        layout->is_reordered |= layout->order[i] != i;
}

/* Told the size of a truncated CAF, libsndfile would read none of it; told none, it trusts the size
 * of any chunk. So it is then shown only those that are there, and the samples. False if the header
 * is damaged, or states no size. */
static bool limit_caf(audio_input *input) {
    enum { FIRST_CHUNK = 8, CHUNK_HEADER = 12 };
    source *bytes = input->source;
    const unsigned char *head;
    for (size_t at = FIRST_CHUNK;
         source_peek(bytes, at + CHUNK_HEADER, &head) >= at + CHUNK_HEADER;) {
        const chunk_header chunk = parse_chunk_header(head + at, CHUNK_HEADER, CHUNKS_CAF);
        if (!chunk.bytes || chunk.body_bytes > AUDIO_ENDLESS_BYTES / 2) break;
        const int64_t end = (int64_t)(at + CHUNK_HEADER + chunk.body_bytes);
        if (memcmp(head + at, "data", 4) == 0) {
            if (end > input->size || !bytes->seekable)
                *input = (audio_input){.source = bytes, .size = AUDIO_ENDLESS_BYTES, .end = end};
            return true;
        }
        if (end > MOST_HEAD_BYTES) break;
        at = (size_t)end;
    }
    return false;
}

static bool open_header(reader *in) {
    sndfile_reader *audio = in->state;
    source *bytes = &in->source;
    close_sndfile(in);
    source_seek(bytes, 0);
    audio->input =
        (audio_input){.source = bytes, .size = bytes->seekable ? bytes->size : AUDIO_ENDLESS_BYTES};
    if (source_holds(bytes, 0, "caff") && !limit_caf(&audio->input)) return false;
    const chunk_style chunks = find_chunks(bytes);
    if (bytes->seekable && chunks != CHUNKS_NONE) audio->rest = trailer_read(bytes, chunks);
    /* libsndfile would take the chunks of a second file for the first's. */
    if (audio->rest == TRAILER_ANOTHER_FILE)
        audio->input.size = audio->input.end = source_offset(bytes);
    audio->info = (SF_INFO){0};
    audio->file = audio_input_open(&audio->input, &audio->info);
    if (!audio->file) return false;
    audio->layout = (pcm_layout){.rate = audio->info.samplerate,
                                 .channels = audio->info.channels,
                                 .subtype = audio->info.format & SF_FORMAT_SUBMASK,
                                 .chunks = chunks};
    find_speakers(audio);
    return true;
}

/* Other headers need the file's size, and other codecs lose or invent frames at a pipe's end. */
static bool open_from_pipe(reader *in) {
    source *bytes = &in->source;
    if (source_holds(bytes, 0, "RIF") || source_holds(bytes, 8, "AIF") ||
        source_holds(bytes, 0, "caff") || source_holds(bytes, 0, ".snd")) {
        if (!open_header(in)) return false;
        if (is_plain(in->state)) return true;
    } else if (!audio_input_recognises(bytes) && !bytes->ended) {
        return false;
    }
    return source_make_seekable(bytes) && open_header(in);
}

/* libsndfile guesses at the length of MPEG audio, leaves ALAC's channels in ALAC's order, takes the
 * headers of a VOC's later blocks for sound, and finds no ADPCM under a size that was never set. */
static bool is_read_rightly(const sndfile_reader *audio) {
    const pcm_layout *layout = &audio->layout;
    const int subtype = layout->subtype;
    if ((audio->info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_VOC) return false;
    if (!is_plain(audio) && audio->info.frames == 0 && audio->rest == TRAILER_UNEXPLAINED)
        return false;
    if (subtype >= SF_FORMAT_ALAC_16 && subtype <= SF_FORMAT_ALAC_32) return layout->channels <= 2;
    return subtype < SF_FORMAT_MPEG_LAYER_I || subtype > SF_FORMAT_MPEG_LAYER_III;
}

bool sndfile_reader_open(reader *in) {
    sndfile_reader *audio = in->state = allocate(1, sizeof *audio, "reading", in->source.why);
    if (!audio) return false;
    in->read = read_sndfile;
    in->close = close_sndfile;
    const pcm_layout *layout = &audio->layout;
    if (!(in->source.seekable ? open_header(in) : open_from_pipe(in)) || !is_read_rightly(audio))
        return false;
    if (is_plain(audio)) return reopen_as_pcm(in);
    in->format = format_of_sound(layout->rate, layout->channels, layout->subtype, layout->speakers);
    find_coded_length(in);
    return true;
}
