#include "io/read/probe.h"

#include "base/words.h"
#include "io/read/relay.h"
#include "io/system.h"

#include <inttypes.h>
#include <math.h>
#include <poll.h>
#include <sndfile.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The containers that may be opened. None of them names another file or an address, as playlists,
 * concat lists and image sequences do; ffmpeg follows the references in a MOV only if asked to. */
static const char containers[] =
    "aac,ac3,aiff,amr,ape,apng,asf,au,av1,avi,bmp_pipe,caf,dirac,dnxhd,dsf,dss,dts,dtshd,dv,eac3,"
    "flac,flv,gif,gxf,h261,h263,h264,hevc,iff,ivf,jpeg_pipe,live_flv,loas,m4v,matroska,mjpeg,mlp,"
    "mov,mp3,mpc,mpc8,mpeg,mpegts,mpegvideo,mpjpeg,mxf,nistsphere,nsv,nut,obu,ogg,oma,pgm_pipe,"
    "png_pipe,ppm_pipe,qcp,rm,shn,sox,swf,tak,tiff_pipe,truehd,tta,vc1,voc,vvc,w64,wav,webp_pipe,"
    "wtv,wv,xwma";

/* Those that read the same from a pipe as from a file. */
static const char streamed[] =
    "aac ac3 amr av1 avi caf dts dv eac3 flv h264 hevc ivf jpeg_pipe live_flv loas "
    "matroska mjpeg mov mp3 mpeg mpegts mpegvideo mpjpeg nut obu ogg png_pipe ppm_pipe";

void probe_add_input(ffmpeg_command *command, const source *bytes, bool is_fed, int64_t size) {
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", bytes->descriptor);
    ffmpeg_add(command, "-format_whitelist %s", containers);
    if (is_fed) {
        ffmpeg_add(command, "-protocol_whitelist pipe -i pipe:0");
        return;
    }
    /* The file's own name is never passed on, so nothing in it can mean anything. */
    lseek(bytes->descriptor, 0, SEEK_SET);
    const bool can_reopen = access(path, R_OK) == 0;
    short_text first_part = {""};
    if (size < bytes->size)
        snprintf(first_part.text, sizeof first_part.text, "subfile,,end,%" PRId64 ",,:", size);
    ffmpeg_add(
        command,
        can_reopen
            ? "-protocol_whitelist subfile,file -i %sfile:/dev/fd/0"
            : "-protocol_whitelist subfile,cache,pipe -read_ahead_limit -1 -i %scache:pipe:0",
        first_part.text);
}

/* In a line such as "stream|index=0|codec_type=audio"; "" if it has none. */
static short_text field(const char *line, const char *key) {
    short_text value;
    snprintf(value.text, sizeof value.text, "|%s=", key);
    const char *found = strstr(line, value.text), *start = found ? found + strlen(value.text) : "";
    snprintf(value.text, sizeof value.text, "%.*s", (int)strcspn(start, "|\n"), start);
    return value;
}

/* 0 for "N/A". */
static double number(const char *line, const char *key) {
    return strtod(field(line, key).text, NULL);
}

static int64_t integer(const char *line, const char *key) {
    return strtoll(field(line, key).text, NULL, 10);
}

static bool field_is(const char *line, const char *key, const char *words) {
    return word_is_among(field(line, key).text, words);
}

static int subtype_in(const char *line) {
    if (field_is(line, "sample_fmt", "u8 u8p")) return SF_FORMAT_PCM_U8;
    if (field_is(line, "sample_fmt", "s16 s16p")) return SF_FORMAT_PCM_16;
    if (!field_is(line, "sample_fmt", "s32 s32p")) return SF_FORMAT_FLOAT;
    return integer(line, "bits_per_raw_sample") <= 24 ? SF_FORMAT_PCM_24 : SF_FORMAT_PCM_32;
}

/* RGB is read as YUV, so its matrix no longer applies. */
static color_tags colors_in(const char *line) {
    static const char *const keys[][2] = {{"color_space", "colorspace"},
                                          {"color_primaries", "color_primaries"},
                                          {"color_transfer", "color_trc"}};
    color_tags tags = {""};
    for (size_t i = 0, used = 0; i < COUNT_OF(keys); i++, used = strlen(tags.options))
        if (*field(line, keys[i][0]).text && !field_is(line, keys[i][0], "unknown reserved gbr"))
            snprintf(tags.options + used, sizeof tags.options - used, ":%s=%.20s", keys[i][1],
                     field(line, keys[i][0]).text);
    return tags;
}

static void parse_track(const char *line, probed_input *found) {
    const bool is_art =
        integer(line, "disposition:attached_pic") || integer(line, "disposition:timed_thumbnails");
    if (is_art || !field_is(line, "codec_type", "audio video")) return;
    probed_track *track = field_is(line, "codec_type", "audio") ? &found->audio : &found->video;
    const bool is_default = integer(line, "disposition:default");
    if (track->exists && (track->is_default || !is_default)) return;
    const short_text rate = field(line, "avg_frame_rate");
    const char *slash = strchr(rate.text, '/');
    *track = (probed_track){
        .exists = true,
        .is_default = is_default,
        .index = (int)integer(line, "index"),
        .start_seconds = number(line, "start_time"),
        .seconds = number(line, "duration"),
        .rate = integer(line, "sample_rate"),
        .subtype = subtype_in(line),
        .mean_rate = {integer(line, "avg_frame_rate"), slash ? strtoll(slash + 1, NULL, 10) : 1},
        .has_odd_size = integer(line, "width") % 2 || integer(line, "height") % 2,
        .is_full_range =
            field_is(line, "color_range", "pc") && field(line, "pix_fmt").text[0] == 'y',
        .colors = colors_in(line),
    };
}

