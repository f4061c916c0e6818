/* Video containers and compressed sound, which ffmpeg turns into Y4M or WAV. */
#include "base/allocate.h"
#include "base/signals.h"
#include "base/words.h"
#include "io/read/pcm_reader.h"
#include "io/read/probe.h"
#include "io/read/relay.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Y4M's pixel formats, of which ffmpeg takes the one that loses least. Above 8 bits, some ffmpegs
 * write the subsampled ones wrongly at odd sizes. */
#define ANY_SIZE_FORMATS                                                                           \
    "yuv420p|yuv422p|yuv444p|yuv411p|yuvj420p|yuvj422p|yuvj444p|yuva444p|gray|gray9le|gray10le|"   \
    "gray12le|gray16le|yuv444p9le|yuv444p10le|yuv444p12le|yuv444p14le|yuv444p16le"
#define EVEN_SIZE_FORMATS                                                                          \
    "|yuv420p9le|yuv420p10le|yuv420p12le|yuv420p14le|yuv420p16le|yuv422p9le|yuv422p10le|"          \
    "yuv422p12le|yuv422p14le|yuv422p16le"

/* Closes up the gaps in a track's timestamps, and prints their sum as a warning each time that it
 * has grown by 0.1 s. It looks one packet late, as ffmpeg gives the end itself a wrong time. */
#define CLOSE_UP_GAPS                                                                              \
    "asetpts='if(gt(ld(1),ld(0)+0.1),st(0,print(ld(1),24)));st(1,T-STARTT-N/SR);N/SR/TB'"

typedef struct ffmpeg_reader {
    relay through; /* first, as the relay takes the state for its own */
    probed_input found;
    const probed_track *track;
    bool is_open_ended; /* its header states no size, so its last packet is short */
} ffmpeg_reader;

/* ffmpeg goes on after most faults and ends with status 0, so only its words tell. */
typedef struct log_findings {
    char first_error[256], first_loss[256];
    int64_t repeated_frames, dropped_frames;
    double gap_seconds;
    bool has_second_movie;
} log_findings;

static bool tells_of_loss(const char *line) {
    static const char *const phrases[] = {
        "partial file",   "ended prematurely", "Packet corrupt",          "corrupt decoded frame",
        "while decoding", "Decoding error",    "Error submitting packet", "Error during demuxing",
        "EBML number",    "exceeds containing"};
    for (size_t i = 0; i < COUNT_OF(phrases); i++)
        if (strstr(line, phrases[i])) return true;
    return false;
}

static log_findings read_log(const ffmpeg_child *child) {
    log_findings log = {0};
    char line[sizeof log.first_error];
    for (off_t at = 0; ffmpeg_next_line(child, &at, line, sizeof line);) {
        if (strncmp(line, "dup_frames=", 11) == 0)
            log.repeated_frames = strtoll(line + 11, NULL, 10);
        if (strncmp(line, "drop_frames=", 12) == 0)
            log.dropped_frames = strtoll(line + 12, NULL, 10);
        const char *text = strstr(line, "] ");
        if (!text) continue;
        if (!text[2 + strspn(text + 2, "0123456789.")]) log.gap_seconds = strtod(text + 2, NULL);
        if (strstr(text, "duplicated MOOV")) log.has_second_movie = true;
        if (!*log.first_error && strncmp(line, "[error]", 7) == 0)
            snprintf(log.first_error, sizeof log.first_error, "%s", text + 2);
        if (!*log.first_loss && tells_of_loss(text))
            snprintf(log.first_loss, sizeof log.first_loss, "%s", text + 2);
    }
    return log;
}

/* Where the header counts the frames; elsewhere a duration may include gaps and edits. */
static int64_t promised_frames(const reader *in) {
    const ffmpeg_reader *media = in->state;
    const probed_track *track = media->track;
    if (media->found.is_length_estimated || track->rate <= 0 ||
        !(track->seconds > 0 && track->seconds < 1e9) ||
        !word_is_among(media->found.container, "mp3 flac wv tta ape tak"))
        return UNKNOWN_LENGTH;
    return llround(track->seconds * frame_rate(&in->format));
}

static bool is_mp3(const reader *in) {
    return strcmp(((const ffmpeg_reader *)in->state)->found.container, "mp3") == 0;
}

/* Of an MP3, at the rate that is read. */
static size_t frames_per_packet(const reader *in) {
    const int64_t stored_rate = ((const ffmpeg_reader *)in->state)->track->rate;
    return (size_t)ceil((stored_rate >= 32000 ? 1152 : 576) * frame_rate(&in->format) /
                        (double)stored_rate);
}

