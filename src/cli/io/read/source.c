#include "io/read/source.h"

#include "base/signals.h"
#include "io/system.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Reads of LEAST_DIRECT_BYTES or more bypass the buffer: from that size on, a system call costs
 * less than the extra copy. */
enum { BUFFER_BYTES = 64 << 10, LEAST_DIRECT_BYTES = 16 << 10, WAKE_MILLISECONDS = 50 };

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Doubles, so that memory follows the bytes that really came and not a header's claim. */
static bool grow(source *in) {
    size_t capacity = in->capacity < BUFFER_BYTES ? BUFFER_BYTES : 2 * in->capacity;
    unsigned char *larger = realloc(in->buffer, capacity);
    if (!larger) return fail(in->why, "out of memory for reading %s", in->name);
    in->buffer = larger;
    in->capacity = capacity;
    return true;
}

bool source_open(source *in, const char *path, failure *why) {
    bool standard = strcmp(path, "-") == 0;
    *in = (source){.path = path, .why = why};
    snprintf(in->name, sizeof in->name, standard ? "standard input" : "'%s'", path);
    in->descriptor =
        standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (in->descriptor < 0 || fstat(in->descriptor, &status) != 0)
        return fail(why, "cannot open %s: %s", in->name, strerror(errno));
    if (S_ISDIR(status.st_mode))
        return fail(why, "%s is a directory; name one of the files in it", in->name);
    if (isatty(in->descriptor))
        return refuse(why, "%s is a terminal; pipe the input in, or name a file", in->name);
    in->seekable = S_ISREG(status.st_mode);
    if (in->seekable) {
        in->origin = lseek(in->descriptor, 0, SEEK_CUR);
        in->size = status.st_size - in->origin;
    }
    widen_pipe(in->descriptor);
    return grow(in);
}

void source_adopt(source *in, int descriptor, const source *original, failure *why) {
    *in = (source){
        .path = original->path, .why = why, .descriptor = descriptor, .is_from_child = true};
    memcpy(in->name, original->name, sizeof in->name);
}

void source_close(source *in) {
    if (in->path && in->descriptor >= 0) close(in->descriptor);
    free(in->buffer);
    *in = (source){0};
}

void source_append_path(const source *in, failure *why) {
    failure_append_shell_word(why, strcmp(in->path, "-") == 0 ? "FILE" : in->path);
}

/* False if a pipe is to be read no more. */
static bool wait_for_pipe(const source *in) {
    struct pollfd pipe = {.fd = in->descriptor, .events = POLLIN};
    while (in->stops && !*in->stops && !signals_interrupted() &&
           poll(&pipe, 1, WAKE_MILLISECONDS) == 0)
        continue;
    return in->is_from_child || !(signals_interrupted() || (in->stops && *in->stops));
}

/* One read from the system. 0 means the end, or a failure. */
static size_t fetch(source *in, int64_t offset, void *bytes, size_t count) {
    while (!in->ended && (in->seekable || wait_for_pipe(in))) {
        ssize_t got = in->seekable ? pread(in->descriptor, bytes, count, in->origin + offset)
                                   : read(in->descriptor, bytes, count);
        if (got > 0 || (got == 0 && in->seekable)) return (size_t)got;
        if (got < 0 && errno == EINTR) continue;
        if (got < 0)
            failure_set(in->why, FAILURE_OTHER, "cannot read %s: %s", in->name, strerror(errno));
        in->ended = true;
    }
    return 0;
}

static void drop_consumed(source *in) {
    memmove(in->buffer, in->buffer + in->cursor, in->filled - in->cursor);
    in->buffer_offset += (int64_t)in->cursor;
    in->filled -= in->cursor;
    in->cursor = 0;
}

size_t source_peek(source *in, size_t count, const unsigned char **bytes) {
    while (in->filled - in->cursor < count) {
        if (in->cursor > 0) drop_consumed(in);
        if (in->filled == in->capacity && !grow(in)) break;
        size_t got = fetch(in, in->buffer_offset + (int64_t)in->filled, in->buffer + in->filled,
                           in->capacity - in->filled);
        if (got == 0) break;
        in->filled += got;
    }
    *bytes = in->buffer + in->cursor;
    return in->filled - in->cursor;
}

