/* A source as libsndfile sees it. Its own handling of pipes loses frames, so here every input
 * looks like a file: a pipe's head is kept while the header is parsed, and can be read again. */
#ifndef CLI_IO_READ_AUDIO_INPUT_H
#define CLI_IO_READ_AUDIO_INPUT_H

#include "io/read/source.h"

#include <sndfile.h>

/* A size that no header's claim is cut down to. */
#define AUDIO_ENDLESS_BYTES (INT64_C(1) << 56)

typedef struct audio_input {
    source *source;
    int64_t start;    /* the source's offset that libsndfile takes for 0 */
    int64_t size;     /* what libsndfile is told */
    int64_t end;      /* past which it is given nothing; or 0 */
    int64_t position; /* from `start` */
    bool parsing;     /* a header is being parsed, so a pipe's bytes are kept */
    int64_t reached;  /* the furthest that parsing may read from without a jump */
    int64_t jump;     /* the first place beyond that where it tried; or 0 */
} audio_input;

/* Whether libsndfile knows the format by the source's first bytes, which stay where they are. */
bool audio_input_recognises(source *bytes);

/* Opens the input from its start, which on a pipe works until samples have been read. */
SNDFILE *audio_input_open(audio_input *in, SF_INFO *info);

#endif
