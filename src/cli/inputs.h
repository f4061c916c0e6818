/* The files that a chain reads. They have one rate, advance together, and end with the shortest. */
#ifndef CLI_INPUTS_H
#define CLI_INPUTS_H

#include "routes.h"

typedef struct inputs {
    int count;
    reader readers[MAX_INPUTS];     /* all zeros for an input that has no file */
    frame_block blocks[MAX_INPUTS]; /* what inputs_read gave: as many frames in each */
    int64_t frames_read;            /* in this pass */

    size_t room;                  /* of each block */
    int64_t most_frames;          /* of this pass; its count, once the end is met */
    bool has_more[MAX_INPUTS];    /* than the shortest */
    failure failures[MAX_INPUTS]; /* each reader's own, so that one does not stop the others */
    failure first_pass_failure;
} inputs;

/* Call inputs_close whether this succeeds or not. */
bool inputs_open(inputs *in, const routes *files, const reader_options *reading, failure *why);
void inputs_close(inputs *in);

/* The format of each, with the length of the shortest if that is known. An input that has no file
 * is like the main one. */
void inputs_describe(const inputs *in, stream_format formats[MAX_INPUTS]);
int64_t inputs_length(const inputs *in);

/* Whether the length can be found without waiting for a pipe that may never end. */
bool inputs_can_measure(const inputs *in);
bool inputs_find_length(inputs *in, failure *why);

/* One that is still read as it comes, and not from a copy. */
bool inputs_have_pipe(const inputs *in);

/* Copies the pipes to scratch files, so that inputs_rewind will work. */
bool inputs_spool_pipes(inputs *in, failure *why);

/* Makes room for reads of up to `frames` frames, or of fewer if they are large. */
bool inputs_allocate(inputs *in, size_t frames, failure *why);

/* Fills the blocks. No frames means the end. */
size_t inputs_read(inputs *in);

/* After the end, starts the same frames again. */
bool inputs_rewind(inputs *in, failure *why);

/* What cut the input short; NULL if nothing did. The frames before it are good. */
const failure *inputs_failure(const inputs *in);

/* After the end, gives a notice for each input that had more. */
void inputs_report_unused(const inputs *in);

#endif
