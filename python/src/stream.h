/* A stream in a capsule, which one call at a time may claim. */
#ifndef PULSEPOOL_PYTHON_STREAM_H
#define PULSEPOOL_PYTHON_STREAM_H

#include "arrays.h"

enum { MOST_OUTPUTS = PP_MAX_PORTS + 1 }; /* the indices are one more */

typedef struct held_stream {
    pp_stream *stream;
    const pp_plan_info *info;
    PyObject *plan_capsule; /* which must outlive the stream */
    PyObject *ports;        /* which keeps the forms' dtypes alive */
    array_form inputs[PP_MAX_PORTS], outputs[MOST_OUTPUTS];
    int64_t arrived;     /* input frames in this pass */
    bool is_interrupted; /* a call stopped half way, and its results are lost */
    bool is_claimed;
#ifdef Py_GIL_DISABLED
    PyMutex claiming;
#endif
} held_stream;

/* The capsule's stream, for this call alone until `release`. NULL after an exception. */
held_stream *claim(PyObject *capsule);
void release(held_stream *held);

#endif
