/* Y4M video as planes of [height,width]: all of them, or the one that the user picked. */
#include "base/allocate.h"
#include "io/read/reader.h"
#include "io/y4m_header.h"

#include <inttypes.h>
#include <string.h>

typedef struct y4m_reader {
    stream_format stored;
    int first_plane; /* of those that are read */
    bool is_bare;    /* its frames have no lines before them */
} y4m_reader;

/* Asks for a byte at a time, since a pipe may hold nothing yet beyond the line. */
static size_t peek_line(source *bytes, const unsigned char **line) {
    size_t count = 0, before;
    do {
        before = count;
        count = source_peek(bytes, before + 1, line);
    } while (count > before && count < Y4M_MAX_LINE_BYTES && !memchr(*line, '\n', count));
    return count;
}

static void fail_out_of_step(reader *in, int64_t frames) {
    const stream_format *stored = &((y4m_reader *)in->state)->stored;
    failure *why = in->source.why;
    failure_set(why, FAILURE_OTHER, "%s is damaged: read %" PRId64 " frames, then no FRAME line",
                in->source.name, frames);
    if (stored->video.bits > 8 && stored->planes[0].shape[1] % stored->video.chroma_step_x != 0)
        failure_append(why, ". Above 8 bits, some ffmpegs write odd widths wrongly; crop to an "
                            "even width, or use 4:4:4");
}

static bool read_frame_line(reader *in, int64_t frames_before) {
    const unsigned char *line;
    if (((y4m_reader *)in->state)->is_bare) return source_peek(&in->source, 1, &line) > 0;
    size_t count = peek_line(&in->source, &line);
    size_t size = y4m_frame_line_bytes(line, count);
    if (size > 0) return source_read(&in->source, NULL, size) == size;
    if (count == 0) return false;
    if (count < Y4M_MAX_LINE_BYTES && !memchr(line, '\n', count))
        reader_fail_truncated(in, frames_before, UNKNOWN_LENGTH);
    else
        fail_out_of_step(in, frames_before);
    return false;
}

static bool read_frame(reader *in, unsigned char *const planes[], size_t frame) {
    const y4m_reader *y4m = in->state;
    int64_t frames_before = in->frames_read + (int64_t)frame;
    if (!read_frame_line(in, frames_before)) return false;
    for (int stored = 0; stored < y4m->stored.plane_count; stored++) {
        int plane = stored - y4m->first_plane;
        size_t bytes = plane_bytes(&y4m->stored, stored);
        unsigned char *to =
            plane >= 0 && plane < in->format.plane_count ? planes[plane] + frame * bytes : NULL;
        if (source_read(&in->source, to, bytes) < bytes) {
            reader_fail_truncated(in, frames_before, UNKNOWN_LENGTH);
            return false;
        }
        if (to && in->format.dtype == PP_U16 && host_is_big_endian()) swap_bytes(to, bytes / 2, 2);
    }
    return true;
}

static size_t read_y4m(reader *in, unsigned char *const planes[], size_t room) {
    size_t record_bytes = strlen(Y4M_FRAME_LINE) + frame_bytes(&((y4m_reader *)in->state)->stored);
    size_t wanted = source_items_ready(&in->source, record_bytes, room), frames = 0;
    while (frames < wanted && read_frame(in, planes, frames))
        frames++;
    return frames;
}

/* Frame lines may carry tags, so the file's size alone does not tell. */
static int64_t count_frames(source *bytes, size_t picture_bytes) {
    unsigned char line[Y4M_MAX_LINE_BYTES];
    int64_t offset = source_offset(bytes);
    for (int64_t frames = 0;; frames++) {
        size_t size = y4m_frame_line_bytes(line, source_read_at(bytes, offset, line, sizeof line));
        offset += (int64_t)(size + picture_bytes);
        if (size == 0 || offset > bytes->size) return frames;
    }
}

static bool pick_plane(reader *in, char name) {
    y4m_reader *y4m = in->state;
    for (int plane = 0; plane < y4m->stored.plane_count; plane++) {
        if (y4m->stored.planes[plane].name != name) continue;
        y4m->first_plane = plane;
        in->format.planes[0] = y4m->stored.planes[plane];
        in->format.plane_count = 1;
        return true;
    }
    return refuse(in->source.why,
                  in->options.plane_is_wish ? "the chain requires plane %c, but %s has %s"
                                            : "'--plane %c' is not in %s, which has %s",
                  name, in->source.name, y4m->stored.plane_count == 1 ? "only y" : "y, u and v");
}

bool y4m_reader_open(reader *in, const reader_options *options) {
    source *bytes = &in->source;
    y4m_reader *y4m = in->state = allocate(1, sizeof *y4m, "reading", bytes->why);
    if (!y4m) return false;
    const unsigned char *line;
    size_t count = peek_line(bytes, &line);
    size_t size = y4m_header_parse(line, count, bytes->name, &y4m->stored, bytes->why);
    if (size == 0) return false;
    source_read(bytes, NULL, size);
    in->format = y4m->stored;
    in->read = read_y4m;
    if (bytes->seekable) in->format.length = count_frames(bytes, frame_bytes(&y4m->stored));
    return !options->plane || pick_plane(in, options->plane);
}

bool y4m_reader_open_bare(reader *in, const stream_format *format) {
    y4m_reader *y4m = in->state = allocate(1, sizeof *y4m, "reading", in->source.why);
    if (!y4m) return false;
    *y4m = (y4m_reader){.stored = *format, .is_bare = true};
    in->format = *format;
    in->read = read_y4m;
    return !in->options.plane || pick_plane(in, in->options.plane);
}
