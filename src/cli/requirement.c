#include "requirement.h"

#include "values.h"

#include <inttypes.h>
#include <math.h>

bool requirement_read(pp_requirement *wanted, const chain_text *chain, failure *why) {
    pp_error error;
    if (pp_chain_requirement(chain->text, wanted, &error) == PP_OK) return true;
    chain_fail(chain, "", &error, why);
    return false;
}

static bool is_video(const reader *file) {
    return file->format.video.sampling != NULL;
}

static bool is_audio(const reader *file) {
    return file->format.audio_subtype != 0;
}

static bool wants_video(const pp_requirement *wanted) {
    return wanted->plane[0] || wanted->range || wanted->track == PP_TRACK_VIDEO;
}

/* A chain's author knows best what else would do. */
static void quote_needs(const chain_text *chain, failure *why) {
    static const char start[] = "# Needs";
    for (const char *line = chain->text; *line; line += strspn(line, "\r\n")) {
        const size_t bytes = strcspn(line, "\r\n");
        if (strncmp(line, start, strlen(start)) == 0)
            failure_append(why, "\nThe chain says: %.*s", (int)bytes - 2, line + 2);
        line += bytes;
    }
}

/* The two commands below meet the whole requirement at once. */
static void start_conversion(const reader *file, failure *why) {
    failure_append(why, "\nffmpeg can convert it:\n  ffmpeg -i ");
    source_append_path(&file->source, why);
}

static int64_t nearest_channels(const pp_requirement *wanted, int64_t channels) {
    if (wanted->most_channels && channels > wanted->most_channels) return wanted->most_channels;
    return channels < wanted->least_channels ? wanted->least_channels : channels;
}

static void suggest_audio(const pp_requirement *wanted, const reader *file, failure *why) {
    const int64_t own = file->format.planes[0].shape[0], channels = nearest_channels(wanted, own);
    start_conversion(file, why);
    if (wanted->rate > 0) failure_append(why, " -ar %.0f", wanted->rate);
    if (channels != own) failure_append(why, " -ac %" PRId64, channels);
    failure_append(why, " -c:a pcm_f32le -f wav - | pulsepool run CHAIN -");
    if (channels != own)
        failure_append(why,
                       "\nThat mixes the channels anew, which changes the sound and its level.");
}

static void suggest_video(const pp_requirement *wanted, const reader *file, failure *why) {
    const bool is_full = wanted->range == PP_RANGE_FULL;
    const pp_dtype dtype = wanted->dtype ? wanted->dtype : file->format.dtype;
    const int bits = file->format.video.bits > 8 ? file->format.video.bits : 16;
    start_conversion(file, why);
    if (wanted->rate > 0) failure_append(why, " -r %.10g", wanted->rate);
    if (wanted->range)
        failure_append(why, " -vf scale=out_range=%s -color_range %s", is_full ? "pc" : "tv",
                       is_full ? "pc" : "tv");
    failure_append(why, dtype == PP_U16 ? " -pix_fmt yuv420p%d -strict -1" : " -pix_fmt yuv420p",
                   bits);
    failure_append(why, " -f yuv4mpegpipe - | pulsepool run CHAIN -");
}

/* A Y4M that states no range is limited, as every player takes it. */
static bool check_range(const pp_requirement *wanted, const reader *file, failure *why) {
    const color_range range = file->format.video.range;
    const bool is_full = range == RANGE_FULL;
    if (!wanted->range || is_full == (wanted->range == PP_RANGE_FULL)) return true;
    failure_set(why, FAILURE_USAGE, "the chain requires range=%s, and %s is of %s range%s",
                is_full ? "limited" : "full", file->source.name, is_full ? "full" : "limited",
                range == RANGE_UNKNOWN ? ", as it states none" : "");
    suggest_video(wanted, file, why);
    return false;
}

/* An array or raw frames say nothing of what they hold, so they pass if they could be it. */
static bool check_kind(const pp_requirement *wanted, const reader *file, failure *why) {
    const char *name = file->source.name;
    /* --track overrules the chain's track, but cannot give sound a plane or a range. */
    const pp_track track = file->options.track_is_wish ? wanted->track : PP_TRACK_ANY;
    if (is_audio(file))
        return !(wanted->plane[0] || wanted->range || track == PP_TRACK_VIDEO) ||
               refuse(why, "the chain requires video, and %s is sound", name);
    if (is_video(file))
        return track == PP_TRACK_AUDIO
                   ? refuse(why, "the chain requires sound, and %s is video with none", name)
                   : check_range(wanted, file, why);
    return !wanted->plane[0] || file->format.planes[0].rank == 2 ||
           refuse(
               why,
               "the chain requires plane %s of a video, and %s has frames of %s; give a video, or "
               "that plane as frames of [height,width]",
               wanted->plane, name, describe_plane(&file->format, 0).text);
}

