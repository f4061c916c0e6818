/* Planes of [height,width] as Y4M video, under a header that follows the chain's strides. */
#include "base/allocate.h"
#include "io/writer.h"
#include "io/y4m_header.h"

#include <inttypes.h>
#include <string.h>

enum { CHUNK_CELLS = 32 << 10 };

typedef struct y4m_writer {
    short_text header;
    int bits;
    uint64_t clipped;
    uint16_t chunk[CHUNK_CELLS];
} y4m_writer;

/* The engine saturates a u16 at 65535, but a 10-bit video must stop at 1023. */
static bool write_deep_plane(writer *out, const uint16_t *cells, size_t count) {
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
                                           : !write_deep_plane(out, cells, bytes / 2))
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

static bool check_frames(writer *out) {
    const stream_format *format = &out->format;
    if (format->planes[0].rank != 2)
        return refuse(out->sink.why,
                      "Y4M holds frames of [height,width], but the chain gives %s; write .npy, or "
                      "--format raw for packed RGB",
                      describe_plane(format, 0).text);
    if (format->dtype != PP_U8 && format->dtype != PP_U16)
        return refuse(out->sink.why,
                      "Y4M holds u8 or u16, but the chain gives %s; end it with `cast to=%s`, or "
                      "write .npy",
                      pp_dtype_name(format->dtype), format->video.bits > 8 ? "u16" : "u8");
    /* ffmpeg has no Y4M tag for alpha or 4:1:1 above 8 bits, and would misread such a file. */
    bool has_alpha = format->plane_count == 4;
    bool is_411 = format->plane_count > 1 && format->video.chroma_step_x == 4;
    if ((has_alpha || is_411) && format->dtype != PP_U8)
        return refuse(out->sink.why, "Y4M holds %s only at 8 bits; end with `cast to=u8`",
                      has_alpha ? "alpha" : "4:1:1");
    return true;
}

static bool check_chroma(writer *out) {
    const stream_format *format = &out->format;
    if (format->plane_count == 1) return true;
    const int64_t *luma = format->planes[0].shape, *chroma = format->planes[1].shape;
    int64_t height = y4m_chroma_size(luma[0], format->video.chroma_step_y);
    int64_t width = y4m_chroma_size(luma[1], format->video.chroma_step_x);
    if (chroma[0] == height && chroma[1] == width) return true;
    return refuse(out->sink.why,
                  "Y4M cannot hold this result: in C%s, luma of %" PRId64 "x%" PRId64
                  " needs chroma of %" PRId64 "x%" PRId64 ", but the chain gives %" PRId64
                  "x%" PRId64 ". Keep the planes in step with pad=0,same,same; or pick one with "
                  "--plane y; or convert the input to 4:4:4",
                  format->video.sampling, luma[1], luma[0], width, height, chroma[1], chroma[0]);
}

static bool find_rate(writer *out, fraction *rate) {
    if (out->format.input_rate.numerator == 0)
        return refuse(out->sink.why, "Y4M needs a frame rate; give the input one, as --rate 30");
    return fraction_multiply(out->format.input_rate, (fraction){1, out->format.stride}, INT32_MAX,
                             rate) ||
           refuse(out->sink.why,
                  "Y4M holds a rate as a ratio of two 31-bit numbers, and %.10g Hz is none; use a "
                  "smaller stride or a plainer --rate, or write .npy",
                  frame_rate(&out->format));
}

static int output_bits(const stream_format *format) {
    if (format->dtype == PP_U8) return 8;
    /* ffmpeg knows no mono14, and would read it as 8 bits. */
    if (format->plane_count == 1 && format->video.bits == 14) return 16;
    return format->video.bits > 8 ? format->video.bits : 16;
}

static bool find_traits(writer *out, video_traits *video) {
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
           refuse(out->sink.why, "Y4M cannot hold the pixel aspect that these strides give; use "
                                 "smaller ones, or write .npy");
}

bool y4m_writer_open(writer *out, const char *name, const writer_options *options) {
    (void)name, (void)options;
    fraction rate;
    video_traits video;
    if (!check_frames(out) || !check_chroma(out) || !find_rate(out, &rate) ||
        !find_traits(out, &video))
        return false;
    y4m_writer *y4m = out->state = allocate(1, sizeof *y4m, "writing", out->sink.why);
    if (!y4m) return false;
    const int64_t *shape = out->format.planes[0].shape;
    y4m->header = y4m_header_write(shape[1], shape[0], rate, &video);
    y4m->bits = video.bits;
    out->write = write_y4m;
    out->finish = finish_y4m;
    return true;
}
