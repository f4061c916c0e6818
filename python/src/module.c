#include "arrays.h"

PyObject *raise_status(PyObject *module, pp_status status, const char *message) {
    PyObject *type = status == PP_ERROR_MEMORY ? Py_NewRef(PyExc_MemoryError)
                                               : PyObject_GetAttrString(module, "Error");
    if (type) PyErr_Format(type, "%s", message);
    Py_XDECREF(type);
    return NULL;
}

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "pulsepool._core"};

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void) {
    if (!import_numpy()) return NULL;
    PyObject *error = PyErr_NewExceptionWithDoc(
        "pulsepool.Error", "A wrong chain or call. The message names the cause.", PyExc_ValueError,
        NULL);
    PyObject *module = error ? PyModule_Create(&definition) : NULL;
    if (module && (PyModule_AddObjectRef(module, "Error", error) < 0 ||
                   PyModule_AddStringConstant(module, "version", pp_version()) < 0 ||
                   PyModule_AddFunctions(module, describe_functions) < 0 ||
                   PyModule_AddFunctions(module, feed_functions) < 0 ||
                   PyModule_AddFunctions(module, plan_functions) < 0 ||
                   PyModule_AddFunctions(module, stream_functions) < 0 ||
                   PyModule_AddFunctions(module, tensor_functions) < 0))
        Py_CLEAR(module);
#ifdef Py_GIL_DISABLED
    if (module && PyUnstable_Module_SetGIL(module, Py_MOD_GIL_NOT_USED) < 0) Py_CLEAR(module);
#endif
    Py_XDECREF(error);
    return module;
}
