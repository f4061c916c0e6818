#define _GNU_SOURCE /* for memfd_create */
#include "io/ffmpeg.h"

#include "io/system.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

enum { MOST_ARGUMENTS = 128, STANDARD_STREAMS = 3, REASON_LINES = 3 };

PRINTF_LIKE(2, 0)
static void add_text(ffmpeg_command *command, const char *format, va_list values) {
    const size_t room = sizeof command->text - command->bytes;
    const int bytes = vsnprintf(command->text + command->bytes, room, format, values);
    if (bytes < 0 || (size_t)bytes >= room)
        command->is_too_long = true;
    else
        command->bytes += (size_t)bytes + 1;
}

void ffmpeg_add(ffmpeg_command *command, const char *format, ...) {
    size_t at = command->bytes;
    va_list values;
    va_start(values, format);
    add_text(command, format, values);
    va_end(values);
    for (; at < command->bytes; at++)
        if (command->text[at] == ' ') command->text[at] = '\0';
}

void ffmpeg_add_one(ffmpeg_command *command, const char *format, ...) {
    va_list values;
    va_start(values, format);
    add_text(command, format, values);
    va_end(values);
}

static bool list_arguments(ffmpeg_command *command, char *arguments[MOST_ARGUMENTS + 1]) {
    size_t at = 0, count = 0;
    for (; at < command->bytes && count < MOST_ARGUMENTS; at += strlen(command->text + at) + 1)
        arguments[count++] = command->text + at;
    arguments[count] = NULL;
    return count > 0 && at == command->bytes && !command->is_too_long;
}

static void close_descriptor(int *descriptor) {
    if (*descriptor >= 0) close(*descriptor);
    *descriptor = -1;
}

/* A copy that no child inherits, and that is none of the standard streams even if we were started
 * without them. */
static int private_copy(int descriptor) {
    return fcntl(descriptor, F_DUPFD_CLOEXEC, STANDARD_STREAMS);
}

static int make_private(int descriptor) {
    if (descriptor < 0) return -1;
    const int copy = private_copy(descriptor);
    close(descriptor);
    return copy;
}

static bool open_pipe(int *read_end, int *write_end) {
    int ends[2];
    if (pipe(ends) != 0) return false;
    *read_end = make_private(ends[0]);
    *write_end = make_private(ends[1]);
    return *read_end >= 0 && *write_end >= 0;
}

static bool open_stream(int given, int *read_end, int *write_end, int *childs_end) {
    if (given == FFMPEG_PIPE) return open_pipe(read_end, write_end);
    *childs_end = given >= 0 ? private_copy(given) : make_private(open("/dev/null", O_RDWR));
    return *childs_end >= 0;
}

/* A file, since the child would stall on a full pipe. In memory if it can be, so that a full disk
 * does not cost us the reason. */
static FILE *open_log(failure *why) {
#ifdef MFD_CLOEXEC
    const int descriptor = memfd_create("ffmpeg", MFD_CLOEXEC);
    FILE *log = descriptor < 0 ? NULL : fdopen(descriptor, "w+");
    if (log) return log;
#endif
    return open_scratch_file(why);
}

/* Where the system cannot kill it for us, it ends on finding its pipes closed. */
static _Noreturn void become_child(char *const arguments[], const int streams[], int report,
                                   pid_t parent) {
    setsid();
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    bool is_ready = getppid() == parent;
    for (int i = 0; i < STANDARD_STREAMS; i++)
        is_ready = is_ready && dup2(streams[i], i) == i;
    if (is_ready) execvp(arguments[0], arguments);
    const int cause = errno;
    _exit(write(report, &cause, sizeof cause) < 0 ? 126 : 127);
}

/* Returns errno, or 0. A successful exec closes the pipe that a failed one reports on. */
static int spawn(ffmpeg_child *child, char *const arguments[], const int streams[]) {
    int listening = -1, reporting = -1, cause = 0;
    const pid_t parent = getpid(), id = open_pipe(&listening, &reporting) ? fork() : -1;
    if (id == 0) become_child(arguments, streams, reporting, parent);
    if (id < 0) cause = errno;
    if (id > 0) child->id = id;
    close_descriptor(&reporting);
    while (id > 0 && read(listening, &cause, sizeof cause) < 0 && errno == EINTR)
        continue;
    close_descriptor(&listening);
    return cause;
}

