/* Planes of [height,width] as Y4M video, under a header that follows the chain's strides. */
#include "base/allocate.h"
#include "io/write/writer.h"
#include "io/y4m_header.h"

#include <inttypes.h>
#include <string.h>

enum { CHUNK_CELLS = 32 << 10 };

typedef struct y4m_writer {
    short_text header;
    int bits;  /* of the stream's samples */
    int shift; /* how many more the file's have */
    bool is_full_range;
    uint64_t clipped;
    uint16_t chunk[CHUNK_CELLS];
} y4m_writer;

/* Limited range and the middle of chroma scale by a power of two. Full-range white must stay the
 * greatest value, so there the top bits are repeated below. */
static void deepen(y4m_writer *y4m, char plane_name, size_t count) {
    const int below = y4m->is_full_range && plane_name == 'y' ? y4m->bits - y4m->shift : y4m->bits;
    for (size_t i = 0; i < count; i++)
        y4m->chunk[i] = (uint16_t)(y4m->chunk[i] << y4m->shift | y4m->chunk[i] >> below);
}

/* The engine saturates a u16 at 65535, but a 10-bit video must stop at 1023. */
static bool write_deep_plane(writer *out, int plane, const uint16_t *cells, size_t count) {
    y4m_writer *y4m = out->state;
    const uint16_t top = (uint16_t)((1U << y4m->bits) - 1);
    for (size_t done = 0; done < count; done += CHUNK_CELLS) {
        size_t size = count - done < CHUNK_CELLS ? count - done : CHUNK_CELLS;
        unsigned clipped = 0;
        for (size_t i = 0; i < size; i++) {
            clipped += cells[done + i] > top;
            y4m->chunk[i] = cells[done + i] > top ? top : cells[done + i];
        }
        y4m->clipped += clipped;
        if (y4m->shift > 0) deepen(y4m, out->format.planes[plane].name, size);
        if (host_is_big_endian()) swap_bytes((unsigned char *)y4m->chunk, size, 2);
        if (!sink_write(&out->sink, y4m->chunk, 2 * size)) return false;
    }
    return true;
}

/* The header is written with the first frame, so that an earlier failure writes nothing. */
static bool write_header_once(writer *out) {
    const char *header = ((y4m_writer *)out->state)->header.text;
    return out->frames_written > 0 || sink_write(&out->sink, header, strlen(header));
}

static bool write_y4m(writer *out, const frame_block *block) {
    if (!write_header_once(out)) return false;
    for (size_t frame = 0; frame < block->frames; frame++) {
        if (!sink_write(&out->sink, Y4M_FRAME_LINE, strlen(Y4M_FRAME_LINE))) return false;
        for (int plane = 0; plane < out->format.plane_count; plane++) {
            size_t bytes = plane_bytes(&out->format, plane);
            const void *cells = block->planes[plane] + frame * bytes;
            if (out->format.dtype == PP_U8 ? !sink_write(&out->sink, cells, bytes)
                                           : !write_deep_plane(out, plane, cells, bytes / 2))
                return false;
        }
    }
    return true;
}

static bool finish_y4m(writer *out) {
    const y4m_writer *y4m = out->state;
    if (y4m->clipped > 0)
        notify("clipped %" PRIu64 " samples to the %d bits of %s", y4m->clipped, y4m->bits,
               out->sink.name);
    return write_header_once(out);
}

static bool salvage_y4m(writer *out, int64_t bytes) {
    return keep_whole_frames(out, bytes, strlen(((y4m_writer *)out->state)->header.text),
                             strlen(Y4M_FRAME_LINE) + frame_bytes(&out->format));
}

static bool check_frames(writer *out, const char *name) {
    const stream_format *format = &out->format;
    if (format->planes[0].rank != 2)
        return refuse(out->sink.why,
                      "%s holds frames of [height,width], but the chain gives %s; write .npy, or "
                      ".mp4 for RGB as u8 [height,width,3]",
                      name, describe_plane(format, 0).text);
    if (format->dtype != PP_U8 && format->dtype != PP_U16)
        return refuse(out->sink.why,
                      "%s holds u8 or u16, but the chain gives %s; end it with `cast to=%s`, or "
                      "write .%s",
                      name, pp_dtype_name(format->dtype), format->video.bits > 8 ? "u16" : "u8",
                      plain_extension(&out->format));
    /* ffmpeg has no Y4M tag for alpha or 4:1:1 above 8 bits, and would misread such a file. */
    bool has_alpha = format->plane_count == 4;
    bool is_411 = format->plane_count > 1 && format->video.chroma_step_x == 4;
    if ((has_alpha || is_411) && format->dtype != PP_U8)
        return refuse(out->sink.why, "%s holds %s only at 8 bits; end with `cast to=u8`", name,
                      has_alpha ? "alpha" : "4:1:1");
    return true;
}

