#include "io/read/audio_input.h"

#include <stdio.h>
#include <string.h>

static sf_count_t input_size(void *user) {
    return ((audio_input *)user)->size;
}

static sf_count_t input_tell(void *user) {
    return ((audio_input *)user)->position;
}

static sf_count_t input_seek(sf_count_t offset, int whence, void *user) {
    audio_input *in = user;
    sf_count_t from = whence == SEEK_CUR ? in->position : whence == SEEK_END ? in->size : 0;
    if (__builtin_add_overflow(from, offset, &offset) || offset < 0 ||
        offset > 2 * AUDIO_ENDLESS_BYTES)
        return -1;
    return in->position = offset;
}

/* A parser jumps over the samples to see what follows them. On a pipe it is told that nothing
 * does, since following it would mean waiting for the whole stream. */
static size_t read_kept_head(audio_input *in, void *bytes, size_t count) {
    size_t skipped = (size_t)(in->start + in->position - source_offset(in->source));
    const unsigned char *head;
    bool is_here = source_peek(in->source, 0, &head) >= skipped + count;
    if (!is_here && (in->position > in->reached || skipped + count > MOST_HEAD_BYTES)) {
        if (in->jump == 0) in->jump = in->position;
        return 0;
    }
    size_t kept = source_peek(in->source, skipped + count, &head);
    if (kept <= skipped) return 0;
    if (count > kept - skipped) count = kept - skipped;
    memcpy(bytes, head + skipped, count);
    if (in->position + (int64_t)count > in->reached) in->reached = in->position + (int64_t)count;
    return count;
}

static size_t read_onward(audio_input *in, void *bytes, size_t count) {
    if (!source_seek(in->source, in->start + in->position)) return 0;
    return source_read(in->source, bytes, count);
}

static sf_count_t input_read(void *bytes, sf_count_t count, void *user) {
    audio_input *in = user;
    if (in->end && count > in->end - in->position) count = in->end - in->position;
    if (count <= 0) return 0;
    size_t got = in->parsing && !in->source->seekable ? read_kept_head(in, bytes, (size_t)count)
                                                      : read_onward(in, bytes, (size_t)count);
    in->position += (int64_t)got;
    return (sf_count_t)got;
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
        if (file || in->jump <= in->reached || in->jump > MOST_HEAD_BYTES) return file;
        in->reached = in->jump; /* that jump was within the header, so allow it */
    }
}

bool audio_input_recognises(source *bytes) {
    const unsigned char *head;
    source only_head = *bytes;
    only_head.ended = true;
    only_head.capacity = SIZE_MAX; /* so that the buffer, which is borrowed, never moves */
    audio_input in = {.source = &only_head, .size = (int64_t)source_peek(bytes, 0, &head)};
    SNDFILE *file = audio_input_open(&in, &(SF_INFO){0});
    if (file) sf_close(file);
    return file || sf_error(NULL) != SF_ERR_UNRECOGNISED_FORMAT;
}
