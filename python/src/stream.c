#include "binding.h"

static const char capsule_name[] = "pulsepool.stream";

typedef struct held_stream {
    pp_stream *stream;
    const pp_plan_info *info;
    PyObject *plan; /* the capsule, which must outlive the stream */
    bool busy;      /* a call on it has released the GIL */
} held_stream;

static void destroy(PyObject *capsule) {
    held_stream *held = PyCapsule_GetPointer(capsule, capsule_name);
    pp_stream_destroy(held->stream);
    Py_DECREF(held->plan);
    PyMem_Free(held);
}

static int take_stream(PyObject *capsule, void *place) {
    held_stream *held = *(held_stream **)place = PyCapsule_GetPointer(capsule, capsule_name);
    if (held && held->busy)
        PyErr_SetString(PyExc_RuntimeError,
                        "another thread is using this stream; give each thread its own");
    return held && !held->busy;
}

static PyObject *answer(PyObject *module, pp_status status) {
    if (status != PP_OK) return raise_status(module, status, pp_status_message(status));
    Py_RETURN_NONE;
}

static PyObject *create(PyObject *module, PyObject *plan_capsule) {
    const pp_plan *plan = plan_in(plan_capsule);
    if (!plan) return NULL;
    held_stream *held = PyMem_Calloc(1, sizeof *held);
    if (!held) return PyErr_NoMemory();
    held->info = pp_plan_describe(plan);
    const pp_status status = pp_stream_create(plan, &held->stream);
    PyObject *capsule =
        status == PP_OK ? PyCapsule_New(held, capsule_name, destroy) : answer(module, status);
    if (capsule) {
        held->plan = Py_NewRef(plan_capsule);
        pp_stream_lend_threads(held->stream, share_among_threads, NULL);
    } else {
        pp_stream_destroy(held->stream);
        PyMem_Free(held);
    }
    return capsule;
}

/* Borrows an array whose first axis is time and whose frames are those of `facts`. */
static bool borrow(PyObject *array, int flags, const pp_facts *facts, pp_dtype dtype,
                   Py_buffer *view, ptrdiff_t strides[PP_MAX_AXES]) {
    if (PyObject_GetBuffer(array, view, flags) < 0) return false;
    bool fits = view->ndim == facts->rank + 1 && (size_t)view->itemsize == pp_dtype_bytes(dtype);
    for (int axis = 0; fits && axis <= facts->rank; axis++) {
        fits = axis == 0 || view->shape[axis] == facts->shape[axis - 1];
        strides[axis] = view->strides[axis];
    }
    if (!fits) PyErr_SetString(PyExc_ValueError, "an array does not hold the plan's frames");
    return fits;
}

/* The arrays of one push or flush. Views that were not borrowed stay at zero. */
typedef struct call {
    Py_buffer in_view, out_views[2];
    pp_in_buffer in;
    pp_out_buffer out[2];
    int out_count;
    size_t room;
} call;

static bool borrow_input(call *arrays, const pp_facts *facts, PyObject *array) {
    if (!borrow(array, PyBUF_STRIDED_RO, facts, facts->dtype, &arrays->in_view, arrays->in.strides))
        return false;
    arrays->in.layout = PP_STRIDED;
    arrays->in.data = arrays->in_view.buf;
    return true;
}

static bool borrow_output(call *arrays, const pp_facts *facts, pp_dtype dtype, PyObject *array) {
    Py_buffer *view = &arrays->out_views[arrays->out_count];
    pp_out_buffer *out = &arrays->out[arrays->out_count++];
    if (!borrow(array, PyBUF_STRIDED, facts, dtype, view, out->strides)) return false;
    out->layout = PP_STRIDED;
    out->data = view->buf;
    if ((size_t)view->shape[0] < arrays->room) arrays->room = (size_t)view->shape[0];
    return true;
}

static pp_status run(held_stream *held, const call *arrays, bool flushes) {
    size_t produced;
    held->busy = true;
    PyThreadState *thread = PyEval_SaveThread();
    const pp_status status =
        flushes
            ? pp_stream_flush_buffers(held->stream, arrays->out, arrays->out_count, arrays->room,
                                      &produced)
            : pp_stream_push_buffers(held->stream, &arrays->in, 1, (size_t)arrays->in_view.shape[0],
                                     arrays->out, arrays->out_count, arrays->room, &produced);
    PyEval_RestoreThread(thread);
    held->busy = false;
    return status;
}

/* feed(stream, frames or None to flush, values, indices if wanted) */
static PyObject *feed(PyObject *module, PyObject *arguments) {
    held_stream *held;
    PyObject *in, *values, *indices = NULL, *result = NULL;
    if (!PyArg_ParseTuple(arguments, "O&OO|O", take_stream, &held, &in, &values, &indices))
        return NULL;
    const pp_facts *output = &held->info->output;
    const bool flushes = Py_IsNone(in);
    call arrays = {.room = SIZE_MAX};
    if ((flushes || borrow_input(&arrays, &held->info->input, in)) &&
        borrow_output(&arrays, output, output->dtype, values) &&
        (!indices || borrow_output(&arrays, output, PP_I64, indices)))
        result = answer(module, run(held, &arrays, flushes));
    PyBuffer_Release(&arrays.in_view);
    PyBuffer_Release(&arrays.out_views[0]);
    PyBuffer_Release(&arrays.out_views[1]);
    return result;
}

static PyObject *push_count(PyObject *Py_UNUSED(module), PyObject *arguments) {
    held_stream *held;
    Py_ssize_t frames;
    if (!PyArg_ParseTuple(arguments, "O&n", take_stream, &held, &frames)) return NULL;
    return PyLong_FromLongLong(pp_stream_push_count(held->stream, (size_t)frames));
}

static PyObject *flush_count(PyObject *Py_UNUSED(module), PyObject *capsule) {
    held_stream *held;
    if (!take_stream(capsule, &held)) return NULL;
    return PyLong_FromLongLong(pp_stream_flush_count(held->stream));
}

static PyObject *reset(PyObject *module, PyObject *capsule) {
    held_stream *held;
    return take_stream(capsule, &held) ? answer(module, pp_stream_reset(held->stream)) : NULL;
}

static PyObject *set(PyObject *module, PyObject *arguments) {
    held_stream *held;
    int param;
    double value;
    if (!PyArg_ParseTuple(arguments, "O&id", take_stream, &held, &param, &value)) return NULL;
    return answer(module, pp_stream_set(held->stream, param, value));
}

static PyObject *copy(PyObject *module, PyObject *arguments) {
    held_stream *to, *from;
    if (!PyArg_ParseTuple(arguments, "O&O&", take_stream, &to, take_stream, &from)) return NULL;
    return answer(module, pp_stream_copy(to->stream, from->stream));
}

PyMethodDef stream_functions[] = {{"create", create, METH_O, NULL},
                                  {"feed", feed, METH_VARARGS, NULL},
                                  {"push_count", push_count, METH_VARARGS, NULL},
                                  {"flush_count", flush_count, METH_O, NULL},
                                  {"reset", reset, METH_O, NULL},
                                  {"set", set, METH_VARARGS, NULL},
                                  {"copy", copy, METH_VARARGS, NULL},
                                  {0}};