/* An MP3's stated length includes its lead-in and padding. */
static bool falls_short(const reader *in, int64_t frames) {
    static const double rounding_frames = 2;
    static const double mp3_slack_frames = 2 * 1152 + 576;
    if (in->promised_frames == UNKNOWN_LENGTH) return false;
    const double slack =
        is_mp3(in) ? mp3_slack_frames * frame_rate(&in->format) / in->stored_rate : 0;
    return (double)frames + slack + rounding_frames < (double)in->promised_frames;
}

/* ffmpeg decodes an MP3's last packet even if it is cut off, unless too little of it is left to
 * try. So one is held back, until it is known to be good. */
static size_t limit_to_good_frames(const reader *in, size_t room) {
    relay *through = in->state;
    const size_t held = frames_per_packet(in), each = frame_bytes(&in->format);
    const unsigned char *ahead;
    const size_t ready = source_peek(&through->decoded.source, (held + 1) * each, &ahead) / each;
    if (ready > held) return ready - held < room ? ready - held : room;
    const bool is_cut = falls_short(in, in->frames_read + (int64_t)ready);
    return is_cut && !*read_log(&through->child).first_loss ? 0 : room;
}

static void report_frame_rate(const reader *in, const log_findings *log) {
    const fraction mean = ((ffmpeg_reader *)in->state)->track->mean_rate;
    const double rate = frame_rate(&in->format);
    if (log->repeated_frames > 0 || log->dropped_frames > 0)
        notify(
            "%s has a variable frame rate, or lacks frames: to read it at %.6g a second, %" PRId64
            " frames were repeated, which look like freezes, and %" PRId64
            " dropped. --fps sets another rate",
            in->source.name, rate, log->repeated_frames, log->dropped_frames);
    else if (in->options.fps.numerator && mean.denominator > 0)
        notify_of_repeats(in, fraction_to_double(mean));
}

static void check_end(reader *in) {
    const ffmpeg_reader *media = in->state;
    const log_findings log = read_log(&media->through.child);
    failure *why = in->source.why;
    /* What lies between the frames of an MP3 is tags or padding. */
    const bool has_lost = *log.first_loss && !is_mp3(in) && !media->is_open_ended;
    const ending end = media->through.original.ending;
    if (why->kind != FAILURE_NONE || signals_interrupted()) return;
    if (end == ENDS_BEFORE_MORE_SOUND) {
        reader_fail_overlong(in, false);
    } else if (has_lost || end == ENDS_EARLY || falls_short(in, in->frames_read)) {
        reader_fail_truncated(in, in->frames_read, in->promised_frames);
        if (has_lost)
            failure_append(why, ", or it is damaged. ffmpeg says: %s",
                           *log.first_error ? log.first_error : log.first_loss);
    } else if (log.has_second_movie || end == ENDS_BEFORE_ANOTHER_FILE) {
        reader_fail_overlong(in, true);
    } else if (!in->is_reread) {
        if (*log.first_error)
            notify("ffmpeg passed over something in %s: %s", in->source.name, log.first_error);
        if (log.gap_seconds > 0)
            notify("the sound of %s has gaps of about %.1f s in all. They were closed up, so the "
                   "times after them are early",
                   in->source.name, log.gap_seconds);
        report_frame_rate(in, &log);
    }
}

static size_t read_decoded(reader *in, unsigned char *const planes[], size_t room) {
    if (((relay *)in->state)->has_ended) return 0;
    if (is_mp3(in) && in->promised_frames != UNKNOWN_LENGTH) room = limit_to_good_frames(in, room);
    const size_t frames = relay_read(in, planes, room);
    if (frames == 0) check_end(in);
    return frames;
}

static void add_video_output(ffmpeg_command *command, const reader_options *options,
                             const probed_track *track) {
    const bool is_odd = options->width ? options->width % 2 : track->has_odd_size;
    ffmpeg_add(command, "-vf %s,format=" ANY_SIZE_FORMATS "%s -strict -1 -f yuv4mpegpipe",
               describe_video_filters(options, track->is_full_range).text,
               is_odd ? "" : EVEN_SIZE_FORMATS);
}

static void add_audio_output(ffmpeg_command *command, const reader_options *options) {
    if (options->resample) ffmpeg_add(command, "-ar %" PRId64, options->resample);
    ffmpeg_add(command, "-af " CLOSE_UP_GAPS " -c:a pcm_f32le -f wav");
}

