#include "io/reader.h"

#include "base/block.h"
#include "base/words.h"
#include "io/npy_header.h"
#include "io/system.h"
#include "io/y4m_header.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef enum input_kind { INPUT_UNKNOWN, INPUT_NPY, INPUT_Y4M, INPUT_AUDIO } input_kind;

enum { SIGNATURE_BYTES = 12 };

static bool holds(const unsigned char *bytes, size_t count, size_t offset, const char *text) {
    return count >= offset + strlen(text) && memcmp(bytes + offset, text, strlen(text)) == 0;
}

/* Recognises the common audio containers, by signatures at offsets 0 and 8. Only those are listed
 * that are too long for raw frames to start with by chance. */
static bool is_marked_as_audio(const unsigned char *head, size_t count) {
    static const char *const marks[][2] = {{"RIFF", "WAVE"}, {"RF64", "WAVE"}, {"FORM", "AIF"},
                                           {"riff", ""},     {"caff", ""},     {".snd", ""},
                                           {"fLaC", ""},     {"OggS", ""},     {"ID3\2", ""},
                                           {"ID3\3", ""},    {"ID3\4", ""}};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (holds(head, count, 0, marks[i][0]) && holds(head, count, 8, marks[i][1])) return true;
    return false;
}

static input_kind kind_by_signature(const unsigned char *head, size_t count) {
    if (holds(head, count, 0, NPY_MAGIC)) return INPUT_NPY;
    if (holds(head, count, 0, Y4M_MAGIC)) return INPUT_Y4M;
    return is_marked_as_audio(head, count) ? INPUT_AUDIO : INPUT_UNKNOWN;
}

static void suggest_ffmpeg(const source *in) {
    static const char *const uses[][3] = {
        {"sound", "-vn -c:a pcm_f32le -f wav", ""},
        {"video", "-strict -1 -f yuv4mpegpipe", " -o out.y4m"},
    };
    failure_append(in->why, "\nffmpeg can pipe in what it holds:");
    for (size_t i = 0; i < COUNT_OF(uses); i++) {
        failure_append(in->why, "\n  %s:  ffmpeg -i ", uses[i][0]);
        source_append_path(in, in->why);
        failure_append(in->why, " %s - | pulsepool run CHAIN -%s", uses[i][1], uses[i][2]);
    }
    failure_append(in->why, "\nRaw frames need --dtype and --shape.");
}

static bool has_header(source *bytes) {
    /* Only what has already come is looked at: a first frame may be shorter than a signature. */
    const unsigned char *head;
    size_t count = source_peek(bytes, 1, &head);
    /* An MP3 without tags has no such mark. */
    return kind_by_signature(head, count) != INPUT_UNKNOWN ||
           word_is_among(path_extension(bytes->path), "mp3");
}

static bool open_by_content(reader *in, const reader_options *options) {
    source *bytes = &in->source;
    const char *extension = path_extension(bytes->path);
    const unsigned char *head;
    size_t count = source_peek(bytes, SIGNATURE_BYTES, &head);
    input_kind kind = kind_by_signature(head, count);
    if (kind == INPUT_NPY) return npy_reader_open(in, options);
    if (kind == INPUT_Y4M) return y4m_reader_open(in, options);
    if (kind == INPUT_UNKNOWN && word_is_among(extension, RAW_EXTENSIONS))
        return refuse(bytes->why,
                      "%s holds raw frames; describe them, as in --dtype i16 --shape 2 "
                      "--rate 48000",
                      bytes->name);
    if (count == 0) return fail(bytes->why, "%s is empty: it has not even a header", bytes->name);
    if (kind == INPUT_UNKNOWN && word_is_among(extension, "npy y4m"))
        return fail(bytes->why, "%s is damaged, or misnamed: it does not start as a .%s file does",
                    bytes->name, extension);
    if (word_is_among(extension, "npz"))
        return fail(bytes->why, "%s is an archive of arrays; save one of them with numpy.save",
                    bytes->name);
    if (audio_reader_open(in)) return true;
    suggest_ffmpeg(bytes);
    return false;
}

static bool open_format(reader *in) {
    const reader_options *options = &in->options;
    in->promised_frames = UNKNOWN_LENGTH;
    if (options->dtype && !has_header(&in->source)) return raw_reader_open(in, options);
    if (!options->dtype || options->is_for_another) return open_by_content(in, options);
    return refuse(in->source.why,
                  "--dtype is for raw frames, but %s has a header that describes it; "
                  "leave out --dtype and --shape",
                  in->source.name);
}

static void close_format(reader *in) {
    if (in->close) in->close(in);
    free(in->state);
    in->close = NULL;
    in->state = NULL;
}

static bool apply_rate(reader *in, const reader_options *options) {
    if (options->rate.numerator == 0) return true;
    double own = frame_rate(&in->format);
    if (own == 0) in->format.input_rate = options->rate;
    if (own == 0 || own == fraction_to_double(options->rate)) return true;
    return refuse(in->source.why,
                  "'--rate %s' is for input without a rate, but %s has one: %.10g Hz. "
                  "Leave it out, or resample the input first",
                  options->rate_text, in->source.name, own);
}

