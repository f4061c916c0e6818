/* A .npy array as frames. Whichever axis is time, and in C or Fortran order, the file can be seen
 * as [run][time][cell]: a run is one index into the axes stored before time, and holds a part of
 * every frame. With one run, frames are read directly. With more, the same range of time is read
 * from each run into a buffer, the slab, and transposed. Where there are so many that those reads
 * would be tiny, the whole array goes through a transposer. */
#include "base/allocate.h"
#include "io/npy_header.h"
#include "io/read/reader.h"
#include "io/transposer.h"

#include <stdlib.h>
#include <string.h>

enum { SLAB_BYTES = 2 << 20, MOST_SLAB_BYTES = 8 << 20, LEAST_READ_BYTES = 2048 };

typedef struct npy_reader {
    npy_header header;
    int time_axis;
    int64_t data_offset;
    size_t cell_bytes, run_count, run_bytes; /* run_bytes is of one frame */
    /* Gives frames with their cells in the file's order. */
    size_t (*read_stored)(reader *in, unsigned char *bytes, size_t most);
    unsigned char *slab;
    size_t slab_room, slab_frames, slab_used;
    transposer whole;
    unsigned char *stored_frame; /* while its axes are reversed */
} npy_reader;

/* The array's axis that is the `position`th slowest in the file. */
static int stored_axis(const npy_header *header, int position) {
    return header->fortran_order ? header->rank - 1 - position : position;
}

static void find_runs(npy_reader *npy) {
    npy->run_count = 1;
    npy->run_bytes = npy->cell_bytes;
    size_t *product = &npy->run_count;
    for (int position = 0; position < npy->header.rank; position++) {
        int axis = stored_axis(&npy->header, position);
        if (axis == npy->time_axis)
            product = &npy->run_bytes;
        else
            *product *= (size_t)npy->header.shape[axis];
    }
}

static size_t read_in_order(reader *in, unsigned char *bytes, size_t most) {
    size_t bytes_each = frame_bytes(&in->format);
    size_t frames = source_items_ready(&in->source, bytes_each, most);
    return source_read(&in->source, bytes, frames * bytes_each) / bytes_each;
}

static bool make_slab(reader *in) {
    npy_reader *npy = in->state;
    size_t room = SLAB_BYTES / frame_bytes(&in->format);
    if (room < LEAST_READ_BYTES / npy->run_bytes) room = LEAST_READ_BYTES / npy->run_bytes;
    /* Odd, as runs that lie a power of two apart would evict each other from the cache. */
    room |= 1;
    npy->slab_room = (int64_t)room < in->format.length ? room : (size_t)in->format.length;
    npy->slab =
        allocate(npy->slab_room, frame_bytes(&in->format), "reordering the array", in->source.why);
    return npy->slab != NULL;
}

/* Returns the frames loaded, which start at the first one not yet read. */
static size_t load_slab(reader *in) {
    npy_reader *npy = in->state;
    const int64_t left = in->format.length - in->frames_read;
    const size_t frames = left < (int64_t)npy->slab_room ? (size_t)left : npy->slab_room;
    const size_t read_bytes = frames * npy->run_bytes;
    for (size_t run = 0; run < npy->run_count; run++) {
        int64_t first = (int64_t)run * in->promised_frames + in->frames_read;
        if (source_read_at(&in->source, npy->data_offset + first * (int64_t)npy->run_bytes,
                           npy->slab + run * npy->slab_room * npy->run_bytes,
                           read_bytes) < read_bytes)
            return 0;
    }
    return frames;
}

static size_t read_by_slabs(reader *in, unsigned char *bytes, size_t most) {
    npy_reader *npy = in->state;
    if (!npy->slab && !make_slab(in)) return 0;
    if (npy->slab_used == npy->slab_frames) {
        npy->slab_frames = load_slab(in);
        npy->slab_used = 0;
    }
    const size_t left = npy->slab_frames - npy->slab_used, frames = left < most ? left : most;
    transpose(bytes, frame_bytes(&in->format), npy->slab + npy->slab_used * npy->run_bytes,
              npy->slab_room * npy->run_bytes, npy->run_count, frames, npy->run_bytes);
    npy->slab_used += frames;
    return frames;
}

/* In a truncated file the last run is short, but only in frames that are not read. */
static bool load_whole(reader *in) {
    npy_reader *npy = in->state;
    failure *why = in->source.why;
    const size_t length = (size_t)in->promised_frames, bytes_each = length * npy->run_bytes;
    const size_t room = SLAB_BYTES / 8 / bytes_each + 1;
    npy->slab = allocate(room, bytes_each, "reordering the array", why);
    if (!npy->slab || !transposer_open(&npy->whole, length, npy->run_bytes, why)) return false;
    for (size_t done = 0; done < npy->run_count; done += room) {
        const size_t runs = npy->run_count - done < room ? npy->run_count - done : room;
        const size_t needed = (runs - 1) * bytes_each + (size_t)in->format.length * npy->run_bytes;
        if (source_read(&in->source, npy->slab, runs * bytes_each) < needed ||
            !transposer_add(&npy->whole, npy->slab, runs))
            return false;
    }
    return true;
}

static size_t read_transposed(reader *in, unsigned char *bytes, size_t most) {
    npy_reader *npy = in->state;
    if (!npy->slab && !load_whole(in)) return 0;
    const size_t wanted = most * frame_bytes(&in->format);
    const unsigned char *taken;
    size_t done = 0;
    for (size_t count;
         done < wanted && (count = transposer_take(&npy->whole, wanted - done, &taken)) > 0;
         done += count)
        memcpy(bytes + done, taken, count);
    return done / frame_bytes(&in->format);
}

/* Copies a frame from Fortran to C order, by transposing its first axis with its last at each place
 * on the axes between. */
