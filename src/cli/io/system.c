#define _GNU_SOURCE /* for F_SETPIPE_SZ */
#include "io/system.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *scratch_directory(void) {
    const char *directory = getenv("TMPDIR");
    return directory && *directory ? directory : "/tmp";
}

static bool fail_scratch(failure *why) {
    return fail(why, "cannot write a scratch file in '%s': %s; set TMPDIR to another directory",
                scratch_directory(), strerror(errno));
}

FILE *open_scratch_file(failure *why) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/pulsepool-XXXXXX", scratch_directory());
    int descriptor = mkstemp(path);
    FILE *scratch = descriptor < 0 ? NULL : fdopen(descriptor, "w+b");
    if (!scratch) fail_scratch(why);
    if (descriptor >= 0) unlink(path);
    if (descriptor >= 0 && !scratch) close(descriptor);
    return scratch;
}

bool check_scratch_file(FILE *scratch, failure *why) {
    return (!ferror(scratch) && fflush(scratch) == 0) || fail_scratch(why);
}

bool write_fully(int descriptor, const void *bytes, size_t count) {
    for (size_t done = 0; done < count;) {
        const ssize_t written = write(descriptor, (const char *)bytes + done, count - done);
        if (written < 0 && errno != EINTR) return false;
        if (written > 0) done += (size_t)written;
    }
    return true;
}

void widen_pipe(int descriptor) {
#ifdef F_SETPIPE_SZ
    fcntl(descriptor, F_SETPIPE_SZ, 1 << 20);
#else
    (void)descriptor;
#endif
}
