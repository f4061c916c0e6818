/* pulsepool._core: the C API with plans and streams in capsules. The classes and the messages for
 * a wrong array are in Python; this layer checks what memory safety rests on. */
#ifndef PULSEPOOL_PYTHON_BINDING_H
#define PULSEPOOL_PYTHON_BINDING_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <pulsepool/pulsepool.h>

/* From 3.12 on these take no reference, so a wheel that is built there would make 3.11 free None.
 */
#undef Py_RETURN_NONE
#undef Py_RETURN_TRUE
#undef Py_RETURN_FALSE
#undef Py_RETURN_NOTIMPLEMENTED

extern PyMethodDef describe_functions[], feed_functions[], plan_functions[], stream_functions[],
    tensor_functions[];

/* Raises the exception for a status, and returns NULL. */
PyObject *raise_status(PyObject *module, pp_status status, const char *message);

/* NULL, with an exception set, if `capsule` holds no plan. */
const pp_plan *plan_in(PyObject *capsule);

/* It is called without the GIL. A task whose thread cannot start runs on the caller's. */
pp_parallel_for share_among_threads;

/* Appends `item`, whose reference it takes. After any failure, `*list` is NULL. */
static inline void append(PyObject **list, PyObject *item) {
    if (!item || PyList_Append(*list, item) < 0) Py_CLEAR(*list);
    Py_XDECREF(item);
}

#endif
