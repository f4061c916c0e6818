/* --resample, --size and --fps. ffmpeg does the work, on the frames that another reader gives. */
#include "base/allocate.h"
#include "base/block.h"
#include "io/read/relay.h"
#include "io/system.h"
#include "io/y4m_header.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#define START_OF_COMMAND                                                                           \
    "ffmpeg -nostdin -v error -protocol_whitelist pipe -probesize 32 -analyzeduration 1"

/* ffmpeg's resampler takes no more. */
enum { MOST_CHANNELS = 64 };

/* ffmpeg's names for raw samples and pixels; NULL if it has none. */
static const char *sample_format(const stream_format *format) {
    const bool is_big = host_is_big_endian();
    switch (format->dtype) {
    case PP_U8: return "u8";
    case PP_I16: return is_big ? "s16be" : "s16le";
    case PP_I32: return is_big ? "s32be" : "s32le";
    case PP_F32: return is_big ? "f32be" : "f32le";
    case PP_F64: return is_big ? "f64be" : "f64le";
    default: return NULL;
    }
}

static const char *pixel_format(const stream_format *format) {
    const plane_format *frame = &format->planes[0];
    const int64_t colors = frame->rank == 2 ? 1 : frame->rank == 3 ? frame->shape[2] : 0;
    if (format->dtype == PP_U8)
        return colors == 1 ? "gray" : colors == 3 ? "rgb24" : colors == 4 ? "rgba" : NULL;
    if (format->dtype == PP_U16)
        return colors == 1 ? "gray16" : colors == 3 ? "rgb48" : colors == 4 ? "rgba64" : NULL;
    return NULL;
}

static bool is_whole(double rate) {
    return rate >= 1 && rate <= INT32_MAX && rate == floor(rate);
}

bool can_resample(const stream_format *format) {
    return format->planes[0].rank <= 1 && sample_format(format) &&
           plane_cells(&format->planes[0]) <= MOST_CHANNELS && is_whole(frame_rate(format));
}

bool can_resize(const stream_format *format) {
    return format->video.sampling || pixel_format(format);
}

short_text describe_video_filters(const reader_options *options, bool is_full_range) {
    char rate[64] = "";
    if (options->fps.numerator)
        snprintf(rate, sizeof rate, "fps=%" PRId64 "/%" PRId64 ",", options->fps.numerator,
                 options->fps.denominator);
    /* A size of 0 is the input's. Unless it is told, ffmpeg may also narrow the range. */
    short_text filters;
    snprintf(filters.text, sizeof filters.text, "%sscale=%d:%d%s", rate, (int)options->width,
             (int)options->height, is_full_range ? ":in_range=pc:out_range=pc" : "");
    return filters;
}

void notify_of_repeats(const reader *in, double stored_rate) {
    if (!in->is_reread && stored_rate > 0 && frame_rate(&in->format) > 1.002 * stored_rate)
        notify("%s has %.6g frames a second, so at %.6g some are repeated, which look like freezes",
               in->source.name, stored_rate, frame_rate(&in->format));
}

static bool write_block(const stream_format *format, const frame_block *block, int descriptor) {
    bool is_wanted =
        !format->video.sampling || write_fully(descriptor, Y4M_FRAME_LINE, strlen(Y4M_FRAME_LINE));
    for (int plane = 0; is_wanted && plane < format->plane_count; plane++)
        is_wanted = write_fully(descriptor, block->planes[plane],
                                block->frames * plane_bytes(format, plane));
    return is_wanted;
}

/* Video goes as Y4M, and all else raw. */
static void feed_frames(reader *original, int descriptor) {
    const stream_format *format = &original->format;
    const size_t room = format->video.sampling ? 1 : usual_pulse(format);
    if (format->video.sampling) {
        const short_text header =
            y4m_header_write(format->planes[0].shape[1], format->planes[0].shape[0],
                             format->input_rate, &format->video);
        write_fully(descriptor, header.text, strlen(header.text));
    }
    frame_block block = {0};
    if (block_allocate(&block, format, room, original->source.why)) {
        do
            reader_read(original, &block, room);
        while (block.frames > 0 && write_block(format, &block, descriptor));
    }
    block_free(&block);
}

