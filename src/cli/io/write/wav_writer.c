/* Sound as WAV, RF64 or W64, which differ only in how they give their sizes. libsndfile writes none
 * to a pipe, names no speakers in W64, and lets a WAV grow past 4 GiB only under a header that
 * simple readers refuse. So the header is made here, and rewritten at the end where it can be. */
#include "base/allocate.h"
#include "io/write/sound.h"

#include <string.h>

enum { TAG_PCM = 1, TAG_FLOAT = 3, TAG_EXTENSIBLE = 0xFFFE };
enum { DS64_BYTES = 28, W64_CHUNK_HEAD_BYTES = 24, MOST_HEADER_BYTES = 192 };

/* The most samples' bytes that leave every size of a WAV within 32 bits. */
static const uint64_t most_wav_bytes = UINT32_MAX - MOST_HEADER_BYTES;
static const uint64_t unknown_size = UINT64_MAX;

typedef struct header {
    unsigned char bytes[MOST_HEADER_BYTES];
    size_t size;
} header;

typedef struct wav_writer {
    sound audio;
    bool is_w64, is_rf64;
    bool can_become_rf64; /* a JUNK chunk holds the place for the 64-bit sizes */
    size_t header_bytes;  /* 0 until it is written */
} wav_writer;

static void put_bytes(header *head, const char *bytes, size_t count) {
    memcpy(head->bytes + head->size, bytes, count);
    head->size += count;
}

static void put_number(header *head, uint64_t value, int bytes) {
    for (int i = 0; i < bytes; i++)
        head->bytes[head->size++] = (unsigned char)(value >> 8 * i);
}

static void put_w64_name(header *head, const char *name) {
    put_bytes(head, name, 4);
    put_bytes(head, "\xF3\xAC\xD3\x11\x8C\xD1\x00\xC0\x4F\x8E\xDB\x8A", 12);
}

static void start_chunk(header *head, const wav_writer *wav, const char *name, uint64_t size) {
    if (wav->is_w64) {
        put_w64_name(head, name);
        put_number(head, size == unknown_size ? INT64_MAX : size + W64_CHUNK_HEAD_BYTES, 8);
    } else {
        put_bytes(head, name, 4);
        put_number(head, size, 4);
    }
}

/* None in W64, where libsndfile would read it as sound. */
static size_t padding_after(const wav_writer *wav, uint64_t data_bytes) {
    return !wav->is_w64 && data_bytes % 2 != 0;
}

/* The plain form unless there are speakers to name, as Python's `wave` reads no other. */
static void put_format(header *head, const wav_writer *wav) {
    const sound *audio = &wav->audio;
    const uint64_t tag = audio->encoding->is_float ? TAG_FLOAT : TAG_PCM;
    const uint64_t bits = 8 * (uint64_t)audio->encoding->bytes;
    const uint64_t size = audio->speakers ? 40 : tag == TAG_FLOAT ? 18 : 16;
    const size_t alignment = wav->is_w64 ? -size % 8 : 0;
    start_chunk(head, wav, "fmt ", size + alignment);
    put_number(head, audio->speakers ? TAG_EXTENSIBLE : tag, 2);
    put_number(head, (uint64_t)audio->channels, 2);
    put_number(head, (uint64_t)audio->rate, 4);
    put_number(head, (uint64_t)audio->rate * sound_frame_bytes(audio), 4);
    put_number(head, sound_frame_bytes(audio), 2);
    put_number(head, bits, 2);
    if (size > 16) put_number(head, size - 18, 2);
    if (audio->speakers) {
        put_number(head, bits, 2);
        put_number(head, audio->speakers, 4);
        put_number(head, tag, 4);
        put_bytes(head, "\x00\x00\x10\x00\x80\x00\x00\xAA\x00\x38\x9B\x71", 12);
    }
    head->size += alignment;
}

