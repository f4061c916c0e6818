/* Sound as FLAC, AIFF, CAF or AU, through libsndfile. */
#include "base/allocate.h"
#include "io/speakers.h"
#include "io/write/sound.h"

#include <sndfile.h>
#include <string.h>

enum { MOST_FLAC_CHANNELS = 8, MOST_FLAC_RATE = 655350, MOST_AIFF_RATE = (1 << 30) - 1 };

typedef struct container {
    const char *name;
    int format;
    const char *speakers_chunk; /* the name of Core Audio's channel layout in it; or NULL */
} container;

static const container containers[] = {
    {.name = "flac", .format = SF_FORMAT_FLAC},
    {.name = "aiff", .format = SF_FORMAT_AIFF, .speakers_chunk = "CHAN"},
    {.name = "caf", .format = SF_FORMAT_CAF, .speakers_chunk = "chan"},
    {.name = "au", .format = SF_FORMAT_AU},
};

/* Which of libsndfile's writes reach the sink. The others are dropped. */
typedef enum admission { ADMIT_NONE, ADMIT_APPENDED, ADMIT_ALL } admission;

typedef struct sndfile_writer {
    sound audio;
    const container *kind;
    SNDFILE *file;
    admission admitted;
    sf_count_t position, size; /* as libsndfile sees the output; its size ends with a whole write */
} sndfile_writer;

static sndfile_writer *state_of(void *user) {
    return ((writer *)user)->state;
}

static bool is_flac(const sndfile_writer *own) {
    return own->kind->format == SF_FORMAT_FLAC;
}

static sf_count_t output_size(void *user) {
    return state_of(user)->size;
}

static sf_count_t output_tell(void *user) {
    return state_of(user)->position;
}

static sf_count_t output_seek(sf_count_t offset, int whence, void *user) {
    sndfile_writer *own = state_of(user);
    offset += whence == SEEK_CUR ? own->position : whence == SEEK_END ? own->size : 0;
    if (own->admitted == ADMIT_ALL && !sink_seek(&((writer *)user)->sink, offset))
        own->admitted = ADMIT_NONE;
    return own->position = offset;
}

/* Each write is flushed, so that a full disk leaves `size` at the end of a FLAC frame. */
static sf_count_t output_write(const void *bytes, sf_count_t count, void *user) {
    sndfile_writer *own = state_of(user);
    sink *file = &((writer *)user)->sink;
    const bool is_admitted = own->admitted == ADMIT_ALL ||
                             (own->admitted == ADMIT_APPENDED && own->position == own->size);
    if (is_admitted && !(sink_write(file, bytes, (size_t)count) && sink_flush(file)))
        own->admitted = ADMIT_NONE;
    own->position += count;
    if (own->admitted != ADMIT_NONE && own->position > own->size) own->size = own->position;
    return count;
}

static bool fail_writing(writer *out, SNDFILE *file) {
    return fail(out->sink.why, "cannot write %s: %s", out->sink.name, sf_strerror(file));
}

/* The layout is given as a bitmap, whose bits are WAV's. libsndfile's own call for it knows only a
 * few layouts. */
static bool name_speakers(const sndfile_writer *own) {
    enum { LAYOUT_BY_BITMAP = 1 << 16 };
    const uint32_t fields[] = {LAYOUT_BY_BITMAP, own->audio.speakers, 0};
    unsigned char bytes[sizeof fields];
    memcpy(bytes, fields, sizeof fields);
    if (!host_is_big_endian()) swap_bytes(bytes, COUNT_OF(fields), sizeof fields[0]);
    SF_CHUNK_INFO chunk = {.id_size = 4, .datalen = sizeof bytes, .data = bytes};
    memcpy(chunk.id, own->kind->speakers_chunk, chunk.id_size);
    return sf_set_chunk(own->file, &chunk) == 0;
}

static bool open_file(writer *out) {
    static SF_VIRTUAL_IO callbacks = {.get_filelen = output_size,
                                      .seek = output_seek,
                                      .write = output_write,
                                      .tell = output_tell};
    sndfile_writer *own = out->state;
    const sound *audio = &own->audio;
    const int subtype = audio->encoding->bytes == 1 ? SF_FORMAT_PCM_S8 : audio->encoding->subtype;
    SF_INFO info = {.samplerate = audio->rate,
                    .channels = audio->channels,
                    .format = own->kind->format | subtype};
    own->admitted = ADMIT_NONE;
    own->position = own->size = 0;
    own->file = sf_open_virtual(&callbacks, SFM_WRITE, &info, out);
    if (!own->file) return fail_writing(out, NULL);
    /* That chunk has a time stamp. The header is admitted only once it is gone. */
    sf_command(own->file, SFC_SET_ADD_PEAK_CHUNK, NULL, SF_FALSE);
    if (audio->speakers && own->kind->speakers_chunk && !name_speakers(own))
        return fail_writing(out, own->file);
    /* On a pipe, going back to fill in FLAC's header is skipped: it then says "length unknown". */
    own->admitted = out->sink.rewinds ? ADMIT_ALL : ADMIT_APPENDED;
    own->position = 0;
    sf_command(own->file, SFC_UPDATE_HEADER_NOW, NULL, 0);
    return !out->sink.has_failed;
}

static void close_file(writer *out) {
    sndfile_writer *own = out->state;
    own->admitted = ADMIT_NONE;
    if (own->file) sf_close(own->file);
    own->file = NULL;
}

