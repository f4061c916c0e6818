#include "io/write/sink.h"

#include "base/signals.h"
#include "base/words.h"
#include "io/file_identity.h"
#include "io/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_PARTIAL_NAMES = 1000 };

static bool fail_with_errno(sink *out) {
    out->has_failed = true;
    if (errno == EPIPE || (errno == EINTR && signals_interrupted()))
        failure_set(out->why, FAILURE_QUIET, "nobody reads %s", out->name);
    return fail(out->why, "cannot write %s: %s", out->name, strerror(errno));
}

static bool same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* True for "-", and for any other name of the same file, such as /dev/stdout. If that is redirected
 * to a file, it must be written in place and not replaced by a rename. */
static bool is_standard_output(const char *path) {
    struct stat named, standard;
    return strcmp(path, "-") == 0 ||
           (stat(path, &named) == 0 && fstat(STDOUT_FILENO, &standard) == 0 &&
            same_file(&named, &standard));
}

bool sink_is_stream(const char *path) {
    struct stat status;
    return is_standard_output(path) || (stat(path, &status) == 0 && !S_ISREG(status.st_mode));
}

bool sink_check_folder(const char *path, failure *why) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", (int)(path_own_name(path) - path), path);
    if (!folder[0] || access(folder, F_OK) == 0 || errno != ENOENT) return true;
    failure_set(why, FAILURE_OTHER, "cannot write '%s': No such folder; make it with mkdir -p -- ",
                path);
    failure_append_shell_word(why, folder);
    return false;
}

bool sink_adopt(sink *out, int descriptor) {
    out->file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (!out->file) {
        fail_with_errno(out);
        if (descriptor >= 0) close(descriptor);
        return false;
    }
    widen_pipe(descriptor);
    return true;
}

static mode_t new_file_mode(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* Beside the target, because a rename cannot cross file systems. */
static bool open_temporary(sink *out, const char *path) {
    struct stat existing;
    out->replaces = stat(path, &existing) == 0;
    if ((out->replaces ? access(path, W_OK) != 0 : errno != ENOENT) ||
        !follow_links(path, out->target))
        return fail_with_errno(out);
    snprintf(out->temporary, sizeof out->temporary, "%.*s.pulsepool-XXXXXX",
             (int)(path_own_name(out->target) - out->target), out->target);
    signals_guard_file(out->temporary);
    int descriptor = mkstemp(out->temporary);
    if (descriptor < 0) out->temporary[0] = '\0';
    out->seekable = out->rewinds = true;
    if (!sink_adopt(out, descriptor)) return false;
    /* Some file systems have no modes, and the output is good without. */
    fchmod(descriptor, out->replaces ? existing.st_mode & 0777 : new_file_mode());
    return true;
}

static bool open_standard_output(sink *out) {
    struct stat status;
    out->origin = lseek(STDOUT_FILENO, 0, SEEK_CUR);
    out->rewinds = fstat(STDOUT_FILENO, &status) == 0 && S_ISREG(status.st_mode) &&
                   out->origin >= 0 && !(fcntl(STDOUT_FILENO, F_GETFL) & O_APPEND);
    return sink_adopt(out, dup(STDOUT_FILENO));
}

bool sink_open(sink *out, const char *path, failure *why) {
    *out = (sink){.why = why};
    snprintf(out->name, sizeof out->name, strcmp(path, "-") ? "'%s'" : "standard output", path);
    if (is_standard_output(path)) return open_standard_output(out);
    return sink_is_stream(path) ? sink_adopt(out, open(path, O_WRONLY)) : open_temporary(out, path);
}

void sink_close(sink *out) {
    if (out->file) fclose(out->file);
    if (out->temporary[0]) unlink(out->temporary);
    signals_release_file(out->temporary);
    out->file = NULL;
    out->temporary[0] = '\0';
}

bool sink_check(sink *out) {
    return !ferror(out->file) || fail_with_errno(out);
}

bool sink_write(sink *out, const void *bytes, size_t count) {
    fwrite(bytes, 1, count, out->file);
    return sink_check(out);
}

bool sink_seek(sink *out, int64_t offset) {
    return fseeko(out->file, out->origin + offset, SEEK_SET) == 0 || fail_with_errno(out);
}

bool sink_flush(sink *out) {
    fflush(out->file);
    return sink_check(out);
}

bool sink_end_pulse(sink *out) {
    return out->seekable ? sink_check(out) : sink_flush(out);
}

bool sink_complete(sink *out) {
    if (!sink_flush(out)) return false;
    /* Otherwise a power cut could lose the old file and the new one together. */
    if (out->replaces && fsync(fileno(out->file)) != 0 && errno != EINVAL)
        return fail_with_errno(out);
    FILE *file = out->file;
    out->file = NULL;
    return fclose(file) == 0 || fail_with_errno(out);
}

bool sink_reopen(sink *out, int64_t *bytes) {
    /* Measured first: closing may write the buffer after all, with a gap before it. */
    struct stat status;
    if (stat(out->temporary, &status) != 0) return fail_with_errno(out);
    *bytes = status.st_size;
    if (out->file) fclose(out->file);
    out->file = fopen(out->temporary, "r+b");
    return out->file || fail_with_errno(out);
}

bool sink_cut(sink *out, int64_t bytes) {
    return (ftruncate(fileno(out->file), bytes) == 0 || fail_with_errno(out)) && sink_seek(out, 0);
}

bool sink_publish(sink *out) {
    if (!out->seekable) return true;
    if (rename(out->temporary, out->target) != 0) return fail_with_errno(out);
    out->temporary[0] = '\0';
    return true;
}

/* Attempt 0 is the target itself; then come NAME.partial.EXT, NAME.partial2.EXT and so on. */
static bool partial_name(const char *target, int attempt, char name[PATH_MAX]) {
    const char *extension = path_extension(target);
    int stem = (int)(strlen(target) - strlen(extension)) - (*extension != '\0');
    char mark[32] = "";
    if (attempt > 0) snprintf(mark, sizeof mark, attempt > 1 ? ".partial%d" : ".partial", attempt);
    errno = ENAMETOOLONG;
    return snprintf(name, PATH_MAX, "%.*s%s%s", stem, target, mark, target + stem) < PATH_MAX;
}

bool sink_publish_partial(sink *out, bool marked) {
    if (!out->seekable) return true;
    char name[PATH_MAX];
    for (int attempt = marked; attempt < MAX_PARTIAL_NAMES; attempt++) {
        if (!partial_name(out->target, attempt, name)) break;
        int reserved = open(name, O_WRONLY | O_CREAT | O_EXCL, 0600);
        if (reserved >= 0) {
            close(reserved);
            memcpy(out->target, name, sizeof name);
            return sink_publish(out);
        }
        if (errno != EEXIST) break;
    }
    return fail_with_errno(out);
}
