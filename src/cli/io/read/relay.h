/* An ffmpeg between an input and its reader. It takes a file by itself, or is fed by a thread. */
#ifndef CLI_IO_READ_RELAY_H
#define CLI_IO_READ_RELAY_H

#include "io/ffmpeg.h"
#include "io/read/reader.h"

#include <pthread.h>

/* Writes an input to ffmpeg, until either ends. */
typedef void feed_function(reader *original, int descriptor);

typedef struct relay {
    ffmpeg_child child;
    reader decoded;  /* of the child's output; the caller opens a format on it */
    reader original; /* the thread's, while there is one */
    failure decoded_failure, original_failure;
    feed_function *feed;
    int feed_descriptor;
    pthread_t thread;
    bool has_thread, has_ended;
    atomic_bool stops;
} relay;

/* `through` starts as all zeros, and becomes the state of `in`, whose format so far goes to `feed`.
 * Without `feed`, the child's standard input is the source's file. Closing `in` ends it all. */
bool relay_start(relay *through, reader *in, const ffmpeg_command *command, feed_function *feed);

/* No frames, as with no room, means that the child has ended. The failure of `in` is then set if
 * the child, its input or its output has failed. */
size_t relay_read(reader *in, unsigned char *const planes[], size_t room);

/* For when no format could be opened on the child's output: finds out why. */
void relay_finish(reader *in);

/* As "cannot read 'a.mp4'". */
typedef struct task_text {
    char text[FILE_LABEL_BYTES + 32];
} task_text;

task_text describe_task(const char *verb, const source *bytes);

#endif
