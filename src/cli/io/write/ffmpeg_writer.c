/* Sound or video in a container, through ffmpeg. It writes the sink, and we write its input. */
#include "base/allocate.h"
#include "base/signals.h"
#include "io/write/ffmpeg_feed.h"

#include <poll.h>
#include <string.h>

static const ffmpeg_container containers[] = {
    {.name = "flac", .muxer = "flac", .sound = {CODEC_FLAC}},
    {.name = "ogg", .muxer = "ogg", .sound = {CODEC_VORBIS}},
    {.name = "opus", .muxer = "opus", .sound = {CODEC_OPUS}},
    {.name = "mp3", .muxer = "mp3", .sound = {CODEC_MP3}},
    {.name = "aac", .muxer = "adts", .sound = {CODEC_AAC}},
    {.name = "m4a", .muxer = "ipod", .sound = {CODEC_AAC, CODEC_ALAC}, .is_mp4 = true},
    {.name = "mka", .muxer = "matroska", .sound = {CODEC_FLAC, CODEC_PCM}},
    {.name = "mp4",
     .muxer = "mp4",
     .sound = {CODEC_AAC, CODEC_ALAC},
     .video = CODEC_H264,
     .is_mp4 = true},
    {.name = "mov",
     .muxer = "mov",
     .sound = {CODEC_AAC, CODEC_ALAC},
     .video = CODEC_H264,
     .is_mp4 = true},
    {.name = "mkv", .muxer = "matroska", .sound = {CODEC_FLAC, CODEC_PCM}, .video = CODEC_H264},
    {.name = "webm", .muxer = "webm", .sound = {CODEC_OPUS, CODEC_VORBIS}, .video = CODEC_VP9},
    {.name = "avi",
     .muxer = "avi",
     .sound = {CODEC_PCM},
     .video = CODEC_H264_IN_ORDER,
     .needs_file = true},
};

typedef struct ffmpeg_writer {
    const ffmpeg_container *kind;
    bool is_video;
    writer feed;
    ffmpeg_child child;
    bool is_readable_when_cut;
} ffmpeg_writer;

static bool has_lost_its_reader(const sink *out) {
    struct pollfd watched = {.fd = fileno(out->file), .events = POLLOUT};
    return poll(&watched, 1, 0) > 0 && watched.revents & (POLLERR | POLLHUP);
}

/* The feed can tell only that ffmpeg has gone, so its failure gives way to ffmpeg's reason. */
static bool fail_as_ffmpeg(writer *out) {
    ffmpeg_writer *own = out->state;
    failure *why = out->sink.why;
    sink_close(&own->feed.sink);
    ffmpeg_wait(&own->child);
    out->sink.has_failed = true;
    *why = (failure){0};
    failure_set(why, has_lost_its_reader(&out->sink) ? FAILURE_QUIET : FAILURE_OTHER,
                "cannot write %s: ", out->sink.name);
    ffmpeg_append_reason(&own->child, why);
    return false;
}

/* We mostly wait for the encoder here, and a signal must not cost it frames. */
static bool write_through_ffmpeg(writer *out, const frame_block *block) {
    signals_restart_calls(true);
    const bool is_fed = writer_write(&((ffmpeg_writer *)out->state)->feed, block);
    signals_restart_calls(false);
    return is_fed || fail_as_ffmpeg(out);
}

/* Some versions end with status 0 although their last write failed, but they do say so. */
static bool has_reported_error(const ffmpeg_child *child) {
    char line[256];
    for (off_t at = 0; ffmpeg_next_line(child, &at, line, sizeof line);)
        if (strncmp(line, "Error ", strlen("Error ")) == 0) return true;
    return false;
}

static bool finish_ffmpeg(writer *out) {
    ffmpeg_writer *own = out->state;
    if (out->frames_written == 0)
        return refuse_empty(out, own->kind->name,
                            own->is_video ? plain_extension(&out->format) : "wav");
    return (writer_finish(&own->feed) && ffmpeg_wait(&own->child) &&
            !has_reported_error(&own->child)) ||
           fail_as_ffmpeg(out);
}

/* What ffmpeg wrote plays up to where it stops. */
static bool salvage_ffmpeg(writer *out, int64_t bytes) {
    out->frames_written = UNKNOWN_LENGTH;
    return bytes > 0 && ((ffmpeg_writer *)out->state)->is_readable_when_cut;
}

static void close_ffmpeg(writer *out) {
    ffmpeg_writer *own = out->state;
    ffmpeg_close(&own->child);
    writer_close(&own->feed);
}

static void add_output(writer *out, ffmpeg_command *command) {
    ffmpeg_writer *own = out->state;
    own->is_readable_when_cut = !own->kind->is_mp4 || !out->sink.seekable || out->format.comes_once;
    if (own->kind->is_mp4)
        ffmpeg_add(command, own->is_readable_when_cut
                                ? "-movflags +delay_moov+default_base_moof -frag_duration 1000000"
                                : "-movflags +faststart");
    /* MP4 would round a sound's length to milliseconds. */
    if (own->kind->is_mp4 && !own->is_video)
        ffmpeg_add(command, "-movie_timescale %.0f", frame_rate(&out->format));
    /* ffmpeg misjudges the length of Vorbis that fits in one page, which is usually a second. */
    if (own->kind->sound[0] == CODEC_VORBIS) ffmpeg_add(command, "-page_duration 100000");
    /* No time stamp, version or random number goes into the file. */
    ffmpeg_add(command, "-fflags +bitexact -flags +bitexact -f %s -y", own->kind->muxer);
    if (out->sink.seekable)
        ffmpeg_add_one(command, "file:%s", out->sink.temporary);
    else
        ffmpeg_add(command, "pipe:1");
}

static bool start_child(writer *out, const ffmpeg_command *command) {
    ffmpeg_writer *own = out->state;
    char task[FILE_LABEL_BYTES + sizeof "cannot write "];
    snprintf(task, sizeof task, "cannot write %s", out->sink.name);
    if (!ffmpeg_start(&own->child, command, FFMPEG_PIPE,
                      out->sink.seekable ? FFMPEG_NOTHING : fileno(out->sink.file), task,
                      out->sink.why))
        return false;
    const int input = own->child.input;
    own->child.input = -1;
    return sink_adopt(&own->feed.sink, input);
}

bool ffmpeg_writer_open(writer *out, const char *name, const writer_options *options) {
    ffmpeg_writer *own = out->state = allocate(1, sizeof *own, "writing", out->sink.why);
    if (!own) return false;
    for (own->kind = containers; strcmp(own->kind->name, name) != 0;)
        own->kind++;
    if (own->kind->needs_file && !out->sink.seekable)
        return refuse(out->sink.why, "%s cannot go to a pipe; use --format mkv, or -o FILE", name);
    out->write = write_through_ffmpeg;
    out->finish = finish_ffmpeg;
    out->salvage = salvage_ffmpeg;
    out->close = close_ffmpeg;
    own->is_video = own->kind->video && out->format.planes[0].rank > 1;
    own->feed.format = out->format;
    own->feed.sink.why = out->sink.why;
    memcpy(own->feed.sink.name, out->sink.name, sizeof out->sink.name);

    ffmpeg_command command = {0};
    ffmpeg_add(&command, "ffmpeg -nostdin -v error -xerror -probesize 32");
    if (!(own->is_video ? ffmpeg_feed_video : ffmpeg_feed_sound)(&own->feed, own->kind, options,
                                                                 &command))
        return false;
    add_output(out, &command);
    return start_child(out, &command);
}