bool reader_open(reader *in, const char *path, const reader_options *options, failure *why) {
    *in = (reader){.options = *options};
    if (options->rank > 0 && !options->dtype)
        return refuse(why, "'--shape' describes raw frames, which need a type too, as --dtype u8");
    if (!source_open(&in->source, path, why)) return false;
    in->is_pipe = !in->source.seekable;
    if (!open_format(in)) return false;
    in->format.length_is_certain =
        !in->is_pipe && (!in->format.audio_subtype || in->promised_frames == UNKNOWN_LENGTH);
    if (options->is_for_another) return apply_rate(in, options);
    if (options->axis != 0 && !in->has_time_axis)
        return refuse(why, "'--axis %d' is for .npy input; in %s time comes first, so leave it out",
                      options->axis, in->source.name);
    if (options->plane && !options->plane_is_wish && !in->format.video.sampling)
        return refuse(why, "'--plane %c' is for Y4M video, which %s is not; `slice` picks channels",
                      options->plane, in->source.name);
    return apply_rate(in, options);
}

void reader_close(reader *in) {
    close_format(in);
    if (in->spool) fclose(in->spool);
    source_close(&in->source);
}

/* The spool keeps a frame's planes together, so several planes go a frame at a time. */
static size_t spooled_at_once(const reader *in, size_t room) {
    return in->format.plane_count > 1 ? 1 : room;
}

static size_t read_spool(reader *in, frame_block *block, size_t room) {
    size_t frames = spooled_at_once(in, room);
    for (int plane = 0; plane < in->format.plane_count; plane++)
        frames = fread(block->planes[plane], plane_bytes(&in->format, plane), frames, in->spool);
    if (ferror(in->spool))
        failure_set(in->source.why, FAILURE_OTHER, "cannot read the copy of %s", in->source.name);
    return frames;
}

void reader_read(reader *in, frame_block *block, size_t room) {
    block->frames = in->spool                              ? read_spool(in, block, room)
                    : in->source.why->kind == FAILURE_NONE ? in->read(in, block->planes, room)
                                                           : 0;
    in->frames_read += (int64_t)block->frames;
}

static void copy_frames(reader *in, frame_block *block, size_t room, int64_t most, FILE *spool) {
    do {
        int64_t left = most - in->frames_read;
        reader_read(in, block, left < (int64_t)room ? (size_t)left : room);
        for (int plane = 0; plane < in->format.plane_count; plane++)
            fwrite(block->planes[plane], plane_bytes(&in->format, plane), block->frames, spool);
    } while (block->frames && in->frames_read < most && !ferror(spool));
}

bool reader_spool(reader *in, int64_t most, failure *why) {
    const size_t room = spooled_at_once(in, usual_pulse(&in->format));
    frame_block block = {0};
    FILE *spool = block_allocate(&block, &in->format, room, why) ? open_scratch_file(why) : NULL;
    if (spool) copy_frames(in, &block, room, most, spool);
    block_free(&block);
    if (!spool) return false;
    in->spool = spool;
    in->format.length = in->frames_read;
    in->format.length_is_certain = true;
    return check_scratch_file(spool, why) && reader_rewind(in);
}

bool reader_rewind(reader *in) {
    failure *why = in->source.why;
    in->frames_read = 0;
    if (in->spool) {
        rewind(in->spool);
        return true;
    }
    const stream_format first = in->format;
    *why = (failure){0};
    close_format(in);
    if (!source_seek(&in->source, 0) || !open_format(in) || !same_frames(&in->format, &first))
        return fail(why, "%s changed while it was read", in->source.name);
    in->format = first;
    return true;
}

bool reader_check_first_frame(reader *in) {
    /* Audio frames are small, and may be stored in fewer bytes than they decode to. */
    if (in->format.audio_subtype || in->promised_frames == 0) return true;
    size_t bytes = frame_bytes(&in->format), got = source_read(&in->source, NULL, bytes);
    bool is_empty = got == 0 && in->promised_frames == UNKNOWN_LENGTH;
    if (got == bytes || is_empty) return true;
    reader_fail_truncated(in, 0, in->promised_frames);
    return false;
}

void reader_fail_truncated(reader *in, int64_t frames, int64_t promised) {
    failure *why = in->source.why;
    if (why->kind != FAILURE_NONE) return;
    failure_set(why, FAILURE_OTHER, "%s is truncated: read %" PRId64, in->source.name, frames);
    if (promised != UNKNOWN_LENGTH)
        failure_append(why, " of %" PRId64 " frames", promised);
    else
        failure_append(why, " whole frame%s", frames == 1 ? "" : "s");
    double rate = frame_rate(&in->format);
    if (rate > 0) failure_append(why, " (%.3f s)", (double)frames / rate);
}
