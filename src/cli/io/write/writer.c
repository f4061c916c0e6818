#include "io/write/writer.h"

#include "base/words.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct output_format {
    const char *name, *aliases;
    bool (*open)(writer *out, const char *name, const writer_options *options);
    bool holds_sound;
} output_format;

bool write_planes(const stream_format *format, const frame_block *block, FILE *file) {
    if (format->plane_count == 1)
        return fwrite(block->planes[0], frame_bytes(format), block->frames, file) == block->frames;
    for (size_t frame = 0; frame < block->frames; frame++) {
        for (int plane = 0; plane < format->plane_count; plane++) {
            size_t bytes = plane_bytes(format, plane);
            if (fwrite(block->planes[plane] + frame * bytes, 1, bytes, file) < bytes) return false;
        }
    }
    return true;
}

const char *plain_extension(const stream_format *format) {
    return format->plane_count > 1 ? "raw" : "npy";
}

bool refuse_empty(writer *out, const char *name, const char *instead) {
    return refuse(out->sink.why,
                  "the result has no frames, and %s cannot hold an empty one; check that the input "
                  "is as long as the chain's windows, or write .%s",
                  name, instead);
}

bool refuse_pipe(writer *out, const char *name) {
    return refuse(out->sink.why, "%s cannot be written to a pipe; use --format wav, or -o FILE",
                  name);
}

bool has_certain_length(const writer *out) {
    return out->format.length_is_certain && out->format.length != UNKNOWN_LENGTH;
}

bool keep_whole_frames(writer *out, int64_t bytes, size_t header_bytes, size_t bytes_each) {
    out->frames_written = (bytes - (int64_t)header_bytes) / (int64_t)bytes_each;
    return out->frames_written > 0 &&
           sink_cut(&out->sink, (int64_t)header_bytes + out->frames_written * (int64_t)bytes_each);
}

static bool salvage_raw(writer *out, int64_t bytes) {
    return keep_whole_frames(out, bytes, 0, frame_bytes(&out->format));
}

static bool write_raw(writer *out, const frame_block *block) {
    return write_planes(&out->format, block, out->sink.file) || sink_check(&out->sink);
}

static bool raw_writer_open(writer *out, const char *name, const writer_options *options) {
    (void)name, (void)options;
    out->write = write_raw;
    out->salvage = salvage_raw;
    return true;
}

/* Who writes what: ffmpeg all that is lossy or can hold video, and libsndfile the lossless sound,
 * but for the WAV family, whose header it cannot write as we need it. */
static const output_format formats[] = {
    {.name = "csv", .aliases = "", .open = csv_writer_open},
    {.name = "npy", .aliases = "", .open = npy_writer_open},
    {.name = "y4m", .aliases = "", .open = y4m_writer_open},
    {.name = "raw", .aliases = RAW_EXTENSIONS, .open = raw_writer_open},
    {.name = "png", .aliases = "", .open = picture_writer_open},
    {.name = "svg", .aliases = "", .open = picture_writer_open},
    {.name = "wav", .aliases = "wave", .open = wav_writer_open, .holds_sound = true},
    {.name = "rf64", .aliases = "", .open = wav_writer_open, .holds_sound = true},
    {.name = "w64", .aliases = "", .open = wav_writer_open, .holds_sound = true},
    {.name = "flac", .aliases = "", .open = flac_writer_open, .holds_sound = true},
    {.name = "aiff", .aliases = "aif aifc", .open = sndfile_writer_open, .holds_sound = true},
    {.name = "caf", .aliases = "", .open = sndfile_writer_open, .holds_sound = true},
    {.name = "au", .aliases = "snd", .open = sndfile_writer_open, .holds_sound = true},
    {.name = "ogg", .aliases = "oga", .open = ffmpeg_writer_open, .holds_sound = true},
    {.name = "opus", .aliases = "", .open = ffmpeg_writer_open, .holds_sound = true},
    {.name = "mp3", .aliases = "", .open = ffmpeg_writer_open, .holds_sound = true},
    {.name = "aac", .aliases = "", .open = ffmpeg_writer_open, .holds_sound = true},
    {.name = "m4a", .aliases = "m4b", .open = ffmpeg_writer_open, .holds_sound = true},
    {.name = "mka", .aliases = "", .open = ffmpeg_writer_open, .holds_sound = true},
    {.name = "mp4", .aliases = "m4v", .open = ffmpeg_writer_open, .holds_sound = true},
    {.name = "mov", .aliases = "", .open = ffmpeg_writer_open, .holds_sound = true},
    {.name = "mkv", .aliases = "", .open = ffmpeg_writer_open, .holds_sound = true},
    {.name = "webm", .aliases = "", .open = ffmpeg_writer_open, .holds_sound = true},
    {.name = "avi", .aliases = "", .open = ffmpeg_writer_open, .holds_sound = true},
};