static void add_resampling(ffmpeg_command *command, stream_format *format, int64_t rate) {
    const char *samples = sample_format(format);
    ffmpeg_add(command, "-f %s -ar %.0f -ac %zu -i pipe:0 -ar %" PRId64 " -f %s", samples,
               frame_rate(format), plane_cells(&format->planes[0]), rate, samples);
    format->input_rate = (fraction){rate, 1};
}

static void add_resizing(ffmpeg_command *command, stream_format *format,
                         const reader_options *options) {
    const short_text filters = describe_video_filters(options, format->video.range == RANGE_FULL);
    int64_t *shape = format->planes[0].shape;
    const fraction rate = format->input_rate.numerator ? format->input_rate : (fraction){1, 1};
    if (format->video.sampling)
        ffmpeg_add(command, "-f yuv4mpegpipe -i pipe:0");
    else
        ffmpeg_add(command,
                   "-f rawvideo -pix_fmt %s -s %" PRId64 "x%" PRId64 " -framerate %" PRId64
                   "/%" PRId64 " -i pipe:0",
                   pixel_format(format), shape[1], shape[0], rate.numerator, rate.denominator);
    ffmpeg_add(command, "-vf %s -f rawvideo", filters.text);
    if (options->fps.numerator) format->input_rate = options->fps;
    if (!options->width) return;
    /* The picture keeps its shape on the screen, as in ffmpeg's own output. */
    const fraction stretch = {shape[1] * options->height, shape[0] * options->width};
    fraction *aspect = &format->video.pixel_aspect;
    if (aspect->numerator && !fraction_multiply(*aspect, stretch, INT32_MAX, aspect))
        *aspect = (fraction){0, 0};
    for (plane_format *plane = format->planes; plane < format->planes + format->plane_count;
         plane++) {
        plane->shape[0] = y4m_chroma_size(options->height, (int)plane->steps[0]);
        plane->shape[1] = y4m_chroma_size(options->width, (int)plane->steps[1]);
    }
}

bool converter_open(reader *in) {
    const reader_options *options = &in->options;
    const stream_format stored = in->format;
    stream_format format = stored;
    ffmpeg_command command = {0};
    ffmpeg_add(&command, START_OF_COMMAND);
    const bool resamples = options->resample && can_resample(&stored) &&
                           (stored.audio_subtype || !options->resample_is_wish) &&
                           frame_rate(&stored) != (double)options->resample;
    if (resamples)
        add_resampling(&command, &format, options->resample);
    else if ((options->width || options->fps.numerator) && can_resize(&stored))
        add_resizing(&command, &format, options);
    else
        return true;
    if (options->fps.numerator && frame_rate(&stored) == 0)
        return refuse(in->source.why,
                      "'--fps' converts a frame rate, and %s has none; give it one with --rate",
                      in->source.name);
    ffmpeg_add(&command, "-flush_packets 1 pipe:1");
    relay *through = allocate(1, sizeof *through, "reading", in->source.why);
    if (!through || !relay_start(through, in, &command, feed_frames)) return false;
    format.length = UNKNOWN_LENGTH;
    format.length_is_certain = false;
    if (!format.video.sampling)
        raw_reader_open_as(&through->decoded, &format);
    else if (!y4m_reader_open_bare(&through->decoded, &format))
        return fail_as(&through->decoded_failure, in->source.why);
    in->format = through->decoded.format;
    in->stored_rate = frame_rate(&stored);
    if (stored.length != UNKNOWN_LENGTH) in->is_worth_waiting_for = true;
    if (stored.length > 0 && in->stored_rate > 0)
        in->expected_seconds = (double)stored.length / in->stored_rate;
    if (!resamples) notify_of_repeats(in, in->stored_rate);
    return true;
}