static bool check_chroma(writer *out, const char *name, const writer_options *options) {
    const stream_format *format = &out->format;
    if (format->plane_count == 1) return true;
    const int64_t *luma = format->planes[0].shape, *chroma = format->planes[1].shape;
    int64_t height = y4m_chroma_size(luma[0], format->video.chroma_step_y);
    int64_t width = y4m_chroma_size(luma[1], format->video.chroma_step_x);
    if (chroma[0] == height && chroma[1] == width) return true;
    return refuse(
        out->sink.why,
        "%s cannot hold this result: in C%s, luma of %" PRId64 "x%" PRId64
        " needs chroma of %" PRId64 "x%" PRId64 ", but the chain gives %" PRId64 "x%" PRId64
        ", as it counts in each plane's own cells. %s one plane with "
        "--plane y, or write the planes as they are to a .yuv file",
        name, format->video.sampling, luma[1], luma[0], width, height, chroma[1], chroma[0],
        options->is_sized_by_windows ? "Keep the planes in step with pad=0,same,same, or pick"
                                     : "Pick");
}

bool find_video_rate(writer *out, const char *name, fraction *rate) {
    if (out->format.input_rate.numerator == 0)
        return refuse(out->sink.why, "%s needs a frame rate; give the input one, as --rate 30",
                      name);
    return fraction_multiply(out->format.input_rate, (fraction){1, out->format.stride}, INT32_MAX,
                             rate) ||
           refuse(out->sink.why,
                  "%s holds a rate as a ratio of two 31-bit numbers, and %.10g Hz is none; use a "
                  "smaller stride or a plainer --rate, or write .%s",
                  name, frame_rate(&out->format), plain_extension(&out->format));
}

static int stream_bits(const stream_format *format) {
    return format->dtype == PP_U8 ? 8 : format->video.bits > 8 ? format->video.bits : 16;
}

/* ffmpeg has tags for these depths only, and would read any other as 8 bits. */
static int output_bits(const stream_format *format) {
    const int bits = stream_bits(format);
    return bits <= 10 || bits == 12 || (bits == 14 && format->plane_count > 1) ? bits : 16;
}

static bool find_traits(writer *out, const char *name, video_traits *video) {
    const stream_format *format = &out->format;
    const int64_t *steps = format->planes[0].steps;
    *video = format->video;
    if (!video->sampling) *video = (video_traits){.interlacing = 'p', .pixel_aspect = {1, 1}};
    if (format->plane_count == 1) {
        video->sampling = "mono";
        video->siting = "";
    }
    video->bits = output_bits(format);
    /* Rows that are an even number apart no longer alternate between two fields. */
    if (steps[0] % 2 == 0) video->interlacing = 'p';
    return fraction_multiply(video->pixel_aspect, (fraction){steps[1], steps[0]}, INT32_MAX,
                             &video->pixel_aspect) ||
           refuse(out->sink.why,
                  "%s cannot hold the pixel aspect that these strides give; use "
                  "smaller ones, or write .%s",
                  name, plain_extension(&out->format));
}

bool y4m_writer_open(writer *out, const char *name, const writer_options *options) {
    fraction rate;
    video_traits video;
    if (!check_frames(out, name) || !check_chroma(out, name, options) ||
        !find_video_rate(out, name, &rate) || !find_traits(out, name, &video))
        return false;
    y4m_writer *y4m = out->state = allocate(1, sizeof *y4m, "writing", out->sink.why);
    if (!y4m) return false;
    const int64_t *shape = out->format.planes[0].shape;
    y4m->header = y4m_header_write(shape[1], shape[0], rate, &video);
    y4m->bits = stream_bits(&out->format);
    y4m->shift = video.bits - y4m->bits;
    y4m->is_full_range = video.range == RANGE_FULL;
    out->salvage = salvage_y4m;
    out->write = write_y4m;
    out->finish = finish_y4m;
    return true;
}