static bool store(writer *out, sound *audio, size_t count) {
    SNDFILE *file = state_of(out)->file;
    const sf_count_t stored = audio->encoding->is_float
                                  ? sf_write_double(file, audio->reals, (sf_count_t)count)
                                  : sf_write_int(file, audio->integers, (sf_count_t)count);
    return !out->sink.has_failed && (stored == (sf_count_t)count || fail_writing(out, file));
}

static bool write_sndfile(writer *out, const frame_block *block) {
    sndfile_writer *own = out->state;
    if (!own->file && !open_file(out)) return false;
    /* libsndfile would let the count wrap. */
    if (own->kind->format == SF_FORMAT_AIFF &&
        (uint64_t)own->size + block->frames * sound_frame_bytes(&own->audio) >= UINT32_MAX)
        return fail(out->sink.why, "%s cannot hold more than 4 GiB; write .wav", out->sink.name);
    return sound_write(out, &own->audio, block, store);
}

/* On closing an AIFF of an odd size, libsndfile counts its pad byte as sound. So the header is
 * completed before that. */
static bool complete_header(writer *out) {
    sndfile_writer *own = out->state;
    sf_command(own->file, SFC_UPDATE_HEADER_NOW, NULL, 0);
    close_file(out);
    return !out->sink.has_failed;
}

static bool finish_sndfile(writer *out) {
    sndfile_writer *own = out->state;
    /* ffmpeg 7 takes such a file for a damaged one. */
    if (own->kind->format == SF_FORMAT_AU && out->frames_written == 0)
        return refuse_empty(out, "au", "wav");
    if (!own->file && !open_file(out)) return false;
    if (is_flac(own)) {
        const int error = sf_close(own->file);
        own->file = NULL;
        if (error)
            return fail(out->sink.why, "cannot write %s: %s", out->sink.name,
                        sf_error_number(error));
    } else if (!complete_header(out)) {
        return false;
    }
    const bool is_padded = own->kind->format == SF_FORMAT_AIFF && own->size % 2 != 0;
    if (out->sink.has_failed || (out->sink.rewinds && !sink_seek(&out->sink, own->size)) ||
        !sink_write(&out->sink, "", is_padded))
        return false;
    sound_report_losses(out, &own->audio);
    if (!is_flac(own) && !own->kind->speakers_chunk)
        sound_report_unnamed_speakers(out, &own->audio, own->kind->name);
    return true;
}

/* FLAC's header still says "length unknown". For the others, libsndfile writes a new one, which it
 * fills in from the size that it is told. */
static bool salvage_sndfile(writer *out, int64_t bytes) {
    sndfile_writer *own = out->state;
    close_file(out);
    if (is_flac(own)) {
        out->frames_written = UNKNOWN_LENGTH;
        return own->size > 0 && own->size <= bytes && sink_cut(&out->sink, own->size);
    }
    const size_t bytes_each = sound_frame_bytes(&own->audio);
    out->sink.has_failed = false;
    if (!open_file(out) || !keep_whole_frames(out, bytes, (size_t)own->size, bytes_each))
        return false;
    own->size += out->frames_written * (int64_t)bytes_each;
    return complete_header(out);
}

static bool check_flac(writer *out, sound *audio, const char *asked) {
    if (!sound_limit_to_24_bits(audio, asked))
        return refuse(out->sink.why, "flac cannot hold '--encoding %s'; use pcm24, or write .wav",
                      asked);
    if (audio->channels > MOST_FLAC_CHANNELS)
        return refuse(out->sink.why, "flac holds up to %d channels, and not %d; write .wav",
                      MOST_FLAC_CHANNELS, audio->channels);
    return audio->rate <= UINT16_MAX || (audio->rate <= MOST_FLAC_RATE && audio->rate % 10 == 0) ||
           refuse(out->sink.why,
                  "flac holds any rate up to %d Hz and tens up to %d, but not %d Hz; write .wav",
                  UINT16_MAX, MOST_FLAC_RATE, audio->rate);
}

bool sndfile_writer_open(writer *out, const char *name, const writer_options *options) {
    sndfile_writer *own = out->state = allocate(1, sizeof *own, "writing", out->sink.why);
    if (!own || !sound_describe(&own->audio, out, options->encoding)) return false;
    for (own->kind = containers; strcmp(own->kind->name, name) != 0;)
        own->kind++;
    out->write = write_sndfile;
    out->finish = finish_sndfile;
    out->close = close_file;
    out->salvage = salvage_sndfile;
    if (is_flac(own)) return check_flac(out, &own->audio, options->encoding);
    if (own->kind->format == SF_FORMAT_AIFF && own->audio.rate > MOST_AIFF_RATE)
        return refuse(out->sink.why, "aiff cannot hold a rate of %d Hz; write .caf",
                      own->audio.rate);
    return out->sink.seekable || refuse_pipe(out, name);
}

/* libsndfile starts faster, but cannot name other speakers than FLAC's usual ones. */
bool flac_writer_open(writer *out, const char *name, const writer_options *options) {
    const uint32_t speakers = named_speakers(&out->format);
    const bool is_usual = !speakers || speakers == flac_speakers(__builtin_popcount(speakers));
    return is_usual ? sndfile_writer_open(out, name, options)
                    : ffmpeg_writer_open(out, name, options);
}