static void feed_container(reader *original, int descriptor) {
    original->ending = extent_follow(&original->source, descriptor);
    /* ffmpeg has ended first, so the rest was not waited for. */
    if (*original->source.stops && original->ending == ENDS_EARLY) original->ending = ENDS_WELL;
}

/* Returns the size of the first file in it. */
static int64_t find_ending(reader *in) {
    source *file = &in->source;
    in->ending = extent_follow(file, -1);
    const int64_t size = in->ending == ENDS_BEFORE_ANOTHER_FILE ? source_offset(file) : file->size;
    source_seek(file, 0);
    return size;
}

static bool start_decoder(ffmpeg_reader *media, reader *in) {
    const probed_input *found = &media->found;
    const bool is_video = media->track == &found->video, is_piped = !in->source.seekable;
    feed_function *feed = strcmp(found->container, "ogg") == 0 ? ogg_feed_pages
                          : is_piped                           ? feed_container
                                                               : NULL;
    ffmpeg_command command = {0};
    ffmpeg_add(&command,
               "ffmpeg -nostdin -v level+warning -progress pipe:2 -stats_period 86400 "
               "-guess_layout_max 0 -f %s",
               found->container);
    /* Time starts with the first picture, which would otherwise be repeated until then. */
    if (is_video && media->track->start_seconds > found->start_seconds)
        ffmpeg_add(&command, "-itsoffset %.6f", found->start_seconds - media->track->start_seconds);
    /* Elsewhere, a short last packet may be good. */
    if (word_is_among(found->container, "avi flv matroska mov mpegts nut"))
        ffmpeg_add(&command, "-fflags +discardcorrupt");
    if (is_piped) ffmpeg_add(&command, PROBE_BRIEFLY);
    probe_add_input(&command, &in->source, feed != NULL, feed ? 0 : find_ending(in));
    ffmpeg_add(&command, "-map 0:%d -map_metadata -1 -map_chapters -1", media->track->index);
    if (is_video)
        add_video_output(&command, &in->options, media->track);
    else
        add_audio_output(&command, &in->options);
    ffmpeg_add(&command, "-flush_packets %d pipe:1", is_piped);
    return relay_start(&media->through, in, &command, feed);
}

/* The samples are floats, and nothing follows them. */
static bool open_decoded_sound(reader *decoded, const probed_track *track) {
    pcm_layout layout;
    if (!wav_header_peek(&decoded->source, &layout)) return false;
    source_read(&decoded->source, NULL, (size_t)layout.data_offset);
    const stream_format format = format_of_sound(layout.rate, layout.channels, track->subtype,
                                                 layout.channels > 2 ? layout.speakers : 0);
    raw_reader_open_as(decoded, &format);
    return true;
}

static const probed_track *choose_track(const probed_input *found, pp_track wanted) {
    if (!found->audio.exists) return &found->video;
    return wanted == PP_TRACK_AUDIO || !found->video.exists ? &found->audio : &found->video;
}

bool ffmpeg_reader_open(reader *in) {
    failure *why = in->source.why;
    probed_input found;
    if (!probe_input(&in->source, &found)) return false;
    if (!found.audio.exists && !found.video.exists)
        return fail(why, "%s has neither sound nor video", in->source.name);
    ffmpeg_reader *media = allocate(1, sizeof *media, "reading", why);
    if (!media) return false;
    media->found = found;
    media->is_open_ended = extent_is_open_ended(&in->source);
    media->track = choose_track(&media->found, in->options.track);
    if (!start_decoder(media, in)) return false;
    const bool is_video = media->track == &media->found.video;
    reader *decoded = &media->through.decoded;
    if (!(is_video ? y4m_reader_open(decoded, &in->options)
                   : open_decoded_sound(decoded, media->track))) {
        relay_finish(in);
        return fail(why, "%s is damaged: ffmpeg finds no frames in it", in->source.name);
    }
    in->format = decoded->format;
    if (is_video) in->format.video.colors = media->track->colors;
    in->promised_frames = promised_frames(in);
    in->read = read_decoded;
    in->is_worth_waiting_for = in->is_converted = true;
    in->has_both_tracks = found.audio.exists && found.video.exists;
    in->stored_rate = is_video ? 0 : (double)media->track->rate;
    in->expected_seconds = found.seconds;
    return true;
}
