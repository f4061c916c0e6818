#include "arrays.h"

/* Set at the import, and kept for good. */
static PyObject *ndarray, *empty, *dtype_word, *transpose_word;

bool import_numpy(void) {
    PyObject *numpy = PyImport_ImportModule("numpy");
    if (!numpy) return false;
    ndarray = PyObject_GetAttrString(numpy, "ndarray");
    empty = ndarray ? PyObject_GetAttrString(numpy, "empty") : NULL;
    dtype_word = empty ? PyUnicode_InternFromString("dtype") : NULL;
    transpose_word = dtype_word ? PyUnicode_InternFromString("transpose") : NULL;
    Py_DECREF(numpy);
    return transpose_word != NULL;
}

/* Where an array's axis comes once time is first. */
static int stream_axis(const array_form *form, int axis) {
    return axis == form->time_axis ? 0 : axis + (axis < form->time_axis);
}

static bool has_dtype(PyObject *array, PyObject *wanted) {
    PyObject *dtype = PyObject_GetAttr(array, dtype_word);
    const bool is_equal = dtype && PyObject_RichCompareBool(dtype, wanted, Py_EQ) == 1;
    Py_XDECREF(dtype);
    return is_equal;
}

/* False, with an exception set, if the array does not lend its memory or has another shape. */
static bool take_memory(PyObject *array, const array_form *form, bool to_write, borrowed *memory) {
    Py_buffer *view = &memory->view;
    if (PyObject_GetBuffer(array, view, to_write ? PyBUF_STRIDED : PyBUF_STRIDED_RO) < 0)
        return false;
    bool fits = view->ndim == form->facts.rank + 1 &&
                (size_t)view->itemsize == pp_dtype_bytes(form->facts.dtype);
    for (int axis = 0; fits && axis < view->ndim; axis++) {
        const int place = stream_axis(form, axis);
        fits = place == 0 || view->shape[axis] == form->facts.shape[place - 1];
        memory->strides[place] = view->strides[axis];
    }
    if (fits) {
        memory->frames = view->shape[form->time_axis];
    } else {
        PyBuffer_Release(view);
        PyErr_SetString(PyExc_ValueError, "an array does not hold the plan's frames");
    }
    return fits;
}

bool borrow(PyObject *array, const array_form *form, bool to_write, borrowed *memory) {
    /* A subclass may mean more than its cells say, as a masked array does. */
    if ((PyObject *)Py_TYPE(array) == ndarray && has_dtype(array, form->dtype) &&
        take_memory(array, form, to_write, memory))
        return true;
    PyErr_Clear();
    return false;
}

typedef struct extent {
    uintptr_t start, end;
} extent;

static extent extent_of(const Py_buffer *view) {
    extent bytes = {(uintptr_t)view->buf, (uintptr_t)view->buf + (uintptr_t)view->itemsize};
    for (int axis = 0; axis < view->ndim; axis++) {
        *(view->strides[axis] < 0 ? &bytes.start : &bytes.end) +=
            (uintptr_t)(view->shape[axis] - 1) * (uintptr_t)view->strides[axis];
    }
    return bytes;
}

bool may_overlap(const borrowed *a, const borrowed *b) {
    if (a->frames == 0 || b->frames == 0) return false;
    const extent first = extent_of(&a->view), second = extent_of(&b->view);
    return first.start < second.end && second.start < first.end;
}

static PyObject *tuple_of(const int64_t *numbers, int count) {
    PyObject *tuple = PyTuple_New(count);
    for (int i = 0; tuple && i < count; i++) {
        PyObject *number = PyLong_FromLongLong(numbers[i]);
        if (!number || PyTuple_SetItem(tuple, i, number) < 0) Py_CLEAR(tuple);
    }
    return tuple;
}

/* Takes the reference to `array`, whose time is first. */
static PyObject *move_time_back(PyObject *array, const array_form *form) {
    int64_t order[PP_MAX_AXES];
    for (int axis = 0; axis <= form->facts.rank; axis++)
        order[axis] = stream_axis(form, axis);
    PyObject *axes = tuple_of(order, form->facts.rank + 1);
    PyObject *moved = axes ? PyObject_CallMethodObjArgs(array, transpose_word, axes, NULL) : NULL;
    Py_XDECREF(axes);
    Py_DECREF(array);
    return moved;
}

PyObject *allocate(const array_form *form, int64_t frames, borrowed *memory) {
    int64_t lengths[PP_MAX_AXES] = {frames};
    for (int axis = 0; axis < form->facts.rank; axis++)
        lengths[axis + 1] = form->facts.shape[axis];
    PyObject *shape = tuple_of(lengths, form->facts.rank + 1);
    PyObject *array = shape ? PyObject_CallFunctionObjArgs(empty, shape, form->dtype, NULL) : NULL;
    Py_XDECREF(shape);
    if (array && form->time_axis) array = move_time_back(array, form);
    if (array && !take_memory(array, form, true, memory)) Py_CLEAR(array);
    return array;
}

PyObject *first_frames(PyObject *array, const array_form *form, int64_t frames) {
    PyObject *stop = PyLong_FromLongLong(frames);
    PyObject *index = stop ? PyTuple_New(form->time_axis + 1) : NULL;
    for (int axis = 0; index && axis <= form->time_axis; axis++) {
        PyObject *slice = PySlice_New(NULL, axis == form->time_axis ? stop : NULL, NULL);
        if (!slice || PyTuple_SetItem(index, axis, slice) < 0) Py_CLEAR(index);
    }
    PyObject *view = index ? PyObject_GetItem(array, index) : NULL;
    Py_XDECREF(index);
    Py_XDECREF(stop);
    return view;
}
