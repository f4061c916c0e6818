/* Frames as a .npy array in C order. The header holds the length, so a file's is rewritten at the
 * end. Frames wait in a scratch file if the output is a pipe and the length is unknown, or if time
 * is not the slowest axis. */
#include "base/allocate.h"
#include "io/npy_header.h"
#include "io/system.h"
#include "io/writer.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

enum { COPY_BYTES = 64 << 10 };

typedef struct npy_writer {
    npy_header header;
    int time_axis;
    size_t run_count; /* the product of the axes before time */
    FILE *scratch;
} npy_writer;

static bool write_header(writer *out, int64_t frames) {
    npy_writer *npy = out->state;
    char bytes[NPY_WRITTEN_BYTES];
    npy->header.shape[npy->time_axis] = frames;
    npy_header_write(&npy->header, bytes);
    return sink_write(&out->sink, bytes, sizeof bytes);
}

static bool write_npy(writer *out, const frame_block *block) {
    npy_writer *npy = out->state;
    if (npy->scratch)
        return write_planes(&out->format, block, npy->scratch) ||
               check_scratch_file(npy->scratch, out->sink.why);
    if (out->frames_written == 0 && !write_header(out, out->format.length)) return false;
    return write_planes(&out->format, block, out->sink.file) || sink_check(&out->sink);
}

static bool fail_reading_back(writer *out) {
    return fail(out->sink.why, "cannot read back the scratch file for %s: %s", out->sink.name,
                strerror(errno));
}

static bool copy_in_order(writer *out, FILE *scratch) {
    unsigned char bytes[COPY_BYTES];
    rewind(scratch);
    for (size_t got; (got = fread(bytes, 1, sizeof bytes, scratch)) > 0;)
        if (!sink_write(&out->sink, bytes, got)) return false;
    return !ferror(scratch) || fail_reading_back(out);
}

static bool copy_run_by_run(writer *out, FILE *scratch, size_t run_count) {
    size_t bytes_each = frame_bytes(&out->format), run_bytes = bytes_each / run_count;
    size_t total = (size_t)out->frames_written * bytes_each;
    unsigned char *frames = mmap(NULL, total, PROT_READ, MAP_PRIVATE, fileno(scratch), 0);
    if (frames == MAP_FAILED) return fail_reading_back(out);
    bool written = true;
    for (size_t run = 0; written && run < run_count; run++)
        for (size_t at = run * run_bytes; written && at < total; at += bytes_each)
            written = sink_write(&out->sink, frames + at, run_bytes);
    munmap(frames, total);
    return written;
}

static bool finish_npy(writer *out) {
    npy_writer *npy = out->state;
    if (out->frames_written == 0) return write_header(out, 0);
    if (npy->scratch)
        return check_scratch_file(npy->scratch, out->sink.why) &&
               write_header(out, out->frames_written) &&
               (npy->run_count == 1 ? copy_in_order(out, npy->scratch)
                                    : copy_run_by_run(out, npy->scratch, npy->run_count));
    if (!out->sink.seekable) return true;
    return sink_seek(&out->sink, 0) && write_header(out, out->frames_written);
}

static void close_npy(writer *out) {
    npy_writer *npy = out->state;
    if (npy->scratch) fclose(npy->scratch);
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
    out->write = write_npy;
    out->finish = finish_npy;
    out->close = close_npy;
    describe_array(npy, &out->format, options->axis);
    if (npy->run_count == 1 && (out->sink.seekable || out->format.length != UNKNOWN_LENGTH))
        return true;
    npy->scratch = open_scratch_file(out->sink.why);
    return npy->scratch != NULL;
}
