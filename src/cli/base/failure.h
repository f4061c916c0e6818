/* Why the program could not go on. Code that fails fills one in, and main prints it. */
#ifndef CLI_BASE_FAILURE_H
#define CLI_BASE_FAILURE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#define MESSAGE_PREFIX "pulsepool: "
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Room for the name by which messages call an input or an output. */
enum { FILE_LABEL_BYTES = 1024 };

typedef enum failure_kind {
    FAILURE_NONE = 0,
    FAILURE_USAGE, /* a wrong command line or chain: exit status 2 */
    FAILURE_OTHER, /* exit status 1 */
    FAILURE_QUIET  /* nobody wants the rest, as after a closed pipe */
} failure_kind;

typedef struct failure {
    failure_kind kind;
    char message[4096];
} failure;

/* Keeps the first failure only, since later ones follow from it. */
PRINTF_LIKE(3, 4) void failure_set(failure *why, failure_kind kind, const char *format, ...);

/* These set the failure and evaluate to false, for `return fail(...)`. They are macros so that
 * static analysis can see that value. */
#define fail(why, ...) (failure_set(why, FAILURE_OTHER, __VA_ARGS__), false)
#define refuse(why, ...) (failure_set(why, FAILURE_USAGE, __VA_ARGS__), false)

/* Takes over another's failure, unless there is one already. Returns false. */
static inline bool fail_as(const failure *cause, failure *why) {
    if (why->kind == FAILURE_NONE) *why = *cause;
    return false;
}

/* Adds to the message. */
PRINTF_LIKE(2, 3) void failure_append(failure *why, const char *format, ...);

/* Adds a word in quotes, as a shell needs it. */
void failure_append_shell_word(failure *why, const char *word);

/* The exit status. */
int failure_status(const failure *why);

/* Prints the message, if there is one, and returns the exit status. */
int failure_report(const failure *why);

/* Tells the user something that does not stop the work. */
PRINTF_LIKE(1, 2) void notify(const char *format, ...);

/* Standard error, as the user gave it. */
FILE *message_file(void);
int message_descriptor(void);

/* From here on, only what goes to message_file is seen. ALSA and JACK print their own troubles,
 * from any thread, even when all is well. */
void silence_libraries(void);

#endif