bool requirement_open_inputs(const pp_requirement *wanted, const plan_request *request, inputs *in,
                             failure *why) {
    reader_options reading = request->given->reading;
    reading.plane_is_wish = !reading.plane;
    if (reading.plane_is_wish) reading.plane = wanted->plane[0];
    reading.track_is_wish = !reading.track;
    if (reading.track_is_wish) reading.track = wanted->track;
    reading.resample_is_wish = !reading.resample;
    if (reading.resample_is_wish && wanted->rate == floor(wanted->rate) &&
        wanted->rate <= (double)MOST_RESAMPLED_RATE)
        reading.resample = (int64_t)wanted->rate;
    if (!inputs_open(in, request->files, &reading, why)) return false;
    if (!check_kind(wanted, in->readers, why)) {
        quote_needs(request->chain, why);
        return false;
    }
    for (const reader *file = in->readers; file < in->readers + in->count; file++)
        if (reading.resample_is_wish && reading.resample && is_audio(file) &&
            file->stored_rate > 0 && file->stored_rate != wanted->rate)
            notify("resampling %s from %.10g Hz to the %.10g Hz that the chain requires",
                   file->source.name, file->stored_rate, wanted->rate);
    return true;
}

/* Unknown if none is required. */
static fraction required_rate(const pp_requirement *wanted) {
    char text[32];
    fraction rate;
    snprintf(text, sizeof text, "%.15g", wanted->rate);
    return parse_rate(text, &rate) ? rate : (fraction){0};
}

bool requirement_choose_for_device(const pp_requirement *wanted, options *given, failure *why) {
    if (given->reading.rate.numerator == 0) given->reading.rate = required_rate(wanted);
    if (given->channels == 0) given->channels = wanted->least_channels;
    return !wants_video(wanted) ||
           refuse(why, "the chain requires video, and `live` records sound; pipe Y4M to `run`");
}

stream_format requirement_complete_format(const pp_requirement *wanted,
                                          const reader_options *reading) {
    const pp_dtype dtype = reading->dtype ? reading->dtype : wanted->dtype ? wanted->dtype : PP_F32;
    stream_format format = reading->rank == 0 && wanted->least_channels > 0
                               ? format_of_frames(dtype, 1, &wanted->least_channels)
                               : format_of_frames(dtype, reading->rank, reading->shape);
    format.input_rate = reading->rate.numerator ? reading->rate : required_rate(wanted);
    return format;
}

static bool is_about_rate(const pp_requirement *wanted, const pp_error *error) {
    return wanted->rate > 0 && error_is_about(error, "rate");
}

static bool is_about_channels(const pp_requirement *wanted, const pp_error *error) {
    return (wanted->least_channels || wanted->most_channels) && error_is_about(error, "channels");
}

void requirement_advise_file(const pp_requirement *wanted, const chain_plan *plan,
                             const reader *file, failure *why) {
    const pp_error *error = &plan->error;
    const bool is_rate = is_about_rate(wanted, error);
    const bool is_depth =
        (wanted->dtype == PP_U8 || wanted->dtype == PP_U16) && error_is_about(error, "dtype");
    if (is_rate || is_about_channels(wanted, error) ||
        (wanted->dtype && error_is_about(error, "dtype")))
        quote_needs(plan->request.chain, why);
    if (is_audio(file) && is_about_channels(wanted, error))
        suggest_audio(wanted, file, why);
    else if (is_video(file) && is_depth)
        suggest_video(wanted, file, why);
    else if (is_rate && !file->options.resample_is_wish)
        failure_append(why, "\nWithout --resample, sound is resampled to %.10g Hz.", wanted->rate);
    else if (is_rate && file->options.resample && can_resample(&file->format))
        failure_append(why, "\n--resample %.10g converts it.", wanted->rate);
    else if (is_rate && is_video(file) && (wants_video(wanted) || !file->has_both_tracks))
        failure_append(why, "\n--fps %.10g converts it.", wanted->rate);
    else if (is_rate && frame_rate(&file->format) == 0)
        failure_append(why, "\nIf %s is at that rate, say so with --rate %.10g.", file->source.name,
                       wanted->rate);
    if (file->has_both_tracks && is_video(file) && !wants_video(wanted))
        failure_append(why, "\n%s is read as video; --track audio reads its sound.",
                       file->source.name);
}

void requirement_advise_device(const pp_requirement *wanted, const pp_error *error, failure *why) {
    if (is_about_rate(wanted, error))
        failure_append(why, "\nWithout --rate, the device records at %.10g Hz.", wanted->rate);
    if (is_about_channels(wanted, error))
        failure_append(why, "\nWithout --channels, the device records what the chain needs.");
}