static void reverse_axes(const plane_format *frame, size_t cell_bytes, unsigned char *to,
                         const unsigned char *from) {
    const size_t first = (size_t)frame->shape[0], last = (size_t)frame->shape[frame->rank - 1];
    const size_t places = plane_cells(frame) / (first * last);
    for (size_t place = 0; place < places; place++) {
        size_t stored_place = 0, rest = place;
        for (int axis = frame->rank - 2; axis > 0; axis--) {
            const size_t size = (size_t)frame->shape[axis];
            stored_place = stored_place * size + rest % size;
            rest /= size;
        }
        transpose(to + place * last * cell_bytes, places * last * cell_bytes,
                  from + stored_place * first * cell_bytes, places * first * cell_bytes, last,
                  first, cell_bytes);
    }
}

static bool reorder_frames(reader *in, unsigned char *bytes, size_t frames) {
    npy_reader *npy = in->state;
    const size_t bytes_each = frame_bytes(&in->format);
    if (!npy->stored_frame)
        npy->stored_frame = allocate(1, bytes_each, "reordering the array", in->source.why);
    for (size_t i = 0; npy->stored_frame && i < frames; i++, bytes += bytes_each) {
        memcpy(npy->stored_frame, bytes, bytes_each);
        reverse_axes(in->format.planes, npy->cell_bytes, bytes, npy->stored_frame);
    }
    return npy->stored_frame != NULL;
}

static size_t read_npy(reader *in, unsigned char *const planes[], size_t room) {
    npy_reader *npy = in->state;
    int64_t left = in->format.length - in->frames_read;
    size_t frames = left < (int64_t)room ? (size_t)left : room;
    if (frames > 0) frames = npy->read_stored(in, planes[0], frames);
    if (frames == 0 && in->frames_read < in->promised_frames)
        reader_fail_truncated(in, in->frames_read, in->promised_frames);
    if (frames > 0 && npy->header.fortran_order && in->format.planes[0].rank > 1 &&
        !reorder_frames(in, planes[0], frames))
        return 0;
    if (npy->header.big_endian != host_is_big_endian())
        swap_bytes(planes[0], frames * plane_cells(in->format.planes), npy->cell_bytes);
    return frames;
}

static void close_npy(reader *in) {
    npy_reader *npy = in->state;
    free(npy->slab);
    free(npy->stored_frame);
    transposer_close(&npy->whole);
}

static bool read_header(source *bytes, npy_header *header) {
    const unsigned char *head;
    size_t count = source_peek(bytes, NPY_PREFIX_BYTES, &head);
    size_t total = npy_header_bytes(head, count, bytes->name, bytes->why);
    if (total == 0) return false;
    count = source_peek(bytes, total, &head);
    return npy_header_parse(head, count, bytes->name, header, bytes->why) &&
           source_read(bytes, NULL, total) == total;
}

static bool describe_frames(reader *in, int axis) {
    npy_reader *npy = in->state;
    const npy_header *header = &npy->header;
    short_text array = describe_frame(header->dtype, header->rank, header->shape);
    if (header->rank == 0 ||
        (!in->options.is_for_another && (axis < -header->rank || axis >= header->rank)))
        return refuse(in->source.why, "'--axis %d' is no axis of %s, which is %s; give %d to %d",
                      axis, in->source.name, array.text, -header->rank, header->rank - 1);
    npy->time_axis = time_axis_among(header->rank, axis);
    int64_t shape[PP_MAX_RANK] = {0};
    for (int i = 0; i < PP_MAX_RANK; i++)
        shape[i] = header->shape[i < npy->time_axis ? i : i + 1];
    if (!shape_is_within_limit(header->rank - 1, shape))
        return fail(in->source.why, "%s is %s, whose frames are past the limit of %d cells",
                    in->source.name, array.text, PP_MAX_COUNT);
    in->format = format_of_frames(header->dtype, header->rank - 1, shape);
    in->format.length = in->promised_frames = header->shape[npy->time_axis];
    return frame_bytes(&in->format) > 0 ||
           fail(in->source.why,
                "%s is %s, so its frames have no cells; if the empty axis is time, say so with "
                "--axis",
                in->source.name, array.text);
}

/* A frame is whole if its part of the last run is in the file. */
static void limit_length_to_file(reader *in) {
    const npy_reader *npy = in->state;
    int64_t frames = (in->source.size - npy->data_offset) / (int64_t)npy->run_bytes -
                     (int64_t)(npy->run_count - 1) * in->promised_frames;
    if (frames < in->format.length) in->format.length = frames > 0 ? frames : 0;
}

bool npy_reader_open(reader *in, const reader_options *options) {
    npy_reader *npy = in->state = allocate(1, sizeof *npy, "reading", in->source.why);
    if (!npy || !read_header(&in->source, &npy->header) || !describe_frames(in, options->axis))
        return false;
    in->read = read_npy;
    in->close = close_npy;
    in->has_time_axis = true;
    npy->data_offset = source_offset(&in->source);
    npy->cell_bytes = pp_dtype_bytes(npy->header.dtype);
    find_runs(npy);
    const bool has_tiny_reads = npy->run_count > MOST_SLAB_BYTES / LEAST_READ_BYTES &&
                                npy->run_bytes < LEAST_READ_BYTES &&
                                in->promised_frames * (int64_t)npy->run_bytes <= MOST_SLAB_BYTES;
    npy->read_stored = npy->run_count == 1 ? read_in_order
                       : has_tiny_reads    ? read_transposed
                                           : read_by_slabs;
    if (npy->run_count > 1 && !source_make_seekable(&in->source)) return false;
    if (in->source.seekable) limit_length_to_file(in);
    return true;
}