/* Only what is known to help: ffmpeg takes no table, and not every result is sound or video. */
static void suggest_format(const char *word, const writer_options *options, failure *why) {
    if (word_is_among(word, "json jsonl txt tsv dat xls xlsx parquet"))
        failure_append(why, "\nFor a table, write .csv.");
    if (word_is_among(word, "npz mat h5 hdf5 pt pkl"))
        failure_append(why, "\nFor an array, write .npy.");
    if (word_is_among(word, "jpg jpeg pdf bmp tif tiff webp"))
        failure_append(why, "\nFor a picture, write .png or .svg.");
    const bool is_sound = word_is_among(word, "wma wv ac3 mp2 tta");
    if (!options->is_further && (is_sound || word_is_among(word, "gif apng ts flv ogv wmv")))
        failure_append(why,
                       "\nffmpeg can take %s from a pipe:\n"
                       "  pulsepool run CHAIN INPUT --format %s | ffmpeg -i - out.%s",
                       is_sound ? "sound" : "video", is_sound ? "wav" : "y4m", word);
}

static void fail_unknown_format(const char *path, const writer_options *options, failure *why) {
    if (options->format)
        failure_set(why, FAILURE_USAGE, "'%s' is no output format; use", options->format);
    else
        failure_set(why, FAILURE_USAGE,
                    "the name '%s' does not say a format that can be written; end it with%s", path,
                    options->is_further ? "" : ", or give --format,");
    failure_append(why, " one of:");
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        failure_append(why, " %s", formats[i].name);
    suggest_format(options->format ? options->format : path_extension(path), options, why);
}

/* NULL if it is unknown. */
static const output_format *find_format(const char *path, const writer_options *options) {
    const char *word = options->format ? options->format : path_extension(path);
    if (!options->format && !*word && sink_is_stream(path)) word = "csv";
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (word_is_among(word, formats[i].name) || word_is_among(word, formats[i].aliases))
            return &formats[i];
    return NULL;
}

static bool check_format(const output_format *format, const writer_options *options, failure *why) {
    if (options->encoding && !format->holds_sound)
        return refuse(why,
                      "'--encoding %s' is for audio files; to change the type in %s, end the chain "
                      "with `cast`",
                      options->encoding, format->name);
    if (format->open == csv_writer_open) return true;
    if (options->events)
        return refuse(why, "'--events' writes CSV, and not %s; give -o FILE.csv, or leave out -o",
                      format->name);
    return !options->table ||
           refuse(why,
                  "several inputs can share standard output only as CSV; for %s, give each a file "
                  "of its own with -o '{name}.%s'",
                  format->name, format->name);
}

static const output_format *choose_format(const char *path, const writer_options *options,
                                          failure *why) {
    const output_format *format = find_format(path, options);
    if (!format) fail_unknown_format(path, options, why);
    return format && check_format(format, options, why) ? format : NULL;
}

bool writer_is_audio(const char *path, const writer_options *options) {
    const output_format *format = find_format(path, options);
    return format && format->holds_sound;
}

bool writer_check_name(const char *path, const writer_options *options, failure *why) {
    return choose_format(path, options, why) != NULL;
}

bool writer_open(writer *out, const char *path, const stream_format *format,
                 const writer_options *options, failure *why) {
    *out = (writer){.format = *format, .table = options->table};
    const output_format *chosen = choose_format(path, options, why);
    if (!chosen || !sink_open(&out->sink, path, why)) return false;
    if (chosen->open != csv_writer_open && isatty(fileno(out->sink.file)))
        return refuse(why, "%s is a terminal, and %s is not text; pipe it on, or give -o FILE",
                      out->sink.name, chosen->name);
    if (options->events) return events_writer_open(out, options);
    return chosen->open(out, chosen->name, options);
}

bool writer_write(writer *out, const frame_block *block) {
    if (block->frames == 0) return true;
    if (!out->write(out, block)) return false;
    out->frames_written += (int64_t)block->frames;
    return sink_end_pulse(&out->sink);
}

bool writer_finish(writer *out) {
    out->has_tried_finishing = true;
    out->is_finished = (!out->finish || out->finish(out)) && sink_complete(&out->sink);
    return out->is_finished;
}

static bool salvage(writer *out) {
    int64_t bytes;
    return out->sink.seekable && out->salvage && sink_reopen(&out->sink, &bytes) &&
           out->salvage(out, bytes) && sink_complete(&out->sink);
}

bool writer_rescue(writer *out) {
    failure *why = out->sink.why;
    const failure cause = *why;
    *why = (failure){0};
    if (!out->has_tried_finishing && !out->sink.has_failed) writer_finish(out);
    *why = (failure){0};
    const bool is_kept = out->is_finished || salvage(out);
    *why = cause;
    return is_kept;
}

void writer_close(writer *out) {
    if (out->close) out->close(out);
    free(out->state);
    sink_close(&out->sink);
}
