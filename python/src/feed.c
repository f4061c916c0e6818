/* Push and flush. The count, the arrays for the results and the work are all under one claim, so no
 * other thread can change the count in between. */
#include "pieces.h"

/* The arrays of one call: its inputs, and then its outputs. */
typedef struct loans {
    borrowed arrays[PP_MAX_PORTS + MOST_OUTPUTS];
    int count;
} loans;

static bool borrow_inputs(const held_stream *held, PyObject *inputs, loans *lent, call *buffers) {
    if (PyTuple_Size(inputs) != held->info->input_count) return false;
    for (int i = 0; i < held->info->input_count; i++) {
        borrowed *memory = &lent->arrays[lent->count];
        if (!borrow(PyTuple_GetItem(inputs, i), &held->inputs[i], false, memory)) return false;
        lent->count++;
        if (memory->frames != lent->arrays[0].frames) return false;
        pp_in_buffer *in = &buffers->in[buffers->in_count++];
        *in = (pp_in_buffer){.layout = PP_STRIDED, .data = memory->view.buf};
        for (int axis = 0; axis < memory->view.ndim; axis++)
            in->strides[axis] = memory->strides[axis];
        buffers->frames = (size_t)memory->frames;
    }
    return true;
}

/* The next output's result, in `out` unless that is None. NULL with no exception if `out` does not
 * serve. */
static PyObject *open_output(PyObject *module, const held_stream *held, PyObject *out, loans *lent,
                             call *buffers) {
    const int index = buffers->out_count;
    const array_form *form = &held->outputs[index];
    const int64_t count = buffers->in_count
                              ? pp_stream_output_push_count(held->stream, index, buffers->frames)
                              : pp_stream_output_flush_count(held->stream, index);
    borrowed *memory = &lent->arrays[lent->count];
    PyObject *result;
    if (out == Py_None) {
        result = allocate(form, count, memory);
        if (!result) return NULL;
        lent->count++;
    } else {
        if (!borrow(out, form, true, memory)) return NULL;
        lent->count++;
        for (int i = 0; i < buffers->in_count; i++) {
            if (may_overlap(memory, &lent->arrays[i])) return NULL;
        }
        if (memory->frames < count) {
            char message[128];
            PyOS_snprintf(message, sizeof message,
                          "`out` has room for %lld frames, and this call gives %lld",
                          (long long)memory->frames, (long long)count);
            return raise_status(module, PP_ERROR_ROOM, message);
        }
        result = memory->frames == count ? Py_NewRef(out) : first_frames(out, form, count);
    }
    pp_out_port *port = &buffers->out[buffers->out_count++];
    *port = (pp_out_port){.buffer = {.layout = PP_STRIDED, .data = memory->view.buf},
                          .room = (size_t)count};
    for (int axis = 0; axis < memory->view.ndim; axis++)
        port->buffer.strides[axis] = memory->strides[axis];
    return result;
}

/* NULL with no exception if an array does not serve. */
static PyObject *feed_claimed(PyObject *module, held_stream *held, PyObject *inputs, PyObject *outs,
                              loans *lent) {
    if (held->is_interrupted) {
        return raise_status(module, PP_ERROR_ENDED,
                            "a call on this stream was interrupted half way; reset it");
    }
    const Py_ssize_t count = PyTuple_Size(outs);
    if (count < 0 || count > held->info->output_count) return NULL;
    call buffers; /* not zeroed, which would show in the cost of a short push */
    buffers.in_count = buffers.out_count = 0;
    buffers.frames = 0;
    if (inputs != Py_None && !borrow_inputs(held, inputs, lent, &buffers)) return NULL;
    PyObject *results = PyTuple_New(count);
    for (Py_ssize_t i = 0; results && i < count; i++) {
        PyObject *result = open_output(module, held, PyTuple_GetItem(outs, i), lent, &buffers);
        if (!result || PyTuple_SetItem(results, i, result) < 0) Py_CLEAR(results);
    }
    if (results && !run_in_pieces(module, held, &buffers)) Py_CLEAR(results);
    return results;
}

/* feed(stream, inputs or None to flush, outs), as _core.pyi describes it. */
static PyObject *feed(PyObject *module, PyObject *const *arguments, Py_ssize_t count) {
    if (count != 3) return PyErr_Format(PyExc_TypeError, "feed takes 3 arguments");
    held_stream *held = claim(arguments[0]);
    if (!held) return NULL;
    loans lent;
    lent.count = 0;
    PyObject *results = feed_claimed(module, held, arguments[1], arguments[2], &lent);
    release(held);
    for (int i = 0; i < lent.count; i++)
        PyBuffer_Release(&lent.arrays[i].view);
    return results || PyErr_Occurred() ? results : Py_NewRef(Py_None);
}

PyMethodDef feed_functions[] = {{"feed", (PyCFunction)(void (*)(void))feed, METH_FASTCALL, NULL},
                                {0}};
