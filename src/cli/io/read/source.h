/* The bytes of an input: a file or a pipe, buffered, with look-ahead. */
#ifndef CLI_IO_READ_SOURCE_H
#define CLI_IO_READ_SOURCE_H

#include "base/failure.h"

#include <stdatomic.h>
#include <stdint.h>

/* The most of a header that is held in memory, with its cover art. */
enum { MOST_HEAD_BYTES = 64 << 20 };

typedef struct source {
    const char *path;            /* as typed; "-" is standard input */
    char name[FILE_LABEL_BYTES]; /* for messages: the path in quotes, or "standard input" */
    failure *why;                /* where this source and its reader put what goes wrong */
    int descriptor;
    bool seekable;
    int64_t size;   /* if seekable */
    int64_t origin; /* where in the file our offset 0 lies: standard input may start anywhere */
    unsigned char *buffer;
    size_t capacity, cursor, filled;
    int64_t buffer_offset;    /* of buffer[0] */
    bool ended;               /* a pipe has closed, or reading has failed */
    bool is_from_child;       /* it outlasts an interrupt, which ends what the child is fed */
    const atomic_bool *stops; /* ends a wait on a thread that no signal wakes; or NULL */
} source;

/* Call source_close whether this succeeds or not. */
bool source_open(source *in, const char *path, failure *why);
void source_close(source *in);

/* Takes over the pipe on which a child gives what it makes of `original`, whose name it keeps. */
void source_adopt(source *in, int descriptor, const source *original, failure *why);

/* Adds its path to a command that a failure suggests; FILE for standard input. */
void source_append_path(const source *in, failure *why);

/* Waits until `count` bytes lie ahead, or the input ends. Returns how many do, which may be more.
 * They are valid until the next call. */
size_t source_peek(source *in, size_t count, const unsigned char **bytes);

/* Whether `text` lies `offset` bytes ahead. */
bool source_holds(source *in, size_t offset, const char *text);

/* Returns fewer than `count` only at the end. With NULL for `bytes`, skips them. */
size_t source_read(source *in, void *bytes, size_t count);

/* How many items to read next, from 1 to `most`, so as not to wait for more than the first. */
size_t source_items_ready(source *in, size_t item_bytes, size_t most);

int64_t source_offset(const source *in);

/* A pipe can only move within what is buffered. */
bool source_seek(source *in, int64_t offset);

/* Reads from a seekable source without moving in it. */
size_t source_read_at(source *in, int64_t offset, void *bytes, size_t count);

/* Copies the rest of a pipe to a scratch file, so that it can seek. Offsets keep their meaning. */
bool source_make_seekable(source *in);

/* Likewise, before anything is consumed, and so that its descriptor is a file of just its bytes. */
bool source_make_whole_file(source *in);

/* Whether it can go back to its first byte. */
bool source_can_restart(const source *in);

static inline uint64_t little_endian(const unsigned char *bytes, size_t count) {
    uint64_t value = 0;
    while (count > 0)
        value = value << 8 | bytes[--count];
    return value;
}

static inline uint64_t big_endian(const unsigned char *bytes, size_t count) {
    uint64_t value = 0;
    for (size_t i = 0; i < count; i++)
        value = value << 8 | bytes[i];
    return value;
}

#endif
