#include "binding.h"

#include <recipe_table.h>

static const char capsule_name[] = "pulsepool.plan";

const pp_plan *plan_in(PyObject *capsule) {
    return PyCapsule_GetPointer(capsule, capsule_name);
}

static void destroy(PyObject *capsule) {
    pp_plan_destroy(PyCapsule_GetPointer(capsule, capsule_name));
}

/* A rank that is too high is left for the library to refuse. */
static bool take_shape(PyObject *tuple, int *rank, int64_t shape[PP_MAX_RANK]) {
    const Py_ssize_t size = PyTuple_Size(tuple);
    *rank = size > PP_MAX_RANK ? PP_MAX_RANK + 1 : (int)size;
    for (int axis = 0; axis < size && axis < PP_MAX_RANK && !PyErr_Occurred(); axis++)
        shape[axis] = PyLong_AsLongLong(PyTuple_GetItem(tuple, axis));
    return !PyErr_Occurred();
}

/* (dtype, shape, rate, rate_divisor, pulse, has_length, length) */
static int take_input(PyObject *tuple, void *place) {
    const char *dtype;
    PyObject *shape;
    double rate;
    long long rate_divisor, pulse, length;
    int has_length;
    if (!PyArg_ParseTuple(tuple, "sOdLLpL", &dtype, &shape, &rate, &rate_divisor, &pulse,
                          &has_length, &length))
        return 0;
    pp_input *input = place;
    *input = (pp_input){.dtype = pp_dtype_from_name(dtype),
                        .rate = rate,
                        .rate_divisor = rate_divisor,
                        .pulse = pulse,
                        .has_length = has_length,
                        .length = length};
    return take_shape(shape, &input->rank, input->shape);
}

/* (clocked, isa, max_state_bytes, workers, can_rewind) */
static int take_options(PyObject *tuple, void *place) {
    int clocked, isa, can_rewind;
    long long max_state_bytes, workers;
    if (!PyArg_ParseTuple(tuple, "piLLp", &clocked, &isa, &max_state_bytes, &workers, &can_rewind))
        return 0;
    *(pp_options *)place = (pp_options){.clocked = clocked,
                                        .isa = (pp_isa)isa,
                                        .max_state_bytes = (uint64_t)max_state_bytes,
                                        .workers = workers,
                                        .can_rewind = can_rewind};
    return 1;
}

/* These two are false after an exception. The builder keeps its own failures. */

/* A tuple of (name, dtype, shape). */
static bool add_inputs(pp_builder *builder, PyObject *inputs) {
    for (Py_ssize_t i = 0; i < PyTuple_Size(inputs); i++) {
        pp_side_input input = {0};
        const char *dtype;
        PyObject *shape;
        if (!PyArg_ParseTuple(PyTuple_GetItem(inputs, i), "ssO", &input.name, &dtype, &shape) ||
            !take_shape(shape, &input.rank, input.shape))
            return false;
        input.dtype = pp_dtype_from_name(dtype);
        pp_add_input(builder, &input);
    }
    return !PyErr_Occurred();
}

/* A tuple of names, or None for all. */
static bool keep_outputs(pp_builder *builder, PyObject *outputs) {
    if (Py_IsNone(outputs)) return true;
    const char *names[PP_MAX_PORTS];
    const Py_ssize_t count = PyTuple_Size(outputs);
    if (count > PP_MAX_PORTS) PyErr_SetString(PyExc_ValueError, "a chain has up to 8 outputs");
    for (Py_ssize_t i = 0; i < count && !PyErr_Occurred(); i++)
        names[i] = PyUnicode_AsUTF8AndSize(PyTuple_GetItem(outputs, i), NULL);
    if (PyErr_Occurred()) return false;
    pp_builder_keep_outputs(builder, names, (int)count);
    return true;
}

/* parse(chain, input, options, further inputs, further outputs) */
static PyObject *parse(PyObject *module, PyObject *arguments) {
    const char *chain;
    pp_input input;
    pp_options options;
    PyObject *inputs, *outputs;
    if (!PyArg_ParseTuple(arguments, "sO&O&OO", &chain, take_input, &input, take_options, &options,
                          &inputs, &outputs))
        return NULL;
    pp_builder *builder;
    pp_error error;
    if (pp_builder_create(&input, &options, &builder, &error) != PP_OK)
        return raise_status(module, error.status, error.message);
    const pp_wire *output;
    if (!add_inputs(builder, inputs) ||
        pp_builder_parse(builder, pp_builder_input(builder), chain, &output, &error) != PP_OK ||
        !keep_outputs(builder, outputs)) {
        pp_builder_destroy(builder);
        return PyErr_Occurred() ? NULL : raise_status(module, error.status, error.message);
    }
    pp_plan *plan;
    if (pp_builder_finish(builder, output, &plan, &error) != PP_OK)
        return raise_status(module, error.status, error.message);
    PyObject *capsule = PyCapsule_New(plan, capsule_name, destroy);
    if (!capsule) pp_plan_destroy(plan);
    return capsule;
}

/* push_room(plan, output, frames) */
static PyObject *push_room(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule;
    int output;
    Py_ssize_t frames;
    if (!PyArg_ParseTuple(arguments, "Oin", &capsule, &output, &frames)) return NULL;
    const pp_plan *plan = plan_in(capsule);
    return plan ? PyLong_FromLongLong(pp_plan_output_room(plan, output, (size_t)frames)) : NULL;
}

/* The names in the chain's `input` statements. */
static PyObject *input_names(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *chain;
    if (!PyArg_ParseTuple(arguments, "s", &chain)) return NULL;
    PyObject *names = PyList_New(0);
    size_t bytes;
    const char *name;
    for (int i = 0; names && i < PP_MAX_PORTS && (name = pp_chain_input_name(chain, i, &bytes));
         i++)
        append(&names, PyUnicode_DecodeUTF8(name, (Py_ssize_t)bytes, "replace"));
    return names;
}

static PyObject *isa_names(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    PyObject *names = PyList_New(0);
    for (pp_isa isa = PP_ISA_BEST; names && pp_isa_name(isa); isa++)
        append(&names, PyUnicode_FromString(pp_isa_name(isa)));
    return names;
}

static PyObject *recipes(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    PyObject *rows = PyList_New(0);
    for (const recipe *row = recipe_table; rows && row->name; row++)
        append(&rows, Py_BuildValue("(ss)", row->name, row->text));
    return rows;
}

PyMethodDef plan_functions[] = {{"parse", parse, METH_VARARGS, NULL},
                                {"push_room", push_room, METH_VARARGS, NULL},
                                {"input_names", input_names, METH_VARARGS, NULL},
                                {"isa_names", isa_names, METH_NOARGS, NULL},
                                {"recipes", recipes, METH_NOARGS, NULL},
                                {0}};