/* `file_bytes` and `data_bytes` are both known or both unknown. */
static header make_header(const wav_writer *wav, uint64_t file_bytes, uint64_t data_bytes) {
    const bool is_known = data_bytes != unknown_size;
    const bool is_rf64 = wav->is_rf64 || (!wav->is_w64 && is_known && data_bytes > most_wav_bytes);
    const uint64_t frames = is_known ? data_bytes / sound_frame_bytes(&wav->audio) : unknown_size;
    header head = {0};
    if (wav->is_w64) {
        put_bytes(&head, "riff\x2E\x91\xCF\x11\xA5\xD6\x28\xDB\x04\xC1\x00\x00", 16);
        put_number(&head, file_bytes, 8);
        put_w64_name(&head, "wave");
    } else {
        start_chunk(&head, wav, is_rf64 ? "RF64" : "RIFF",
                    is_rf64 || !is_known ? unknown_size : file_bytes - 8);
        put_bytes(&head, "WAVE", 4);
    }
    if (wav->can_become_rf64) {
        const uint64_t sizes[] = {file_bytes - 8, data_bytes, frames};
        start_chunk(&head, wav, is_rf64 ? "ds64" : "JUNK", DS64_BYTES);
        for (size_t i = 0; i < COUNT_OF(sizes); i++)
            put_number(&head, is_rf64 && is_known ? sizes[i] : 0, 8);
        put_number(&head, 0, 4);
    }
    put_format(&head, wav);
    if (wav->audio.encoding->is_float && !wav->is_w64) {
        start_chunk(&head, wav, "fact", 4);
        put_number(&head, is_rf64 ? unknown_size : frames, 4);
    }
    start_chunk(&head, wav, "data", is_rf64 ? unknown_size : data_bytes);
    return head;
}

static uint64_t bytes_of(const wav_writer *wav, int64_t frames) {
    return (uint64_t)frames * sound_frame_bytes(&wav->audio);
}

static bool write_header(writer *out, int64_t frames, size_t padding) {
    wav_writer *wav = out->state;
    header head = make_header(wav, unknown_size, unknown_size);
    if (frames != UNKNOWN_LENGTH)
        head = make_header(wav, head.size + bytes_of(wav, frames) + padding, bytes_of(wav, frames));
    wav->header_bytes = head.size;
    return sink_write(&out->sink, head.bytes, head.size);
}

static bool surely_fits_wav(const writer *out) {
    const wav_writer *wav = out->state;
    return has_certain_length(out) &&
           (uint64_t)out->format.length <= most_wav_bytes / sound_frame_bytes(&wav->audio);
}

/* Whether the first header is also the last, and states the length. */
static bool states_length_first(const writer *out) {
    return !out->sink.rewinds && surely_fits_wav(out);
}

static bool write_first_header(writer *out) {
    const wav_writer *wav = out->state;
    if (wav->header_bytes > 0) return true;
    const int64_t frames = states_length_first(out) ? out->format.length : UNKNOWN_LENGTH;
    return write_header(out, frames, padding_after(wav, bytes_of(wav, frames)));
}

static bool write_wav(writer *out, const frame_block *block) {
    wav_writer *wav = out->state;
    return write_first_header(out) && sound_write(out, &wav->audio, block, sound_store_packed);
}

static bool finish_wav(writer *out) {
    const wav_writer *wav = out->state;
    /* ffmpeg takes such a file for a damaged one. */
    if (wav->is_w64 && out->frames_written == 0) return refuse_empty(out, "w64", "wav");
    const uint64_t data_bytes = bytes_of(wav, out->frames_written);
    /* Under an unknown length, padding would be read as sound. */
    const size_t padding =
        out->sink.rewinds || states_length_first(out) ? padding_after(wav, data_bytes) : 0;
    if (!write_first_header(out) || !sink_write(&out->sink, "", padding)) return false;
    /* Standard output is left at the end, for whoever writes to it next. */
    if (out->sink.rewinds &&
        !(sink_seek(&out->sink, 0) && write_header(out, out->frames_written, padding) &&
          sink_seek(&out->sink, (int64_t)(wav->header_bytes + data_bytes + padding))))
        return false;
    sound_report_losses(out, &wav->audio);
    return true;
}

static bool salvage_wav(writer *out, int64_t bytes) {
    const wav_writer *wav = out->state;
    return keep_whole_frames(out, bytes, wav->header_bytes, sound_frame_bytes(&wav->audio)) &&
           write_header(out, out->frames_written, 0);
}

bool wav_writer_open(writer *out, const char *name, const writer_options *options) {
    wav_writer *wav = out->state = allocate(1, sizeof *wav, "writing", out->sink.why);
    if (!wav || !sound_describe(&wav->audio, out, options->encoding)) return false;
    wav->is_w64 = strcmp(name, "w64") == 0;
    wav->is_rf64 = strcmp(name, "rf64") == 0;
    if ((wav->is_w64 || wav->is_rf64) && !out->sink.rewinds) return refuse_pipe(out, name);
    wav->can_become_rf64 =
        wav->is_rf64 || (!wav->is_w64 && out->sink.rewinds && !surely_fits_wav(out));
    out->write = write_wav;
    out->finish = finish_wav;
    out->salvage = salvage_wav;
    return bytes_of(wav, wav->audio.rate) <= UINT32_MAX ||
           refuse(out->sink.why,
                  "%s cannot hold %d channels at %d Hz, which is over 4 GiB a second; write .npy",
                  name, wav->audio.channels, wav->audio.rate);
}
