#include "io/read/reader.h"

#include "base/block.h"
#include "io/system.h"

#include <inttypes.h>
#include <stdlib.h>

void reader_close_format(reader *in) {
    if (in->close) in->close(in);
    free(in->state);
    in->close = NULL;
    in->state = NULL;
}

static bool apply_rate(reader *in, const reader_options *options) {
    if (options->rate.numerator == 0) return true;
    double own =
        in->is_converted && in->stored_rate > 0 ? in->stored_rate : frame_rate(&in->format);
    if (own == 0) in->format.input_rate = options->rate;
    if (own == 0 || own == fraction_to_double(options->rate)) return true;
    return refuse(in->source.why,
                  "'--rate %s' is for input without a rate, but %s has one: %.10g Hz. "
                  "Leave it out, or convert the input with %s",
                  options->rate_text, in->source.name, own,
                  in->format.video.sampling ? "--fps" : "--resample");
}

static bool open_format(reader *in) {
    reader_options options = in->options;
    if (options.width || options.fps.numerator) options.plane = 0; /* the converter picks it */
    in->promised_frames = UNKNOWN_LENGTH;
    if (!open_decoder(in, &options) || !apply_rate(in, &options)) return false;
    /* Sound may be compressed, and then its reader knows better. */
    if (!in->format.audio_subtype)
        in->format.length_is_certain = in->source.seekable && in->format.length != UNKNOWN_LENGTH;
    return in->is_converted || converter_open(in);
}

static bool refuse_option(const reader *in, const char *option, const char *purpose) {
    failure *why = in->source.why;
    const bool is_video = in->format.video.sampling;
    failure_set(why, FAILURE_USAGE, "'%s' is for %s, and %s ", option, purpose, in->source.name);
    if (in->has_both_tracks)
        failure_append(why, "is read as %s; add --track %s", is_video ? "video" : "sound",
                       is_video ? "audio" : "video");
    else if (is_video)
        failure_append(why, "is video with no sound");
    else if (in->format.audio_subtype)
        failure_append(why, "is sound of %zu channel%s", plane_cells(&in->format.planes[0]),
                       plane_cells(&in->format.planes[0]) == 1 ? "" : "s");
    else
        failure_append(why, "has frames of %s%s", describe_plane(&in->format, 0).text,
                       frame_rate(&in->format) > 0 ? "" : " and no --rate");
    return false;
}

static bool check_options_apply(const reader *in) {
    const reader_options *options = &in->options;
    const stream_format *format = &in->format;
    failure *why = in->source.why;
    const pp_track track = options->track_is_wish ? PP_TRACK_ANY : options->track;
    if (options->axis != 0 && !in->has_time_axis)
        return refuse(why, "'--axis %d' is for .npy input; in %s time comes first, so leave it out",
                      options->axis, in->source.name);
    if (options->plane && !options->plane_is_wish && !format->video.sampling)
        return refuse(why, "'--plane %c' is for video, which %s is not; `slice` picks channels",
                      options->plane, in->source.name);
    if (track == PP_TRACK_AUDIO && !format->audio_subtype)
        return refuse_option(in, "--track audio", "a file with sound");
    if (track == PP_TRACK_VIDEO && !format->video.sampling)
        return refuse_option(in, "--track video", "a file with video");
    if (options->resample && !options->resample_is_wish && !can_resample(format))
        return refuse_option(in, "--resample",
                             "sound of up to 64 channels, or such frames of u8, i16, i32, f32 or "
                             "f64 at a whole rate");
    if ((options->width || options->fps.numerator) && !can_resize(format))
        return refuse_option(in, options->width ? "--size" : "--fps",
                             "video, or grey or RGB frames of u8 or u16");
    return true;
}

bool reader_open(reader *in, const char *path, const reader_options *options, failure *why) {
    *in = (reader){.options = *options};
    if (options->rank > 0 && !options->dtype)
        return refuse(why, "'--shape' describes raw frames, which need a type too, as --dtype u8");
    if (!source_open(&in->source, path, why)) return false;
    in->is_pipe = !in->source.seekable;
    return open_format(in) && (options->is_for_another || check_options_apply(in));
}

void reader_close(reader *in) {
    reader_close_format(in);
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

bool reader_count(reader *in) {
    const size_t room = usual_pulse(&in->format);
    frame_block block = {0};
    const bool has_room = block_allocate(&block, &in->format, room, in->source.why);
    do
        reader_read(in, &block, room);
    while (block.frames > 0);
    block_free(&block);
    in->format.length = in->frames_read;
    in->format.length_is_certain = true;
    return has_room && reader_rewind(in);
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
    in->is_reread = true;
    reader_close_format(in);
    if (!source_seek(&in->source, 0) || !open_format(in) || !same_frames(&in->format, &first))
        return fail(why, "%s changed while it was read", in->source.name);
    in->format = first;
    return true;
}

bool reader_check_first_frame(reader *in) {
    /* Audio frames are small, and may be stored in fewer bytes than they decode to. A source
     * without a buffer is in the hands of a relay. */
    if (in->format.audio_subtype || in->promised_frames == 0 || !in->source.buffer) return true;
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

void reader_fail_overlong(reader *in, bool is_another_file) {
    failure_set(in->source.why, FAILURE_OTHER,
                is_another_file ? "%s is several files joined: read the first, of %" PRId64
                                  " frames. Give them as separate inputs"
                                : "%s holds more than its header declares: read the %" PRId64
                                  " frames that it does",
                in->source.name, in->frames_read);
}
