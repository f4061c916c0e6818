/* A push or a flush without the GIL. A long one goes in pieces, which changes no bit, so that
 * Python's signal handlers can run between them. */
#ifndef PULSEPOOL_PYTHON_PIECES_H
#define PULSEPOOL_PYTHON_PIECES_H

#include "stream.h"

/* The buffers of one call, all PP_STRIDED. Each output's room is exactly its count. */
typedef struct call {
    pp_in_buffer in[PP_MAX_PORTS];
    pp_out_port out[MOST_OUTPUTS];
    int in_count; /* 0 for a flush */
    int out_count;
    size_t frames; /* of each input */
} call;

/* Uses up `buffers`. False after an exception: the library's, which leaves the stream as it was, or
 * a signal handler's, which leaves it interrupted. */
bool run_in_pieces(PyObject *module, held_stream *held, call *buffers);

#endif
