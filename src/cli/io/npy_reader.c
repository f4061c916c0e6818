/* A .npy array as frames. Whichever axis is time, and in C or Fortran order, the file can be seen
 * as [run][time][cell]: a run is one index into the axes stored before time, and holds a part of
 * every frame. With one run in C order, frames are read directly. Otherwise the same range of time
 * is read from each run into a buffer, the slab, and frames are gathered from there. */
#include "base/allocate.h"
#include "io/npy_header.h"
#include "io/reader.h"

#include <stdlib.h>
#include <string.h>

enum { SLAB_BYTES = 4 << 20, LEAST_READ_BYTES = 512 };

typedef struct npy_reader {
    npy_header header;
    int time_axis;
    int64_t data_offset;
    size_t cell_bytes, run_count, run_bytes; /* run_bytes is of one frame */
    unsigned char *slab;
    size_t slab_room, slab_frames, slab_used;
    size_t slab_steps[PP_MAX_RANK]; /* bytes per step on each frame axis */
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

static bool make_slab(reader *in) {
    npy_reader *npy = in->state;
    size_t room = SLAB_BYTES / frame_bytes(&in->format);
    if (room <= LEAST_READ_BYTES / npy->run_bytes) room = LEAST_READ_BYTES / npy->run_bytes + 1;
    npy->slab_room = (int64_t)room < in->format.length ? room : (size_t)in->format.length;
    size_t step = npy->cell_bytes;
    for (int position = npy->header.rank - 1; position >= 0; position--) {
        int axis = stored_axis(&npy->header, position);
        if (axis != npy->time_axis) npy->slab_steps[axis - (axis > npy->time_axis)] = step;
        step *= axis == npy->time_axis ? npy->slab_room : (size_t)npy->header.shape[axis];
    }
    npy->slab = allocate(step, 1, "reordering the array", in->source.why);
    return npy->slab != NULL;
}

static size_t read_in_order(reader *in, unsigned char *bytes, size_t most) {
    size_t bytes_each = frame_bytes(&in->format);
    size_t frames = source_items_ready(&in->source, bytes_each, most);
    return source_read(&in->source, bytes, frames * bytes_each) / bytes_each;
}

/* Returns the frames loaded, which start at the first one not yet read. */
static size_t load_slab(reader *in) {
    npy_reader *npy = in->state;
    int64_t left = in->format.length - in->frames_read;
    size_t frames = left < (int64_t)npy->slab_room ? (size_t)left : npy->slab_room;
    if (npy->run_count == 1) return read_in_order(in, npy->slab, frames);
    bool whole = (int64_t)npy->slab_room == in->promised_frames;
    size_t read_bytes = frames * npy->run_bytes * (whole ? npy->run_count : 1);
    for (size_t run = 0; run < (whole ? 1 : npy->run_count); run++) {
        int64_t first = (int64_t)run * in->promised_frames + in->frames_read;
        if (source_read_at(&in->source, npy->data_offset + first * (int64_t)npy->run_bytes,
                           npy->slab + run * npy->slab_room * npy->run_bytes,
                           read_bytes) < read_bytes)
            return 0;
    }
    return frames;
}

static void copy_cell(unsigned char *to, const unsigned char *from, size_t bytes) {
    switch (bytes) { /* constant sizes compile to single moves */
    case 1: memcpy(to, from, 1); break;
    case 2: memcpy(to, from, 2); break;
    case 4: memcpy(to, from, 4); break;
    default: memcpy(to, from, 8); break;
    }
}

static unsigned char *gather(const npy_reader *npy, const plane_format *frame, int axis,
                             const unsigned char *from, unsigned char *to) {
    for (int64_t i = 0; i < frame->shape[axis]; i++, from += npy->slab_steps[axis]) {
        if (axis + 1 < frame->rank) {
            to = gather(npy, frame, axis + 1, from, to);
        } else {
            copy_cell(to, from, npy->cell_bytes);
            to += npy->cell_bytes;
        }
    }
    return to;
}

static size_t read_reordered(reader *in, unsigned char *bytes, size_t most) {
    npy_reader *npy = in->state;
    if (!npy->slab && !make_slab(in)) return 0;
    if (npy->slab_used == npy->slab_frames) {
        npy->slab_frames = load_slab(in);
        npy->slab_used = 0;
    }
    size_t frames = 0;
    for (; frames < most && npy->slab_used < npy->slab_frames; frames++, npy->slab_used++)
        bytes =
            gather(npy, in->format.planes, 0, npy->slab + npy->slab_used * npy->run_bytes, bytes);
    return frames;
}

static size_t read_npy(reader *in, unsigned char *const planes[], size_t room) {
    npy_reader *npy = in->state;
    int64_t left = in->format.length - in->frames_read;
    size_t frames = left < (int64_t)room ? (size_t)left : room;
    bool in_order = npy->run_count == 1 && (!npy->header.fortran_order || npy->header.rank <= 2);
    if (frames > 0) frames = (in_order ? read_in_order : read_reordered)(in, planes[0], frames);
    if (frames == 0 && in->frames_read < in->promised_frames)
        reader_fail_truncated(in, in->frames_read, in->promised_frames);
    if (npy->header.big_endian != host_is_big_endian())
        swap_bytes(planes[0], frames * plane_cells(in->format.planes), npy->cell_bytes);
    return frames;
}

static void close_npy(reader *in) {
    free(((npy_reader *)in->state)->slab);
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
    for (int i = 0; i < header->rank - 1; i++)
        shape[i] = header->shape[i + (i >= npy->time_axis)];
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
    if (npy->run_count > 1 && !source_make_seekable(&in->source)) return false;
    if (in->source.seekable) limit_length_to_file(in);
    return true;
}
