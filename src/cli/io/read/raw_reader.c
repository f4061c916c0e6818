/* Frames with no header, in the machine's byte order. */
#include "io/read/reader.h"

static size_t read_raw(reader *in, unsigned char *const planes[], size_t room) {
    size_t bytes_each = frame_bytes(&in->format);
    size_t wanted = source_items_ready(&in->source, bytes_each, room);
    size_t got = source_read(&in->source, planes[0], wanted * bytes_each);
    size_t frames = got / bytes_each, rest = got % bytes_each;
    if (rest != 0 && in->source.why->kind == FAILURE_NONE) {
        reader_fail_truncated(in, in->frames_read + (int64_t)frames, UNKNOWN_LENGTH);
        failure_append(in->source.why,
                       ", then %zu of the %zu bytes of another; are --dtype and --shape right?",
                       rest, bytes_each);
    }
    return frames;
}

void raw_reader_open_as(reader *in, const stream_format *format) {
    in->format = *format;
    in->read = read_raw;
}

bool raw_reader_open(reader *in, const reader_options *options) {
    stream_format format = format_of_frames(options->dtype, options->rank, options->shape);
    if (in->source.seekable) format.length = in->source.size / (int64_t)frame_bytes(&format);
    raw_reader_open_as(in, &format);
    return true;
}
