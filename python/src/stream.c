#include "binding.h"

static const char capsule_name[] = "pulsepool.stream";

typedef struct held_stream {
    pp_stream *stream;
    const pp_plan *plan;
    PyObject *plan_capsule; /* which must outlive the stream */
    bool busy;              /* a call on it has released the GIL */
} held_stream;

static void destroy(PyObject *capsule) {
    held_stream *held = PyCapsule_GetPointer(capsule, capsule_name);
    pp_stream_destroy(held->stream);
    Py_DECREF(held->plan_capsule);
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
    held->plan = plan;
    const pp_status status = pp_stream_create(plan, &held->stream);
    PyObject *capsule =
        status == PP_OK ? PyCapsule_New(held, capsule_name, destroy) : answer(module, status);
    if (capsule) {
        held->plan_capsule = Py_NewRef(plan_capsule);
        pp_stream_lend_threads(held->stream, share_among_threads, NULL);
    } else {
        pp_stream_destroy(held->stream);
        PyMem_Free(held);
    }
    return capsule;
}

/* Borrows an array whose first axis is time and whose frames are those of `facts`. */
static bool borrow(PyObject *array, int flags, const pp_facts *facts, Py_buffer *view,
                   ptrdiff_t strides[PP_MAX_AXES]) {
    if (PyObject_GetBuffer(array, view, flags) < 0) return false;
    bool fits =
        view->ndim == facts->rank + 1 && (size_t)view->itemsize == pp_dtype_bytes(facts->dtype);
    for (int axis = 0; fits && axis <= facts->rank; axis++) {
        fits = axis == 0 || view->shape[axis] == facts->shape[axis - 1];
        strides[axis] = view->strides[axis];
    }
    if (!fits) PyErr_SetString(PyExc_ValueError, "an array does not hold the plan's frames");
    return fits;
}

enum { MOST_OUTPUTS = PP_MAX_PORTS + 1 }; /* the indices are one more */

/* The arrays of one push or flush. */
typedef struct call {
    Py_buffer views[PP_MAX_PORTS + MOST_OUTPUTS];
    pp_in_buffer in[PP_MAX_PORTS];
    pp_out_port out[MOST_OUTPUTS];
    int view_count, in_count, out_count;
} call;

static Py_buffer *next_view(call *arrays) {
    Py_buffer *view = &arrays->views[arrays->view_count++];
    view->obj = NULL; /* so that it can be released, even if nothing is borrowed */
    return view;
}

static bool check(bool holds, const char *message) {
    if (!holds && !PyErr_Occurred()) PyErr_SetString(PyExc_ValueError, message);
    return holds;
}

static bool borrow_inputs(call *arrays, const pp_plan *plan, PyObject *list) {
    const int count = pp_plan_describe(plan)->input_count;
    if (!check(PyList_Size(list) == count, "there must be an array for each input")) return false;
    for (int i = 0; i < count; i++) {
        pp_port_info port;
        pp_plan_input(plan, i, &port);
        PyObject *array = PyList_GetItem(list, i);
        Py_buffer *view = next_view(arrays);
        pp_in_buffer *in = &arrays->in[arrays->in_count++];
        *in = (pp_in_buffer){.layout = PP_STRIDED};
        if (!array || !borrow(array, PyBUF_STRIDED_RO, &port.facts, view, in->strides) ||
            !check(view->shape[0] == arrays->views[0].shape[0], "the inputs differ in length"))
            return false;
        in->data = view->buf;
    }
    return true;
}

static bool borrow_outputs(call *arrays, const pp_plan *plan, PyObject *list) {
    const Py_ssize_t count = PyList_Size(list);
    if (!check(count >= 0 && count <= pp_plan_describe(plan)->output_count, "too many outputs"))
        return false;
    for (int i = 0; i < count; i++) {
        pp_out_port *out = &arrays->out[arrays->out_count++];
        *out = (pp_out_port){0};
        PyObject *array = PyList_GetItem(list, i);
        pp_port_info port;
        pp_plan_output(plan, i, &port);
        Py_buffer *view = next_view(arrays);
        if (!array || !borrow(array, PyBUF_STRIDED, &port.facts, view, out->buffer.strides))
            return false;
        out->buffer.layout = PP_STRIDED;
        out->buffer.data = view->buf;
        out->room = (size_t)view->shape[0];
    }
    return true;
}

