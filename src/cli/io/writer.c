#include "io/writer.h"

#include "base/words.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct output_format {
    const char *name, *aliases;
    bool (*open)(writer *out, const char *name, const writer_options *options);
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

static bool write_raw(writer *out, const frame_block *block) {
    return write_planes(&out->format, block, out->sink.file) || sink_check(&out->sink);
}

static bool raw_writer_open(writer *out, const char *name, const writer_options *options) {
    (void)name, (void)options;
    out->write = write_raw;
    return true;
}

static const output_format formats[] = {
    {.name = "csv", .aliases = "", .open = csv_writer_open},
    {.name = "npy", .aliases = "", .open = npy_writer_open},
    {.name = "y4m", .aliases = "", .open = y4m_writer_open},
    {.name = "raw", .aliases = RAW_EXTENSIONS, .open = raw_writer_open},
    {.name = "png", .aliases = "", .open = png_writer_open},
    {.name = "svg", .aliases = "", .open = png_writer_open},
    {.name = "wav", .aliases = "wave", .open = audio_writer_open},
    {.name = "flac", .aliases = "", .open = audio_writer_open},
    {.name = "ogg", .aliases = "oga", .open = audio_writer_open},
    {.name = "opus", .aliases = "", .open = audio_writer_open},
    {.name = "mp3", .aliases = "", .open = audio_writer_open},
    {.name = "aiff", .aliases = "aif aifc", .open = audio_writer_open},
    {.name = "caf", .aliases = "", .open = audio_writer_open},
    {.name = "rf64", .aliases = "", .open = audio_writer_open},
    {.name = "w64", .aliases = "", .open = audio_writer_open},
    {.name = "au", .aliases = "snd", .open = audio_writer_open},
};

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
    failure_append(why, "\nFor others, pipe y4m or wav to ffmpeg:\n"
                        "  pulsepool run CHAIN INPUT --format y4m | ffmpeg -i - out.mp4");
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
    if (options->encoding && format->open != audio_writer_open)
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
    return format && format->open == audio_writer_open;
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
    return (!out->finish || out->finish(out)) && sink_complete(&out->sink);
}

void writer_close(writer *out) {
    if (out->close) out->close(out);
    free(out->state);
    sink_close(&out->sink);
}
