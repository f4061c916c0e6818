/* The library's mapping from ONNX's attributes to a window on each axis of a stream. */
#include "binding.h"

/* Copies at most `room` entries. A longer list comes with a rank that the library refuses. */
static bool take_entries(PyObject *list, int64_t *entries, Py_ssize_t room) {
    const Py_ssize_t count = PyList_Size(list);
    for (Py_ssize_t i = 0; i < count && i < room && !PyErr_Occurred(); i++)
        entries[i] = PyLong_AsLongLong(PyList_GetItem(list, i));
    return !PyErr_Occurred();
}

static PyObject *describe_axis(const pp_pool *pool, int axis) {
    return Py_BuildValue("(LLLiLL)", (long long)pool->kernel[axis], (long long)pool->stride[axis],
                         (long long)pool->dilation[axis], (int)pool->padding[axis],
                         (long long)pool->before[axis], (long long)pool->after[axis]);
}

static PyObject *onnx_windows(PyObject *module, PyObject *arguments) {
    /* The windows do not depend on the operation, the type or the lengths. */
    pp_tensor_pool node = {.op = PP_POOL_MAX};
    pp_tensor_type type = {.dtype = PP_F32};
    PyObject *kernel_shape, *strides, *dilations, *pads;
    int time, channels_last, global, auto_pad;
    if (!PyArg_ParseTuple(arguments, "iippOOOOi", &type.rank, &time, &channels_last, &global,
                          &kernel_shape, &strides, &dilations, &pads, &auto_pad) ||
        !take_entries(kernel_shape, node.kernel_shape, PP_MAX_SPATIAL_AXES) ||
        !take_entries(strides, node.strides, PP_MAX_SPATIAL_AXES) ||
        !take_entries(dilations, node.dilations, PP_MAX_SPATIAL_AXES) ||
        !take_entries(pads, node.pads, sizeof node.pads / sizeof *node.pads))
        return NULL;
    node.format = channels_last ? PP_NHWC : PP_NCHW;
    node.global = global;
    node.auto_pad = (pp_auto_pad)auto_pad;

    pp_input input;
    pp_pool pool;
    pp_error error;
    if (pp_tensor_to_stream(&node, &type, time, &input, &pool, &error) != PP_OK)
        return raise_status(module, error.status, error.message);
    PyObject *windows = PyList_New(0);
    for (int axis = 0; windows && axis < type.rank; axis++)
        append(&windows, describe_axis(&pool, axis));
    return windows;
}

PyMethodDef tensor_functions[] = {
    {.ml_name = "onnx_windows", .ml_meth = onnx_windows, .ml_flags = METH_VARARGS}, {0}};