static pp_status run(held_stream *held, call *arrays) {
    held->busy = true;
    PyThreadState *thread = PyEval_SaveThread();
    const pp_status status =
        arrays->in_count == 0 ? pp_stream_flush_ports(held->stream, arrays->out, arrays->out_count)
                              : pp_stream_push_ports(held->stream, arrays->in, arrays->in_count,
                                                     (size_t)arrays->views[0].shape[0], arrays->out,
                                                     arrays->out_count);
    PyEval_RestoreThread(thread);
    held->busy = false;
    return status;
}

/* feed(stream, inputs or None to flush, outputs). Both are lists in the plan's order.
 * Outputs past the list's end are skipped. */
static PyObject *feed(PyObject *module, PyObject *arguments) {
    held_stream *held;
    PyObject *inputs, *outputs, *result = NULL;
    if (!PyArg_ParseTuple(arguments, "O&OO", take_stream, &held, &inputs, &outputs)) return NULL;
    call arrays; /* not zeroed, which would show in the cost of a short push */
    arrays.view_count = arrays.in_count = arrays.out_count = 0;
    if ((Py_IsNone(inputs) || borrow_inputs(&arrays, held->plan, inputs)) &&
        borrow_outputs(&arrays, held->plan, outputs))
        result = answer(module, run(held, &arrays));
    for (int i = 0; i < arrays.view_count; i++)
        PyBuffer_Release(&arrays.views[i]);
    return result;
}

static PyObject *push_count(PyObject *Py_UNUSED(module), PyObject *arguments) {
    held_stream *held;
    int output;
    Py_ssize_t frames;
    if (!PyArg_ParseTuple(arguments, "O&in", take_stream, &held, &output, &frames)) return NULL;
    return PyLong_FromLongLong(pp_stream_port_push_count(held->stream, output, (size_t)frames));
}

static PyObject *flush_count(PyObject *Py_UNUSED(module), PyObject *arguments) {
    held_stream *held;
    int output;
    if (!PyArg_ParseTuple(arguments, "O&i", take_stream, &held, &output)) return NULL;
    return PyLong_FromLongLong(pp_stream_port_flush_count(held->stream, output));
}

static PyObject *next_pass(PyObject *module, PyObject *capsule) {
    held_stream *held;
    return take_stream(capsule, &held) ? answer(module, pp_stream_rewind(held->stream)) : NULL;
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

static PyObject *get(PyObject *module, PyObject *arguments) {
    held_stream *held;
    int param;
    double value;
    if (!PyArg_ParseTuple(arguments, "O&i", take_stream, &held, &param)) return NULL;
    const pp_status status = pp_stream_get(held->stream, param, &value);
    return status == PP_OK ? PyFloat_FromDouble(value) : answer(module, status);
}

static PyObject *copy(PyObject *module, PyObject *arguments) {
    held_stream *to, *from;
    if (!PyArg_ParseTuple(arguments, "O&O&", take_stream, &to, take_stream, &from)) return NULL;
    return answer(module, pp_stream_copy(to->stream, from->stream));
}

PyMethodDef stream_functions[] = {{"create", create, METH_O, NULL},
                                  {"feed", feed, METH_VARARGS, NULL},
                                  {"push_count", push_count, METH_VARARGS, NULL},
                                  {"flush_count", flush_count, METH_VARARGS, NULL},
                                  {"rewind", next_pass, METH_O, NULL},
                                  {"get", get, METH_VARARGS, NULL},
                                  {"reset", reset, METH_O, NULL},
                                  {"set", set, METH_VARARGS, NULL},
                                  {"copy", copy, METH_VARARGS, NULL},
                                  {0}};