/* Returns how sure ffprobe is of the container, up to 100. */
static int64_t parse_report(FILE *report, probed_input *found) {
    int64_t score = 0;
    for (char line[1024]; fgets(line, sizeof line, report);) {
        if (strncmp(line, "stream|", 7) == 0) parse_track(line, found);
        if (strncmp(line, "format|", 7) != 0) continue;
        const short_text names = field(line, "format_name");
        snprintf(found->container, sizeof found->container, "%.*s", (int)strcspn(names.text, ","),
                 names.text);
        found->start_seconds = number(line, "start_time");
        found->seconds = number(line, "duration");
        score = integer(line, "probe_score");
    }
    return score;
}

/* Until the child has seen enough to answer. */
static void show_head(source *bytes, ffmpeg_child *child) {
    struct pollfd either[] = {{.fd = child->output, .events = POLLIN},
                              {.fd = bytes->descriptor, .events = POLLIN}};
    const unsigned char *head;
    for (size_t sent = 0, count = source_peek(bytes, 1, &head);
         count > sent && sent < MOST_HEAD_BYTES; count = source_peek(bytes, sent + 1, &head)) {
        if (!write_fully(child->input, head + sent, count - sent)) break;
        sent = count;
        if (!bytes->ended && poll(either, 2, -1) > 0 && either[0].revents) break;
    }
    close(child->input);
    child->input = -1;
}

static bool log_says(const ffmpeg_child *child, const char *phrase) {
    char line[256];
    for (off_t at = 0; ffmpeg_next_line(child, &at, line, sizeof line);)
        if (strstr(line, phrase)) return true;
    return false;
}

static bool fail_unknown(source *bytes, const ffmpeg_child *child) {
    failure *why = bytes->why;
    if (why->kind != FAILURE_NONE) return false;
    if (log_says(child, "not on whitelist") || source_holds(bytes, 0, "#EXTM3U"))
        return fail(why,
                    "%s is a playlist, or of another kind that pulsepool does not open; name the "
                    "sound or video file itself",
                    bytes->name);
    failure_set(why, FAILURE_OTHER,
                "%s is truncated or damaged, or in no format that pulsepool reads", bytes->name);
    if (child->status != 0) {
        failure_append(why, ": ");
        ffmpeg_append_reason(child, why);
    }
    failure_append(why, "\nRaw frames need --dtype and --shape.");
    return false;
}

static bool run_ffprobe(source *bytes, probed_input *found) {
    const bool is_fed = !bytes->seekable;
    ffmpeg_command command = {0};
    ffmpeg_add(
        &command,
        "ffprobe -v level+warning -of compact -show_entries "
        "format=format_name,start_time,duration,probe_score:stream=index,codec_type,start_time,"
        "duration,sample_rate,sample_fmt,bits_per_raw_sample,width,height,pix_fmt,color_range,"
        "color_space,color_primaries,color_transfer,avg_frame_rate:"
        "stream_disposition=default,attached_pic,timed_thumbnails");
    if (is_fed) ffmpeg_add(&command, PROBE_BRIEFLY);
    probe_add_input(&command, bytes, is_fed, bytes->size);
    ffmpeg_child child;
    *found = (probed_input){0};
    bool is_known = ffmpeg_start(&child, &command, is_fed ? FFMPEG_PIPE : bytes->descriptor,
                                 FFMPEG_PIPE, describe_task("read", bytes).text, bytes->why);
    if (is_known && is_fed) show_head(bytes, &child);
    FILE *report = is_known ? fdopen(child.output, "r") : NULL;
    /* Any bytes may pass for a frame of MP3, with the least score. */
    const bool may_be_mp3 = word_is_among(path_extension(bytes->path), "mp3 mp2") ||
                            source_holds(bytes, 0, "ID3") || source_holds(bytes, 0, "\xFF");
    const int64_t least_score = may_be_mp3 ? 1 : 2;
    if (report) child.output = -1;
    is_known = report && parse_report(report, found) >= least_score;
    if (report) fclose(report);
    is_known = (report && ffmpeg_wait(&child) && is_known) || fail_unknown(bytes, &child);
    if (is_known) found->is_length_estimated = log_says(&child, "Estimating duration");
    ffmpeg_close(&child);
    return is_known;
}

/* An MP4's index may come last. Only one that is made of fragments is meant to be streamed. */
static bool is_indexed_movie(source *bytes) {
    const unsigned char *head;
    size_t at = 0;
    while (at < MOST_HEAD_BYTES && source_peek(bytes, at + 8, &head) >= at + 8) {
        const uint64_t size = big_endian(head + at, 4);
        char name[5] = "";
        memcpy(name, head + at + 4, 4);
        if (strcmp(name, "mdat") == 0) return true;
        if (size < 8 || size > MOST_HEAD_BYTES ||
            !word_is_among(name, "ftyp moov free skip wide uuid"))
            return false;
        at += (size_t)size;
    }
    return at > 0;
}

/* ffmpeg heeds the length in an MP3's header only in a file. One that has such a header, as its
 * lead-in shows, is no endless stream. */
static bool can_stream(const probed_input *found) {
    return word_is_among(found->container, streamed) &&
           !(strcmp(found->container, "mp3") == 0 && found->audio.start_seconds > 0);
}

bool probe_input(source *bytes, probed_input *found) {
    if (!bytes->seekable && !is_indexed_movie(bytes)) {
        const bool is_known = run_ffprobe(bytes, found);
        if (is_known && can_stream(found)) return true;
        /* A CAF's index may come last too. */
        if (!is_known && !source_holds(bytes, 0, "caff")) return false;
        *bytes->why = (failure){0};
    }
    return source_make_whole_file(bytes) && run_ffprobe(bytes, found);
}
