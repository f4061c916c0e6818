/* NumPy's arrays as the buffers of a port. NumPy is called as Python calls it, so that a build
 * needs none of its headers and serves all its versions. */
#ifndef PULSEPOOL_PYTHON_ARRAYS_H
#define PULSEPOOL_PYTHON_ARRAYS_H

#include "binding.h"

/* What the arrays of one input or output are like. */
typedef struct array_form {
    pp_facts facts;
    PyObject *dtype;
    int time_axis;
} array_form;

/* An array's memory, with time first. */
typedef struct borrowed {
    Py_buffer view;
    Py_ssize_t frames;
    ptrdiff_t strides[PP_MAX_AXES];
} borrowed;

/* Call it before the rest. False after an exception. */
bool import_numpy(void);

/* Borrows a plain ndarray of that form, until PyBuffer_Release. For anything else it is false, with
 * no exception. */
bool borrow(PyObject *array, const array_form *form, bool to_write, borrowed *memory);

/* Whether the bytes from one's lowest cell to its highest meet the other's. */
bool may_overlap(const borrowed *a, const borrowed *b);

/* A new array, borrowed to be written. Its frames are dense, wherever its time axis is. */
PyObject *allocate(const array_form *form, int64_t frames, borrowed *memory);

/* A view of an array's first frames. */
PyObject *first_frames(PyObject *array, const array_form *form, int64_t frames);

#endif
