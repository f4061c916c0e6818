#include "io/read/trailer.h"

#include "base/format.h"

#include <string.h>

enum { MARK_BYTES = 12, LONGEST_HEADER_BYTES = 32, MOST_METADATA_BYTES = 1 << 28 };

/* How things start that can follow samples; '.' is any byte. Each is too long to be met by chance.
 */
static const char marks[][MARK_BYTES + 1] = {"LIST....INFO", "LIST....adtl", "id3 ....ID3.",
                                             "ID3 ....ID3.", "iXML....<...", "cue ..\0\0..\0\0",
                                             "RIFF....WAVE", "FORM....AIF."};

static bool is_name(const unsigned char *name) {
    for (int i = 0; i < 4; i++)
        if (name[i] < ' ' || name[i] > '~') return false;
    return true;
}

chunk_header parse_chunk_header(const unsigned char *bytes, size_t count, chunk_style style) {
    const size_t name_bytes = style == CHUNKS_W64 ? 16 : 4;
    const size_t size_bytes = style == CHUNKS_W64 || style == CHUNKS_CAF ? 8 : 4;
    chunk_header chunk = {.bytes = name_bytes + size_bytes};
    if (style == CHUNKS_NONE || count < chunk.bytes || (style != CHUNKS_W64 && !is_name(bytes)))
        return (chunk_header){0};
    chunk.body_bytes = style == CHUNKS_IFF || style == CHUNKS_CAF
                           ? big_endian(bytes + name_bytes, size_bytes)
                           : little_endian(bytes + name_bytes, size_bytes);
    if (style == CHUNKS_W64) chunk.body_bytes -= chunk.bytes;
    return chunk;
}

bool trailer_starts_file(source *bytes) {
    static const char *const starts[] = {"RIFF",    "RIFX",    "RF64",        "BW64", "riff",
                                         "FORM",    "caff",    ".snd",        "fLaC", "OggS",
                                         ASF_MAGIC, FLV_MAGIC, MATROSKA_MAGIC};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (source_holds(bytes, 0, starts[i])) return true;
    return false;
}

/* Of the ID3 or APE tag that starts here; or 0. */
static uint64_t tag_bytes(const unsigned char *head, size_t count) {
    if (count >= 10 && memcmp(head, "ID3", 3) == 0 && head[3] <= 4)
        return 10 + (uint64_t)(head[6] << 21 | head[7] << 14 | head[8] << 7 | head[9]);
    if (count >= 32 && memcmp(head, "APETAGEX", 8) == 0) return 32 + little_endian(head + 12, 4);
    return count >= 3 && memcmp(head, "TAG", 3) == 0 ? 128 : 0;
}

/* False at the end. */
static bool skip_zeros(source *bytes) {
    const unsigned char *ahead;
    for (size_t count; (count = source_peek(bytes, 1, &ahead)) > 0;) {
        size_t zeros = 0;
        while (zeros < count && ahead[zeros] == 0)
            zeros++;
        source_read(bytes, NULL, zeros);
        if (zeros < count) return true;
    }
    return false;
}

/* As far as there are bytes. */
static bool matches(const char *mark, const unsigned char *bytes, size_t count) {
    for (size_t i = 0; i < count && i < MARK_BYTES; i++)
        if (mark[i] != '.' && bytes[i] != (unsigned char)mark[i]) return false;
    return true;
}

static bool could_be_mark(const unsigned char *bytes, size_t count) {
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (matches(marks[i], bytes, count)) return true;
    return false;
}

