#include "io/read/relay.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

task_text describe_task(const char *verb, const source *bytes) {
    task_text task;
    snprintf(task.text, sizeof task.text, "cannot %s %s", verb, bytes->name);
    return task;
}

static void *run_feed(void *user) {
    relay *through = user;
    through->feed(&through->original, through->feed_descriptor);
    close(through->feed_descriptor);
    return NULL;
}

/* Signals are left to the main thread. */
static bool start_thread(relay *through, failure *why) {
    sigset_t all, before;
    sigfillset(&all);
    through->feed_descriptor = through->child.input;
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int cause = pthread_create(&through->thread, NULL, run_feed, through);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (cause != 0) return fail(why, "cannot start a thread: %s", strerror(cause));
    through->child.input = -1;
    through->has_thread = true;
    return true;
}

/* With its output closed, the child cannot keep the thread waiting. */
static void stop_feeding(relay *through) {
    reader_close(&through->decoded);
    through->stops = true;
    if (through->has_thread) pthread_join(through->thread, NULL);
    through->has_thread = false;
}

static void close_relay(reader *in) {
    relay *through = in->state;
    ffmpeg_close(&through->child);
    stop_feeding(through);
    reader_close_format(&through->original);
    failure *why = in->source.why;
    in->source = through->original.source;
    in->source.why = why;
    in->source.stops = NULL;
}

bool relay_start(relay *through, reader *in, const ffmpeg_command *command, feed_function *feed) {
    failure *why = in->source.why;
    through->feed = feed;
    through->original = *in;
    through->original.source.why = &through->original_failure;
    through->original.source.stops = &through->stops;
    in->source.buffer = NULL;
    in->state = through;
    in->read = relay_read;
    in->close = close_relay;
    in->promised_frames = UNKNOWN_LENGTH;
    const task_text task = describe_task(through->original.state ? "convert" : "read", &in->source);
    if (!ffmpeg_start(&through->child, command, feed ? FFMPEG_PIPE : in->source.descriptor,
                      FFMPEG_PIPE, task.text, why))
        return false;
    through->decoded = (reader){.options = in->options, .promised_frames = UNKNOWN_LENGTH};
    source_adopt(&through->decoded.source, through->child.output, &in->source,
                 &through->decoded_failure);
    through->child.output = -1;
    return !feed || start_thread(through, why);
}

void relay_finish(reader *in) {
    relay *through = in->state;
    failure *why = in->source.why;
    const bool is_refused = through->decoded_failure.kind == FAILURE_USAGE;
    through->has_ended = true;
    stop_feeding(through);
    if (is_refused) fail_as(&through->decoded_failure, why);
    if (is_refused) return;
    ffmpeg_finish(&through->child, describe_task("read", &in->source).text, why);
    fail_as(&through->original_failure, why);
    fail_as(&through->decoded_failure, why);
}

size_t relay_read(reader *in, unsigned char *const planes[], size_t room) {
    relay *through = in->state;
    if (through->has_ended) return 0;
    frame_block block = {0};
    memcpy(block.planes, planes, sizeof block.planes);
    if (room > 0) reader_read(&through->decoded, &block, room);
    if (block.frames == 0) relay_finish(in);
    return block.frames;
}
