/* What ffprobe finds in an input, and how ffmpeg is given that input and nothing else. */
#ifndef CLI_IO_READ_PROBE_H
#define CLI_IO_READ_PROBE_H

#include "base/format.h"
#include "io/ffmpeg.h"
#include "io/read/source.h"

/* For a pipe, whose results should not wait for seconds of it. */
#define PROBE_BRIEFLY "-analyzeduration 500000"

typedef struct probed_track {
    bool exists, is_default;
    int index;
    double start_seconds;
    double seconds; /* 0 if unknown */
    /* Sound: */
    int64_t rate;
    int subtype;
    /* Video: */
    fraction mean_rate;
    bool has_odd_size, is_full_range;
    color_tags colors;
} probed_track;

typedef struct probed_input {
    char container[32]; /* as ffmpeg names it */
    double start_seconds, seconds;
    bool is_length_estimated;
    probed_track audio, video; /* the default one of each kind, or else the first */
} probed_input;

/* Consumes nothing of a pipe, but copies it to a file if its container needs one. */
bool probe_input(source *bytes, probed_input *found);

/* Adds the options and the -i for the child's standard input, which is `bytes` itself unless it is
 * fed. Of a file, the child sees no more than `size` bytes. */
void probe_add_input(ffmpeg_command *command, const source *bytes, bool is_fed, int64_t size);

#endif
