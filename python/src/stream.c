#include "stream.h"

static const char capsule_name[] = "pulsepool.stream";

/* Returns whether it was claimed before. */
static bool set_claimed(held_stream *held, bool is_claimed) {
#ifdef Py_GIL_DISABLED
    PyMutex_Lock(&held->claiming);
#endif
    const bool was_claimed = held->is_claimed;
    held->is_claimed = is_claimed;
#ifdef Py_GIL_DISABLED
    PyMutex_Unlock(&held->claiming);
#endif
    return was_claimed;
}

held_stream *claim(PyObject *capsule) {
    held_stream *held = PyCapsule_GetPointer(capsule, capsule_name);
    if (!held || !set_claimed(held, true)) return held;
    PyErr_SetString(PyExc_RuntimeError,
                    "another thread is using this stream; give each thread its own");
    return NULL;
}

void release(held_stream *held) {
    set_claimed(held, false);
}

static void destroy(PyObject *capsule) {
    held_stream *held = PyCapsule_GetPointer(capsule, capsule_name);
    pp_stream_destroy(held->stream);
    Py_DECREF(held->plan_capsule);
    Py_DECREF(held->ports);
    PyMem_Free(held);
}

static PyObject *answer(PyObject *module, pp_status status) {
    if (status != PP_OK) return raise_status(module, status, pp_status_message(status));
    return Py_NewRef(Py_None);
}

/* `ports` has a (dtype, time axis) for each input, and then for each output. */
static bool take_forms(held_stream *held, const pp_plan *plan, PyObject *ports) {
    const int inputs = held->info->input_count;
    for (int i = 0; i < inputs + held->info->output_count; i++) {
        array_form *form = i < inputs ? &held->inputs[i] : &held->outputs[i - inputs];
        PyObject *pair = PyTuple_GetItem(ports, i);
        if (!pair || !PyArg_ParseTuple(pair, "Oi", &form->dtype, &form->time_axis)) return false;
        pp_port_info port;
        if (i < inputs)
            pp_plan_input(plan, i, &port);
        else
            pp_plan_output(plan, i - inputs, &port);
        form->facts = port.facts;
        if (form->time_axis < 0 || form->time_axis > port.facts.rank) {
            PyErr_SetString(PyExc_ValueError, "a port has no such axis");
            return false;
        }
    }
    return true;
}

/* create(plan, ports) */
static PyObject *create(PyObject *module, PyObject *arguments) {
    PyObject *plan_capsule, *ports, *capsule = NULL;
    if (!PyArg_ParseTuple(arguments, "OO", &plan_capsule, &ports)) return NULL;
    const pp_plan *plan = plan_in(plan_capsule);
    if (!plan) return NULL;
    held_stream *held = PyMem_Calloc(1, sizeof *held);
    if (!held) return PyErr_NoMemory();
    held->info = pp_plan_describe(plan);
    if (take_forms(held, plan, ports)) {
        const pp_status status = pp_stream_create(plan, &held->stream);
        capsule =
            status == PP_OK ? PyCapsule_New(held, capsule_name, destroy) : answer(module, status);
    }
    if (capsule) {
        held->plan_capsule = Py_NewRef(plan_capsule);
        held->ports = Py_NewRef(ports);
        pp_stream_lend_threads(held->stream, share_among_threads, NULL);
    } else {
        pp_stream_destroy(held->stream);
        PyMem_Free(held);
    }
    return capsule;
}

/* For PyArg_ParseTuple, which calls it again with NULL if a later argument is wrong. */
static int take_stream(PyObject *capsule, void *place) {
    held_stream **held = place;
    if (!capsule) {
        release(*held);
        return 0;
    }
    *held = claim(capsule);
    return *held ? Py_CLEANUP_SUPPORTED : 0;
}

static PyObject *push_count(PyObject *Py_UNUSED(module), PyObject *arguments) {
    held_stream *held;
    int output;
    Py_ssize_t frames;
    if (!PyArg_ParseTuple(arguments, "O&in", take_stream, &held, &output, &frames)) return NULL;
    const int64_t count = pp_stream_output_push_count(held->stream, output, (size_t)frames);
    release(held);
    return PyLong_FromLongLong(count);
}

static PyObject *flush_count(PyObject *Py_UNUSED(module), PyObject *arguments) {
    held_stream *held;
    int output;
    if (!PyArg_ParseTuple(arguments, "O&i", take_stream, &held, &output)) return NULL;
    const int64_t count = pp_stream_output_flush_count(held->stream, output);
    release(held);
    return PyLong_FromLongLong(count);
}

static PyObject *start_again(PyObject *module, PyObject *capsule, pp_status (*start)(pp_stream *)) {
    held_stream *held = claim(capsule);
    if (!held) return NULL;
    PyThreadState *thread = PyEval_SaveThread();
    const pp_status status = start(held->stream);
    PyEval_RestoreThread(thread);
    if (status == PP_OK) {
        held->arrived = 0;
        held->is_interrupted = false;
    }
    release(held);
    return answer(module, status);
}

static PyObject *next_pass(PyObject *module, PyObject *capsule) {
    return start_again(module, capsule, pp_stream_rewind);
}

static PyObject *reset(PyObject *module, PyObject *capsule) {
    return start_again(module, capsule, pp_stream_reset);
}

static PyObject *set(PyObject *module, PyObject *arguments) {
    held_stream *held;
    int param;
    double value;
    if (!PyArg_ParseTuple(arguments, "O&id", take_stream, &held, &param, &value)) return NULL;
    const pp_status status = pp_stream_set(held->stream, param, value);
    release(held);
    return answer(module, status);
}

static PyObject *get(PyObject *module, PyObject *arguments) {
    held_stream *held;
    int param;
    double value;
    if (!PyArg_ParseTuple(arguments, "O&i", take_stream, &held, &param)) return NULL;
    const pp_status status = pp_stream_get(held->stream, param, &value);
    release(held);
    return status == PP_OK ? PyFloat_FromDouble(value) : answer(module, status);
}

static PyObject *copy(PyObject *module, PyObject *arguments) {
    held_stream *to, *from;
    if (!PyArg_ParseTuple(arguments, "O&O&", take_stream, &to, take_stream, &from)) return NULL;
    const pp_status status = pp_stream_copy(to->stream, from->stream);
    if (status == PP_OK) {
        to->arrived = from->arrived;
        to->is_interrupted = from->is_interrupted;
    }
    release(from);
    release(to);
    return answer(module, status);
}

PyMethodDef stream_functions[] = {{"create", create, METH_VARARGS, NULL},
                                  {"push_count", push_count, METH_VARARGS, NULL},
                                  {"flush_count", flush_count, METH_VARARGS, NULL},
                                  {"rewind", next_pass, METH_O, NULL},
                                  {"get", get, METH_VARARGS, NULL},
                                  {"reset", reset, METH_O, NULL},
                                  {"set", set, METH_VARARGS, NULL},
                                  {"copy", copy, METH_VARARGS, NULL},
                                  {0}};
