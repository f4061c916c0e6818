#include "io/audio_input.h"

#include <stdio.h>
#include <string.h>

/* Of a pipe, for headers with cover art. */
enum { MOST_KEPT_BYTES = 64 << 20 };

static sf_count_t input_size(void *user) {
    return ((audio_input *)user)->size;
}

static sf_count_t input_tell(void *user) {
    return ((audio_input *)user)->position;
}

static sf_count_t input_seek(sf_count_t offset, int whence, void *user) {
    audio_input *in = user;
    sf_count_t from = whence == SEEK_CUR ? in->position : whence == SEEK_END ? in->size : 0;
    if ((whence == SEEK_END && in->hides_end) || __builtin_add_overflow(from, offset, &offset) ||
        offset < 0 || offset > 2 * AUDIO_ENDLESS_BYTES)
        return -1;
    return in->position = offset;
}

/* A parser jumps over the samples to see what follows them. On a pipe it is told that nothing
 * does, since following it would mean waiting for the whole stream. */
static size_t read_kept_head(audio_input *in, void *bytes, size_t count) {
    size_t skipped = (size_t)(in->start + in->position - source_offset(in->source));
    const unsigned char *head;
    bool is_here = source_peek(in->source, 0, &head) >= skipped + count;
    if (!is_here && (in->position > in->reached || skipped + count > MOST_KEPT_BYTES)) {
        if (in->jump == 0) in->jump = in->position;
        return 0;
    }
    size_t kept = source_peek(in->source, skipped + (in->gives_short ? 1 : count), &head);
    if (kept <= skipped) return 0;
    if (count > kept - skipped) count = kept - skipped;
    memcpy(bytes, head + skipped, count);
    if (in->position + (int64_t)count > in->reached) in->reached = in->position + (int64_t)count;
    return count;
}

static size_t read_onward(audio_input *in, void *bytes, size_t count) {
    if (!source_seek(in->source, in->start + in->position)) return 0;
    if (in->gives_short) count = source_items_ready(in->source, 1, count);
    return source_read(in->source, bytes, count);
}

/* Turns the big-endian -1 into a huge size that is still within AUDIO_ENDLESS_BYTES. */
static void close_open_size(const audio_input *in, unsigned char *bytes, size_t count) {
    static const unsigned char top[] = {0x00, 0x7F};
    for (int64_t i = 0; i < (int64_t)sizeof top; i++) {
        int64_t at = in->open_size + i - in->position;
        if (at >= 0 && at < (int64_t)count) bytes[at] = top[i];
    }
}

static sf_count_t input_read(void *bytes, sf_count_t count, void *user) {
    audio_input *in = user;
    if (count <= 0) return 0;
    size_t got = in->parsing && !in->source->seekable ? read_kept_head(in, bytes, (size_t)count)
                                                      : read_onward(in, bytes, (size_t)count);
    if (in->open_size) close_open_size(in, bytes, got);
    if (in->pages) ogg_pages_follow(in->pages, in->position, bytes, got);
    in->position += (int64_t)got;
    return (sf_count_t)got;
}

int64_t find_open_caf_size(source *bytes) {
    enum { FILE_HEADER = 8, TYPE = 4, CHUNK_HEADER = 12 };
    const unsigned char *head;
    for (size_t at = FILE_HEADER;
         source_peek(bytes, at + CHUNK_HEADER, &head) >= at + CHUNK_HEADER;) {
        uint64_t size = 0;
        for (int i = TYPE; i < CHUNK_HEADER; i++)
            size = size << 8 | head[at + (size_t)i];
        if (memcmp(head + at, "data", TYPE) == 0)
            return size == UINT64_MAX ? (int64_t)at + TYPE : 0;
        if (size > MOST_KEPT_BYTES || at + size > MOST_KEPT_BYTES) break;
        at += CHUNK_HEADER + (size_t)size;
    }
    return 0;
}

SNDFILE *audio_input_open(audio_input *in, SF_INFO *info) {
    static SF_VIRTUAL_IO callbacks = {
        .get_filelen = input_size, .seek = input_seek, .read = input_read, .tell = input_tell};
    const SF_INFO asked = *info;
    for (;;) {
        *info = asked;
        in->position = in->jump = 0;
        in->parsing = true;
        SNDFILE *file = sf_open_virtual(&callbacks, SFM_READ, info, in);
        in->parsing = false;
        if (file || in->jump <= in->reached || in->jump > MOST_KEPT_BYTES) return file;
        in->reached = in->jump; /* that jump was within the header, so allow it */
    }
}
