/* How a video is encoded. ffmpeg is fed Y4M, or packed RGB. */
#include "io/write/ffmpeg_feed.h"

#include <inttypes.h>
#include <string.h>

/* Matroska counts time in milliseconds. */
enum { MOST_FRAMES_PER_SECOND = 1000, MOST_SIDE = 16384, MOST_BITS = 10 };

static const char *const codecs[] = {
    [CODEC_H264] = "libx264 -crf 18",
    [CODEC_H264_IN_ORDER] = "libx264 -crf 18 -bf 0",
    [CODEC_VP9] = "libvpx-vp9 -crf 24 -b:v 0 -cpu-used 4 -row-mt 1",
};

static bool is_rgb(const stream_format *format) {
    const plane_format *frame = &format->planes[0];
    return format->dtype == PP_U8 && frame->rank == 3 && frame->shape[2] == 3;
}

static bool check_limits(const writer *feed, const char *name, const writer_options *options) {
    const stream_format *format = &feed->format;
    const int64_t *shape = format->planes[0].shape;
    failure *why = feed->sink.why;
    if (options->encoding)
        return refuse(why, "'--encoding %s' is for sound, and %s is video; leave it out",
                      options->encoding, feed->sink.name);
    if (format->planes[0].rank > 2 && !is_rgb(format))
        return refuse(why,
                      "%s holds video as [height,width], or as RGB in u8 [height,width,3], but the "
                      "chain gives %s; write .npy",
                      name, describe_plane(format, 0).text);
    if (format->plane_count == MAX_PLANES)
        return refuse(why, "%s cannot hold alpha; write .y4m, or pick one plane, as with --plane y",
                      name);
    if (shape[0] > MOST_SIDE || shape[1] > MOST_SIDE)
        return refuse(why, "%s holds up to %d pixels a side, and not %s; write .%s", name,
                      MOST_SIDE, describe_plane(format, 0).text, plain_extension(&feed->format));
    return frame_rate(format) <= (double)MOST_FRAMES_PER_SECOND ||
           refuse(why, "%s holds up to %d frames a second, and not %.10g; write .%s", name,
                  MOST_FRAMES_PER_SECOND, frame_rate(format), plain_extension(&feed->format));
}

static bool write_rgb(writer *feed, const frame_block *block) {
    return write_planes(&feed->format, block, feed->sink.file) || sink_check(&feed->sink);
}

static bool feed_rgb(writer *feed, const char *name, ffmpeg_command *command) {
    const int64_t *shape = feed->format.planes[0].shape;
    fraction rate;
    if (!find_video_rate(feed, name, &rate)) return false;
    feed->write = write_rgb;
    ffmpeg_add(command, "-f rawvideo -pixel_format rgb24 -video_size %" PRId64 "x%" PRId64,
               shape[1], shape[0]);
    ffmpeg_add(command, "-framerate %" PRId64 "/%" PRId64 " -i pipe:0", rate.numerator,
               rate.denominator);
    return true;
}

/* The input's, or 4:2:0 where it has none, since every player takes that. */
static const char *choose_sampling(const writer *feed, video_codec codec) {
    const stream_format *format = &feed->format;
    const int64_t *shape = format->planes[0].shape;
    const bool has_chroma = format->plane_count > 1;
    if (has_chroma && format->video.chroma_step_x == 1) return "444";
    const bool halves_rows = !has_chroma || format->video.chroma_step_y == 2;
    if (codec == CODEC_VP9 || (shape[1] % 2 == 0 && (!halves_rows || shape[0] % 2 == 0)))
        return halves_rows ? "420" : "422";
    notify("%s is 4:4:4, which some players refuse: H.264 has nothing less at the odd size %" PRId64
           "x%" PRId64,
           feed->sink.name, shape[1], shape[0]);
    return "444";
}

/* Grey from an array goes from black at 0 to white at the top. Such grey, and RGB, are brought into
 * the limited range that players expect. A video's planes keep their values, range and colours. */
static void add_conversion(const writer *feed, video_codec codec, ffmpeg_command *command) {
    const stream_format *format = &feed->format;
    const bool is_from_video = format->video.sampling && !is_rgb(format);
    const char *range = is_from_video && format->video.range == RANGE_FULL ? "pc" : "tv";
    if (format->dtype == PP_U16 && (format->video.bits <= 8 || format->video.bits > MOST_BITS))
        notify("%s has %d bits a sample; .y4m keeps them all", feed->sink.name, MOST_BITS);
    ffmpeg_add(command,
               "-vf scale=in_range=pc:out_range=%s:out_color_matrix=bt601,format=yuv%sp%s,"
               "setparams=range=%s%s -color_range %s",
               is_from_video ? "pc" : "tv", choose_sampling(feed, codec),
               format->dtype == PP_U16 ? "10le" : "", range,
               is_rgb(format) ? ":colorspace=bt470bg -colorspace bt470bg"
                              : format->video.colors.options,
               range);
}

bool ffmpeg_feed_video(writer *feed, const ffmpeg_container *kind, const writer_options *options,
                       ffmpeg_command *command) {
    if (!check_limits(feed, kind->name, options)) return false;
    if (is_rgb(&feed->format)) {
        if (!feed_rgb(feed, kind->name, command)) return false;
    } else {
        if (!y4m_writer_open(feed, kind->name, options)) return false;
        ffmpeg_add(command, "-f yuv4mpegpipe -i pipe:0");
    }
    add_conversion(feed, kind->video, command);
    ffmpeg_add(command, "-c:v %s", codecs[kind->video]);
    return true;
}