bool source_holds(source *in, size_t offset, const char *text) {
    const unsigned char *ahead;
    const size_t end = offset + strlen(text);
    return source_peek(in, end, &ahead) >= end && memcmp(ahead + offset, text, end - offset) == 0;
}

static size_t read_past_buffer(source *in, unsigned char *bytes, size_t count) {
    if (in->cursor > 0) drop_consumed(in);
    size_t got = fetch(in, in->buffer_offset, bytes, count);
    in->buffer_offset += (int64_t)got;
    return got;
}

static size_t read_through_buffer(source *in, unsigned char *bytes, size_t count) {
    const unsigned char *ahead;
    size_t got = smaller(source_peek(in, 1, &ahead), count);
    if (bytes) memcpy(bytes, ahead, got);
    in->cursor += got;
    return got;
}

size_t source_read(source *in, void *bytes, size_t count) {
    if (!bytes && in->seekable) {
        const int64_t start = source_offset(in);
        if (source_seek(in, start + (int64_t)count)) return count;
        if (start < in->size && source_seek(in, in->size)) return (size_t)(in->size - start);
    }
    size_t done = 0;
    while (done < count) {
        unsigned char *to = bytes ? (unsigned char *)bytes + done : NULL;
        /* Even for a short rest: to refill the buffer would put the next read through it too. */
        bool direct = to && in->cursor == in->filled && count >= LEAST_DIRECT_BYTES;
        size_t got = direct ? read_past_buffer(in, to, count - done)
                            : read_through_buffer(in, to, count - done);
        if (got == 0) break;
        done += got;
    }
    return done;
}

size_t source_items_ready(source *in, size_t item_bytes, size_t most) {
    if (in->seekable || most == 1) return most;
    const unsigned char *ahead;
    size_t items = source_peek(in, smaller(item_bytes, BUFFER_BYTES), &ahead) / item_bytes;
    return items ? smaller(items, most) : 1;
}

int64_t source_offset(const source *in) {
    return in->buffer_offset + (int64_t)in->cursor;
}

bool source_seek(source *in, int64_t offset) {
    if (offset >= in->buffer_offset && offset - in->buffer_offset <= (int64_t)in->filled) {
        in->cursor = (size_t)(offset - in->buffer_offset);
        return true;
    }
    if (!in->seekable || offset < 0 || offset > in->size) return false;
    in->buffer_offset = offset;
    in->cursor = in->filled = 0;
    return true;
}

size_t source_read_at(source *in, int64_t offset, void *bytes, size_t count) {
    size_t done = 0;
    for (size_t got = 1; got > 0 && done < count; done += got)
        got = fetch(in, offset + (int64_t)done, (unsigned char *)bytes + done, count - done);
    return done;
}

static bool copy_to_scratch(source *in) {
    FILE *scratch = open_scratch_file(in->why);
    if (!scratch) return false;
    int64_t start = source_offset(in);
    const unsigned char *ahead;
    for (size_t got; !ferror(scratch) && (got = source_peek(in, 1, &ahead)) > 0; in->cursor += got)
        fwrite(ahead, 1, got, scratch);
    bool copied = check_scratch_file(scratch, in->why) &&
                  (dup2(fileno(scratch), in->descriptor) >= 0 ||
                   fail(in->why, "cannot keep a copy of %s: %s", in->name, strerror(errno)));
    fclose(scratch);
    in->size = source_offset(in);
    in->origin = -start;
    in->seekable = true;
    in->ended = false;
    return copied && source_seek(in, start);
}

bool source_make_seekable(source *in) {
    return in->seekable || copy_to_scratch(in);
}

bool source_make_whole_file(source *in) {
    return (in->seekable && in->origin == 0) || copy_to_scratch(in);
}

bool source_can_restart(const source *in) {
    return in->seekable && in->origin >= 0;
}