trailer_kind trailer_read(source *bytes, chunk_style style) {
    while (skip_zeros(bytes)) {
        if (trailer_starts_file(bytes)) return TRAILER_ANOTHER_FILE;
        const unsigned char *head;
        const size_t count = source_peek(bytes, LONGEST_HEADER_BYTES, &head);
        const chunk_header chunk = parse_chunk_header(head, count, style);
        /* Padding need not be zeros, and metadata may have been cut off. */
        if (count < 8) break;
        if (!chunk.bytes && source_offset(bytes) % 2 && could_be_mark(head + 1, count - 1)) {
            source_read(bytes, NULL, 1);
            continue;
        }
        uint64_t size = tag_bytes(head, count);
        const bool is_known = size || could_be_mark(head, count) || memcmp(head, "data", 4) == 0 ||
                              memcmp(head, "SSND", 4) == 0;
        if (!size && chunk.bytes && (is_known || chunk.body_bytes < MOST_METADATA_BYTES))
            size = chunk.body_bytes < SIZE_MAX / 4 ? chunk.bytes + chunk.body_bytes : SIZE_MAX / 4;
        if (!size || (source_read(bytes, NULL, (size_t)size) < size && !is_known))
            return TRAILER_UNEXPLAINED;
    }
    return TRAILER_METADATA;
}

bool trailer_starts(source *bytes, chunk_style style) {
    const unsigned char *head;
    const size_t count = source_peek(bytes, style == CHUNKS_W64 ? 24 : MARK_BYTES, &head);
    const chunk_header chunk = parse_chunk_header(head, count, style);
    return chunk.bytes && is_name(head) && chunk.body_bytes < 1 << 24;
}

enum { SIEVE_BYTES = 256 };

typedef uint16_t letter_pairs __attribute__((vector_size(16)));

static uint16_t pair_of(const char *letters) {
    uint16_t pair;
    memcpy(&pair, letters, sizeof pair);
    return pair;
}

static bool any_of(letter_pairs found) {
    uint64_t halves[2];
    memcpy(halves, &found, sizeof halves);
    return halves[0] | halves[1];
}

/* Whether two letters, as start every mark, could lie at an even offset. Sound of 16 bits has none
 * below half of full scale. */
static bool sieve_finds_letters(const unsigned char bytes[SIEVE_BYTES]) {
    letter_pairs pairs, found = {0};
    for (size_t at = 0; at < SIEVE_BYTES; at += sizeof pairs) {
        memcpy(&pairs, bytes + at, sizeof pairs);
        found |= (letter_pairs)((pairs & 0xC0C0) == 0x4040);
    }
    return any_of(found);
}

/* Whether the first two letters of a mark lie at an even offset. This passes over nearly all sound,
 * on vectors. */
static bool sieve_finds_mark(const unsigned char bytes[SIEVE_BYTES]) {
    if (!sieve_finds_letters(bytes)) return false;
    letter_pairs pairs, found = {0};
    for (size_t at = 0; at < SIEVE_BYTES; at += sizeof pairs) {
        memcpy(&pairs, bytes + at, sizeof pairs);
#pragma GCC unroll 8
        for (size_t i = 0; i < COUNT_OF(marks); i++)
            found |= (letter_pairs)(pairs == pair_of(marks[i]));
    }
    return any_of(found);
}

static bool starts_mark(unsigned char letter) {
    bool starts = false;
#pragma GCC unroll 8
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        starts |= letter == (unsigned char)marks[i][0];
    return starts;
}

/* The first offset, from `at` in steps of 2, where a mark may start; or `count`. */
static size_t find_mark(const unsigned char *bytes, size_t at, size_t count, size_t peeked) {
    while (at < count) {
        const size_t end = at + SIEVE_BYTES;
        if (end <= peeked && !sieve_finds_mark(bytes + at)) at = end;
        for (; at < end && at < count; at += 2)
            if (starts_mark(bytes[at]) && could_be_mark(bytes + at, peeked - at)) return at;
    }
    return count;
}

size_t trailer_distance(source *bytes, size_t count, size_t frame_bytes) {
    const unsigned char *ahead;
    size_t peeked = source_peek(bytes, 0, &ahead);
    for (;;) {
        size_t at = find_mark(ahead, 0, count, peeked);
        if (frame_bytes % 2) at = find_mark(ahead, 1, at, peeked);
        if (at >= frame_bytes || at == count) return at;
        /* Within the first frame, so wait for enough to tell. */
        if (peeked >= at + MARK_BYTES) return 0;
        const size_t before = peeked;
        peeked = source_peek(bytes, peeked + 1, &ahead);
        if (peeked == before) return count;
    }
}
