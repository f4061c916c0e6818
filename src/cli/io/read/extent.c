#define _GNU_SOURCE /* for memmem */
#include "io/read/extent.h"

#include "base/format.h"
#include "io/read/trailer.h"
#include "io/system.h"

#include <string.h>

typedef struct extent {
    uint64_t bytes;     /* up to the end of the frames; 0 if it is not stated */
    chunk_style chunks; /* of the metadata that may follow */
    bool is_sound;      /* in one chunk, at whose end ffmpeg stops */
} extent;

bool is_placeholder_size(uint64_t bytes) {
    static const uint64_t limits[] = {0x7F000000, 0x80000000, 0x100000000};
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        if (bytes <= limits[i] && bytes >= limits[i] - 0x20000) return true;
    return bytes > UINT64_C(1) << 48;
}

static uint64_t end_of(size_t start, uint64_t size) {
    return size == 0 || is_placeholder_size(size) ? 0 : start + size;
}

static extent of_data_chunk(source *bytes, size_t at, chunk_style style) {
    const size_t header_bytes = style == CHUNKS_CAF ? 12 : 8;
    const unsigned char *head;
    while (at < MOST_HEAD_BYTES &&
           source_peek(bytes, at + header_bytes, &head) >= at + header_bytes) {
        const chunk_header chunk = parse_chunk_header(head + at, header_bytes, style);
        if (memcmp(head + at, "data", 4) == 0)
            return (extent){end_of(at + header_bytes, chunk.body_bytes), style, true};
        if (!chunk.bytes || chunk.body_bytes > MOST_HEAD_BYTES) break;
        at += header_bytes + (size_t)chunk.body_bytes;
        if (style == CHUNKS_RIFF) at += at % 2;
    }
    return (extent){0};
}

/* The header object is followed by the data object. Each has a 16-byte name, and then its size. */
static extent of_asf(source *bytes) {
    enum { OBJECT_HEADER = 24, EMPTY_DATA_OBJECT = 50 };
    const unsigned char *head;
    if (source_peek(bytes, OBJECT_HEADER, &head) < OBJECT_HEADER) return (extent){0};
    const uint64_t header_bytes = little_endian(head + 16, 8);
    if (header_bytes > MOST_HEAD_BYTES) return (extent){0};
    const size_t data = (size_t)header_bytes;
    if (source_peek(bytes, data + OBJECT_HEADER, &head) < data + OBJECT_HEADER) return (extent){0};
    const uint64_t size = little_endian(head + data + 16, 8);
    return (extent){.bytes = size > EMPTY_DATA_OBJECT ? end_of(data, size) : 0,
                    .chunks = CHUNKS_W64};
}

/* Moves `at` past an element's 4-byte name and its size, whose leading zeros count its bytes. 0 for
 * a size of all ones, which is unknown. */
static uint64_t ebml_size(source *bytes, size_t *at) {
    const unsigned char *head;
    const size_t start = *at + 4;
    if (source_peek(bytes, start + 8, &head) < start + 8 || head[start] == 0) return 0;
    size_t count = 1;
    while (head[start] >> (8 - count) == 0)
        count++;
    const uint64_t all_ones = (UINT64_C(1) << 7 * count) - 1;
    const uint64_t size = big_endian(head + start, count) & all_ones;
    *at = start + count;
    return size == all_ones ? 0 : size;
}

static extent of_matroska(source *bytes) {
    size_t at = 0;
    const uint64_t header_bytes = ebml_size(bytes, &at);
    if (header_bytes > MOST_HEAD_BYTES) return (extent){0};
    at += (size_t)header_bytes;
    if (!source_holds(bytes, at, "\x18\x53\x80\x67")) return (extent){0};
    const uint64_t segment_bytes = ebml_size(bytes, &at);
    return (extent){.bytes = end_of(at, segment_bytes)};
}

