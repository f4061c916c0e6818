/* The bytes of an output. A file is written under a temporary name, and takes its own name only
 * when it is whole. Standard output, pipes and devices are written directly. */
#ifndef CLI_IO_WRITE_SINK_H
#define CLI_IO_WRITE_SINK_H

#include "base/failure.h"

#include <limits.h>
#include <stdint.h>
#include <stdio.h>

typedef struct sink {
    char name[FILE_LABEL_BYTES]; /* for messages: the path in quotes, or "standard output" */
    failure *why;                /* where this sink and its writer put what goes wrong */
    FILE *file;
    bool seekable;  /* it is a temporary file */
    bool rewinds;   /* that, or standard output that is redirected to a file */
    int64_t origin; /* where our first byte lies in that file */
    bool has_failed;
    bool replaces;            /* `target` exists */
    char target[PATH_MAX];    /* with symbolic links resolved */
    char temporary[PATH_MAX]; /* "" unless there is one to remove */
} sink;

/* "-" is standard output. Call sink_close whether this succeeds or not. */
bool sink_open(sink *out, const char *path, failure *why);

/* Takes over an open descriptor, for a sink that has only its `name` and its `why`. */
bool sink_adopt(sink *out, int descriptor);

/* Removes a file that was not published. */
void sink_close(sink *out);

bool sink_write(sink *out, const void *bytes, size_t count);

/* Moves in a sink that rewinds. */
bool sink_seek(sink *out, int64_t offset);

/* Fails if anything written to `file` was lost. Call it before errno can change. */
bool sink_check(sink *out);

bool sink_flush(sink *out);

/* Flushes a pipe or a device, so that its reader gets each pulse at once. */
bool sink_end_pulse(sink *out);

/* Flushes and closes the output. A file keeps its temporary name until sink_publish. */
bool sink_complete(sink *out);

/* After a write to a temporary file has failed, drops what is still buffered and opens the file
 * again, for reading too. `bytes` is how many of them reached it. */
bool sink_reopen(sink *out, int64_t *bytes);

/* Ends a reopened file after `bytes`, and moves to its start. */
bool sink_cut(sink *out, int64_t bytes);

bool sink_publish(sink *out);

/* Publishes an incomplete result without replacing anything: as NAME.partial.EXT if its own name
 * is taken or `marked` is set. `target` is then where it went. */
bool sink_publish_partial(sink *out, bool marked);

/* Fails if the folder that `path` names does not exist. Nothing is touched. */
bool sink_check_folder(const char *path, failure *why);

/* Whether `path` is something other than a file: "-", a pipe, a device. */
bool sink_is_stream(const char *path);

#endif