bool ffmpeg_start(ffmpeg_child *child, const ffmpeg_command *command, int input, int output,
                  const char *task, failure *why) {
    *child = (ffmpeg_child){.input = -1, .output = -1, .log = open_log(why)};
    if (!child->log) return false;
    ffmpeg_command own = *command;
    char *arguments[MOST_ARGUMENTS + 1];
    if (!list_arguments(&own, arguments))
        return fail(why, "%s: the command for ffmpeg is too long", task);
    /* If we were started with this ignored, the child's status would be thrown away. */
    signal(SIGCHLD, SIG_DFL);
    int streams[STANDARD_STREAMS] = {-1, -1, private_copy(fileno(child->log))};
    const bool is_connected = streams[2] >= 0 &&
                              open_stream(input, &streams[0], &child->input, &streams[0]) &&
                              open_stream(output, &child->output, &streams[1], &streams[1]);
    const int cause = is_connected ? spawn(child, arguments, streams) : errno;
    for (int i = 0; i < STANDARD_STREAMS; i++)
        close_descriptor(&streams[i]);
    if (cause == ENOENT)
        return fail(why,
                    "%s without ffmpeg, and there is no `%s` on the PATH; install it, as with "
                    "`apt install ffmpeg`",
                    task, arguments[0]);
    if (cause != 0)
        return fail(why, "%s: `%s` does not start: %s", task, arguments[0], strerror(cause));
    widen_pipe(child->input);
    widen_pipe(child->output);
    return true;
}

bool ffmpeg_wait(ffmpeg_child *child) {
    close_descriptor(&child->input);
    while (child->id > 0 && waitpid(child->id, &child->status, 0) < 0 && errno == EINTR)
        continue;
    child->id = 0;
    return WIFEXITED(child->status) && WEXITSTATUS(child->status) == 0;
}

bool ffmpeg_next_line(const ffmpeg_child *child, off_t *offset, char *line, size_t size) {
    const ssize_t got = pread(fileno(child->log), line, size - 1, *offset);
    if (got <= 0) return false;
    line[got] = '\0';
    const size_t length = strcspn(line, "\r\n");
    *offset += (off_t)length + (length < (size_t)got);
    line[length] = '\0';
    char *text = line;
    for (char *end; *text == '[' && (end = strstr(text, "] ")) && strstr(text, " @ ");)
        text = end + 2;
    memmove(line, text, strlen(text) + 1);
    /* It may quote the file, which must not steer the terminal. */
    for (char *c = line; *c; c++)
        if ((unsigned char)*c < ' ') *c = ' ';
    return true;
}

/* Without its level, or the name that the child has for its input; "" for a warning, or for the
 * one word of a -progress line. */
static const char *error_in(const char *line) {
    static const char *const prefixes[] = {"[error] ", "[fatal] ",
                                           "file:/dev/fd/0: ", "cache:", "pipe:0: "};
    if (*line == ' ' || strncmp(line, "[warning]", 9) == 0 || line[strcspn(line, " =")] == '=')
        return "";
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (strncmp(line, prefixes[i], strlen(prefixes[i])) == 0) line += strlen(prefixes[i]);
    return line;
}

void ffmpeg_append_reason(const ffmpeg_child *child, failure *why) {
    if (WIFSIGNALED(child->status)) {
        failure_append(why, "ffmpeg was ended by a signal: %s", strsignal(WTERMSIG(child->status)));
        return;
    }
    char line[256];
    int count = 0;
    for (off_t at = 0; count < REASON_LINES && ffmpeg_next_line(child, &at, line, sizeof line);)
        if (*error_in(line) && !strstr(why->message, error_in(line)))
            failure_append(why, "%s%s", count++ ? "; " : "ffmpeg says: ", error_in(line));
    if (count == 0) failure_append(why, "ffmpeg ended with status %d", WEXITSTATUS(child->status));
}

bool ffmpeg_finish(ffmpeg_child *child, const char *task, failure *why) {
    if (ffmpeg_wait(child)) return true;
    if (why->kind != FAILURE_NONE) return false;
    failure_set(why, FAILURE_OTHER, "%s: ", task);
    ffmpeg_append_reason(child, why);
    return false;
}

void ffmpeg_close(ffmpeg_child *child) {
    if (!child->log) return;
    if (child->id > 0) kill(child->id, SIGKILL);
    ffmpeg_wait(child);
    close_descriptor(&child->output);
    fclose(child->log);
    *child = (ffmpeg_child){0};
}
