/* The bytes of an input: a file or a pipe, buffered, with look-ahead. */
#ifndef CLI_IO_SOURCE_H
#define CLI_IO_SOURCE_H

#include "base/failure.h"

#include <stdint.h>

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
    int64_t buffer_offset; /* of buffer[0] */
    bool ended;            /* a pipe has closed, or reading has failed */
} source;

/* Call source_close whether this succeeds or not. */
bool source_open(source *in, const char *path, failure *why);
void source_close(source *in);

/* Adds its path to a command that a failure suggests; FILE for standard input. */
void source_append_path(const source *in, failure *why);

/* Waits until `count` bytes lie ahead, or the input ends. Returns how many do, which may be more.
 * They are valid until the next call. */
size_t source_peek(source *in, size_t count, const unsigned char **bytes);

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

#endif
