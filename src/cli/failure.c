#include "failure.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

int failure_report(const failure *why) {
    if (why->kind == FAILURE_NONE || why->kind == FAILURE_QUIET) return 0;
    notify("%s", why->message);
    return why->kind == FAILURE_USAGE ? 2 : 1;
}

void notify(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("pulsepool: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

void *allocate(size_t count, size_t bytes_each, const char *purpose, failure *why) {
    void *memory = count && bytes_each ? calloc(count, bytes_each) : calloc(1, 1);
    if (!memory)
        failure_set(why, FAILURE_OTHER, "out of memory: %.0f bytes are needed for %s",
                    (double)count * (double)bytes_each, purpose);
    return memory;
}
