/* Small services of the operating system that sources and sinks share. */
#ifndef CLI_IO_SYSTEM_H
#define CLI_IO_SYSTEM_H

#include "base/failure.h"

#include <stdio.h>

/* A file without a name, in $TMPDIR or /tmp. */
FILE *open_scratch_file(failure *why);

/* Flushes it, and fails if anything was not written. */
bool check_scratch_file(FILE *scratch, failure *why);

/* False if the other end has closed, or on any other error. */
bool write_fully(int descriptor, const void *bytes, size_t count);

/* Lets a pipe hold more where the system can, so that a video frame takes fewer context switches.
 * Does nothing to other files. */
void widen_pipe(int descriptor);

#endif
