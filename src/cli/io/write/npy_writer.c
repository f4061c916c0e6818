/* Frames as a .npy array in C order. The header holds the length, so a file's is rewritten at the
 * end. Frames wait in a transposer if time is not the slowest axis, or if the output is a pipe and
 * the length is not certain. */
#include "base/allocate.h"
#include "io/npy_header.h"
#include "io/transposer.h"
#include "io/write/writer.h"

#include <stdlib.h>
#include <string.h>

typedef struct npy_writer {
    npy_header header;
    int time_axis;
    size_t run_count; /* the product of the axes before time */
    transposer waiting;
    unsigned char *stacked; /* a frame with its planes together */
} npy_writer;

static bool write_header(writer *out, int64_t frames) {
    npy_writer *npy = out->state;
    char bytes[NPY_WRITTEN_BYTES];
    npy->header.shape[npy->time_axis] = frames;
    npy_header_write(&npy->header, bytes);
    return sink_write(&out->sink, bytes, sizeof bytes);
}

static bool write_directly(writer *out, const frame_block *block) {
    if (out->frames_written == 0 && !write_header(out, out->format.length)) return false;
    return write_planes(&out->format, block, out->sink.file) || sink_check(&out->sink);
}

static bool finish_directly(writer *out) {
    if (out->frames_written == 0) return write_header(out, 0);
    return !out->sink.seekable ||
           (sink_seek(&out->sink, 0) && write_header(out, out->frames_written));
}

static bool salvage_directly(writer *out, int64_t bytes) {
    return keep_whole_frames(out, bytes, NPY_WRITTEN_BYTES, frame_bytes(&out->format)) &&
           write_header(out, out->frames_written);
}

/* Not before a frame has come, as a damaged input may claim frames that fill the memory. */
static bool start_waiting(writer *out) {
    npy_writer *npy = out->state;
    const size_t bytes = frame_bytes(&out->format);
    if (out->format.plane_count > 1) {
        npy->stacked = allocate(1, bytes, "writing", out->sink.why);
        if (!npy->stacked) return false;
    }
    return transposer_open(&npy->waiting, npy->run_count, bytes / npy->run_count, out->sink.why);
}

static bool write_waiting(writer *out, const frame_block *block) {
    npy_writer *npy = out->state;
    if (out->frames_written == 0 && !start_waiting(out)) return false;
    if (!npy->stacked) return transposer_add(&npy->waiting, block->planes[0], block->frames);
    const size_t bytes = plane_bytes(&out->format, 0);
    for (size_t frame = 0; frame < block->frames; frame++) {
        for (int plane = 0; plane < out->format.plane_count; plane++)
            memcpy(npy->stacked + (size_t)plane * bytes, block->planes[plane] + frame * bytes,
                   bytes);
        if (!transposer_add(&npy->waiting, npy->stacked, 1)) return false;
    }
    return true;
}

static bool finish_waiting(writer *out) {
    transposer *waiting = &((npy_writer *)out->state)->waiting;
    out->frames_written = waiting->rows;
    if (!write_header(out, waiting->rows)) return false;
    const unsigned char *bytes;
    for (size_t count; (count = transposer_take(waiting, SIZE_MAX, &bytes)) > 0;)
        if (!sink_write(&out->sink, bytes, count)) return false;
    return out->sink.why->kind == FAILURE_NONE && sink_flush(&out->sink);
}

/* No frame is whole before the file's end, so it is written again with fewer. If it had room for
 * less than half, the scratch file may be what fills the disk, and dropping half then makes room.
 */
static bool salvage_waiting(writer *out, int64_t bytes) {
    transposer *waiting = &((npy_writer *)out->state)->waiting;
    do {
        const int64_t fitting = (bytes - NPY_WRITTEN_BYTES) / (int64_t)frame_bytes(&out->format);
        const int64_t half = waiting->rows / 2;
        transposer_shorten(waiting, fitting > half && fitting < waiting->rows ? fitting : half);
        *out->sink.why = (failure){0};
        if (waiting->rows == 0 || !sink_cut(&out->sink, 0)) return false;
        if (finish_waiting(out)) return true;
    } while (sink_reopen(&out->sink, &bytes));
    return false;
}

static void close_npy(writer *out) {
    npy_writer *npy = out->state;
    transposer_close(&npy->waiting);
    free(npy->stacked);
}

static bool check_planes_stack(writer *out) {
    const stream_format *format = &out->format;
    for (int plane = 1; plane < format->plane_count; plane++)
        if (memcmp(format->planes[plane].shape, format->planes[0].shape,
                   sizeof format->planes[0].shape) != 0)
            return refuse(out->sink.why,
                          "%s cannot hold planes of two sizes, %s and %s; pick one with "
                          "--plane y, u or v",
                          out->sink.name, describe_plane(format, 0).text,
                          describe_plane(format, plane).text);
    return true;
}

/* Several planes become an axis before the frame's own. */
static void describe_array(npy_writer *npy, const stream_format *format, int axis) {
    const plane_format *frame = &format->planes[0];
    int stacked = format->plane_count > 1;
    npy->header = (npy_header){.dtype = format->dtype, .rank = 1 + stacked + frame->rank};
    npy->header.big_endian = host_is_big_endian();
    npy->time_axis = time_axis_among(npy->header.rank, axis);
    npy->run_count = 1;
    for (int i = 0; i < npy->header.rank - 1; i++) {
        int64_t size = i < stacked ? format->plane_count : frame->shape[i - stacked];
        npy->header.shape[i + (i >= npy->time_axis)] = size;
        if (i < npy->time_axis) npy->run_count *= (size_t)size;
    }
}

bool npy_writer_open(writer *out, const char *name, const writer_options *options) {
    (void)name;
    npy_writer *npy = out->state = allocate(1, sizeof *npy, "writing", out->sink.why);
    if (!npy || !check_planes_stack(out)) return false;
    describe_array(npy, &out->format, options->axis);
    const bool is_direct = npy->run_count == 1 && (out->sink.seekable || has_certain_length(out));
    out->write = is_direct ? write_directly : write_waiting;
    out->finish = is_direct ? finish_directly : finish_waiting;
    out->salvage = is_direct ? salvage_directly : salvage_waiting;
    out->close = close_npy;
    return true;
}