/* The first tag is a script of named values. */
static extent of_flv(source *bytes) {
    enum { FIRST_TAG = 13, TAG_HEADER = 11 };
    static const char key[] = "\0\10filesize"; /* its terminator is the mark of a number */
    const unsigned char *head;
    if (source_peek(bytes, FIRST_TAG + TAG_HEADER, &head) < FIRST_TAG + TAG_HEADER)
        return (extent){0};
    const size_t end = FIRST_TAG + TAG_HEADER + (size_t)big_endian(head + FIRST_TAG + 1, 3);
    if (source_peek(bytes, end, &head) < end) return (extent){0};
    const unsigned char *found = memmem(head, end - sizeof(double), key, sizeof key);
    const uint64_t bits = found ? big_endian(found + sizeof key, sizeof(double)) : 0;
    double size;
    memcpy(&size, &bits, sizeof size);
    return (extent){.bytes = size > (double)end && size < 0x1p48 ? (uint64_t)size : 0};
}

static extent of_riff(source *bytes) {
    const unsigned char *head;
    if (source_holds(bytes, 8, "WAVE")) return of_data_chunk(bytes, 12, CHUNKS_RIFF);
    if (!source_holds(bytes, 8, "AVI")) return (extent){0};
    source_peek(bytes, 0, &head);
    return (extent){.bytes = end_of(8, little_endian(head + 4, 4))};
}

static extent peek_extent(source *bytes) {
    if (source_holds(bytes, 0, "RIFF")) return of_riff(bytes);
    if (source_holds(bytes, 0, "caff")) return of_data_chunk(bytes, 8, CHUNKS_CAF);
    if (source_holds(bytes, 0, ASF_MAGIC)) return of_asf(bytes);
    if (source_holds(bytes, 0, MATROSKA_MAGIC)) return of_matroska(bytes);
    if (source_holds(bytes, 0, FLV_MAGIC)) return of_flv(bytes);
    return (extent){0};
}

bool extent_is_open_ended(source *bytes) {
    const extent declared = peek_extent(bytes);
    return declared.is_sound && declared.bytes == 0;
}

/* Returns how many are missing, because the input or the taker has ended. */
static uint64_t pass_on(source *bytes, uint64_t count, int descriptor) {
    if (descriptor < 0) {
        const uint64_t left = (uint64_t)(bytes->size - source_offset(bytes));
        const uint64_t skipped = count < left ? count : left;
        source_seek(bytes, source_offset(bytes) + (int64_t)skipped);
        return count - skipped;
    }
    const unsigned char *ahead;
    for (size_t ready; count > 0 && (ready = source_peek(bytes, 1, &ahead)) > 0; count -= ready) {
        if (ready > count) ready = (size_t)count;
        if (!write_fully(descriptor, ahead, ready)) break;
        source_read(bytes, NULL, ready);
    }
    return count;
}

ending extent_follow(source *bytes, int descriptor) {
    extent declared = peek_extent(bytes);
    const unsigned char *ahead;
    while (declared.bytes > 0) {
        if (pass_on(bytes, declared.bytes, descriptor) > 0)
            return source_peek(bytes, 1, &ahead) == 0 ? ENDS_EARLY : ENDS_WELL;
        if (declared.chunks != CHUNKS_NONE) {
            const trailer_kind rest = trailer_read(bytes, declared.chunks);
            return rest == TRAILER_ANOTHER_FILE                       ? ENDS_BEFORE_ANOTHER_FILE
                   : rest == TRAILER_UNEXPLAINED && declared.is_sound ? ENDS_BEFORE_MORE_SOUND
                                                                      : ENDS_WELL;
        }
        /* An AVI of over 1 GiB goes on in further parts. */
        const bool goes_on = source_holds(bytes, 8, "AVIX");
        if (!goes_on && trailer_starts_file(bytes)) return ENDS_BEFORE_ANOTHER_FILE;
        declared = goes_on ? of_riff(bytes) : (extent){0};
    }
    pass_on(bytes, UINT64_MAX, descriptor);
    return ENDS_WELL;
}
