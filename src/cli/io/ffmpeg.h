/* ffmpeg or ffprobe as a child, for reading and for writing. No shell sees its arguments, the
 * terminal's signals do not reach it, and it ends when we do. */
#ifndef CLI_IO_FFMPEG_H
#define CLI_IO_FFMPEG_H

#include "base/failure.h"

#include <sys/types.h>

/* In place of a descriptor of ours, for the child's standard input or output. */
enum { FFMPEG_NOTHING = -1, FFMPEG_PIPE = -2 };

/* Starts as all zeros. The first argument is the program. */
typedef struct ffmpeg_command {
    char text[8192]; /* the arguments, each with its terminator */
    size_t bytes;
    bool is_too_long;
} ffmpeg_command;

/* Adds arguments that are separated by spaces. Never for a user's text. */
PRINTF_LIKE(2, 3) void ffmpeg_add(ffmpeg_command *command, const char *format, ...);

/* Adds one argument, whatever it holds. A path needs "file:" before it to be only a path. */
PRINTF_LIKE(2, 3) void ffmpeg_add_one(ffmpeg_command *command, const char *format, ...);

typedef struct ffmpeg_child {
    pid_t id;          /* 0 once it has ended */
    int input, output; /* our ends of its pipes; or -1. Set one to -1 to take it over. */
    FILE *log;         /* its standard error */
    int status;        /* from waitpid */
} ffmpeg_child;

/* `input` and `output` are descriptors that the child shares, or one of the two values above.
 * `task` goes into a failure, as in "cannot read 'a.mp4'". The child is killed when the calling
 * thread ends. Call ffmpeg_close whether this succeeds or not. */
bool ffmpeg_start(ffmpeg_child *child, const ffmpeg_command *command, int input, int output,
                  const char *task, failure *why);

/* Closes its input, and waits for it to end. Whether its status is 0. */
bool ffmpeg_wait(ffmpeg_child *child);

/* Gives each line that it has printed, without the "[mp3 @ 0x55d0] " before it. `offset` starts at
 * 0. False after the last. */
bool ffmpeg_next_line(const ffmpeg_child *child, off_t *offset, char *line, size_t size);

/* Adds why it failed to the message: its first lines, or the signal or status that it ended with.
 */
void ffmpeg_append_reason(const ffmpeg_child *child, failure *why);

/* ffmpeg_wait, and then a failure with the reason if its status is not 0. */
bool ffmpeg_finish(ffmpeg_child *child, const char *task, failure *why);

/* Kills it if it still runs. Also takes a child that is all zeros. */
void ffmpeg_close(ffmpeg_child *child);

#endif
