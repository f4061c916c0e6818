/* Lends Python's threads to a stream. They run its tasks without the GIL. */
#include "binding.h"

#include <pythread.h>

static const char capsule_name[] = "pulsepool.tasks";

/* The tasks of one parallel-for. The GIL guards the counts. A thread that comes late may outlive
 * the call, and so this lives as long as its capsule. */
typedef struct tasks {
    pp_task *task;
    void *work;
    int count, begun, done;
    PyThread_type_lock unfinished; /* held until the last task is done */
} tasks;

static void destroy(PyObject *capsule) {
    tasks *all = PyCapsule_GetPointer(capsule, capsule_name);
    PyThread_free_lock(all->unfinished);
    PyMem_Free(all);
}

static void take_tasks(tasks *all) {
    while (all->begun < all->count) {
        const int index = all->begun++;
        PyThreadState *thread = PyEval_SaveThread();
        all->task(all->work, index);
        PyEval_RestoreThread(thread);
        if (++all->done == all->count) PyThread_release_lock(all->unfinished);
    }
}

static PyObject *run(PyObject *capsule, PyObject *Py_UNUSED(arguments)) {
    take_tasks(PyCapsule_GetPointer(capsule, capsule_name));
    return Py_NewRef(Py_None);
}

/* NULL, with an exception set, if there is no memory. */
static PyObject *create_tasks(pp_task *task, void *work, int count) {
    PyThread_type_lock lock = PyThread_allocate_lock();
    tasks *all = lock ? PyMem_Malloc(sizeof *all) : NULL;
    PyObject *capsule = all ? PyCapsule_New(all, capsule_name, destroy) : NULL;
    if (!capsule) {
        if (lock) PyThread_free_lock(lock);
        PyMem_Free(all);
        return PyErr_NoMemory();
    }
    *all = (tasks){.task = task, .work = work, .count = count, .unfinished = lock};
    PyThread_acquire_lock(lock, WAIT_LOCK);
    return capsule;
}

void share_among_threads(void *host, pp_task *task, void *work, int count) {
    static PyMethodDef definition = {"run", run, METH_NOARGS, NULL};
    const PyGILState_STATE state = PyGILState_Ensure();
    PyObject *capsule = PyErr_Occurred() ? NULL : create_tasks(task, work, count);
    if (capsule) {
        tasks *all = PyCapsule_GetPointer(capsule, capsule_name);
        Py_XDECREF(
            PyObject_CallFunction(host, "Ni", PyCFunction_New(&definition, capsule), count - 1));
        take_tasks(all);
        PyThreadState *thread = PyEval_SaveThread();
        PyThread_acquire_lock(all->unfinished, WAIT_LOCK);
        PyEval_RestoreThread(thread);
        Py_DECREF(capsule);
    }
    PyGILState_Release(state);
    for (int index = 0; !capsule && index < count; index++)
        task(work, index);
}
