/* A source as libsndfile sees it. Its own handling of pipes loses frames, so here every input
 * looks like a file: a pipe's head is kept while the header is parsed, and can be read again. */
#ifndef CLI_IO_AUDIO_INPUT_H
#define CLI_IO_AUDIO_INPUT_H

#include "io/ogg_pages.h"
#include "io/source.h"

#include <sndfile.h>

/* A size that no header's claim is cut down to. */
#define AUDIO_ENDLESS_BYTES (INT64_C(1) << 56)

typedef struct audio_input {
    source *source;
    int64_t start;     /* the source's offset that libsndfile takes for 0 */
    int64_t size;      /* what libsndfile is told */
    int64_t position;  /* from `start` */
    bool hides_end;    /* seeking from the end fails */
    bool gives_short;  /* a read returns what has come, which only some decoders can take */
    bool parsing;      /* a header is being parsed, so a pipe's bytes are kept */
    int64_t reached;   /* the furthest that parsing may read from without a jump */
    int64_t jump;      /* the first place beyond that where it tried; or 0 */
    int64_t open_size; /* where a CAF says -1 for its data's size, which libsndfile refuses; or 0 */
    ogg_pages *pages;  /* is shown the bytes read; may be NULL */
} audio_input;

/* The `open_size` of a CAF that starts at the source's offset. */
int64_t find_open_caf_size(source *bytes);

/* Opens the input from its start, which on a pipe works until samples have been read. */
SNDFILE *audio_input_open(audio_input *in, SF_INFO *info);

#endif
