#include "base/failure.h"

#include <fcntl.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

static FILE *moved_stderr;
static int stderr_descriptor = STDERR_FILENO;

void failure_set(failure *why, failure_kind kind, const char *format, ...) {
    if (why->kind != FAILURE_NONE) return;
    why->kind = kind;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why->message, sizeof why->message, format, arguments);
    va_end(arguments);
}

void failure_append(failure *why, const char *format, ...) {
    size_t used = strlen(why->message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(why->message + used, sizeof why->message - used, format, arguments);
    va_end(arguments);
}

void failure_append_shell_word(failure *why, const char *word) {
    failure_append(why, "'");
    for (; *word; word++)
        failure_append(why, *word == '\'' ? "'\\''" : "%c", *word);
    failure_append(why, "'");
}

int failure_status(const failure *why) {
    return why->kind == FAILURE_USAGE ? 2 : why->kind == FAILURE_OTHER ? 1 : 0;
}

int failure_report(const failure *why) {
    if (failure_status(why) != 0) notify("%s", why->message);
    return failure_status(why);
}

void notify(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs(MESSAGE_PREFIX, message_file());
    vfprintf(message_file(), format, arguments);
    fputc('\n', message_file());
    va_end(arguments);
}

FILE *message_file(void) {
    return moved_stderr ? moved_stderr : stderr;
}

int message_descriptor(void) {
    return stderr_descriptor;
}

void silence_libraries(void) {
    int copy = dup(STDERR_FILENO);
    moved_stderr = copy < 0 ? NULL : fdopen(copy, "w");
    if (!moved_stderr) return;
    setvbuf(moved_stderr, NULL, _IONBF, 0);
    stderr_descriptor = copy;
    int nowhere = open("/dev/null", O_WRONLY);
    if (nowhere < 0) return;
    dup2(nowhere, STDERR_FILENO);
    close(nowhere);
}
