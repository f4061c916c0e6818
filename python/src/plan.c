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
static int take_shape(PyObject *shape, void *place) {
    pp_input *input = place;
    const Py_ssize_t rank = PyTuple_Size(shape);
    input->rank = rank > PP_MAX_RANK ? PP_MAX_RANK + 1 : (int)rank;
    for (int axis = 0; axis < rank && axis < PP_MAX_RANK && !PyErr_Occurred(); axis++)
        input->shape[axis] = PyLong_AsLongLong(PyTuple_GetItem(shape, axis));
    return !PyErr_Occurred();
}

static PyObject *parse(PyObject *module, PyObject *arguments) {
    const char *chain, *dtype;
    long long rate_divisor, pulse, length, max_state_bytes, workers;
    int has_length, clocked, isa;
    pp_input input = {0};
    if (!PyArg_ParseTuple(arguments, "ssO&dLLpLpiLL", &chain, &dtype, take_shape, &input,
                          &input.rate, &rate_divisor, &pulse, &has_length, &length, &clocked, &isa,
                          &max_state_bytes, &workers))
        return NULL;
    input.dtype = pp_dtype_from_name(dtype);
    input.rate_divisor = rate_divisor;
    input.pulse = pulse;
    input.has_length = has_length;
    input.length = length;
    const pp_options options = {.clocked = clocked,
                                .isa = (pp_isa)isa,
                                .max_state_bytes = (uint64_t)max_state_bytes,
                                .workers = workers};

    pp_plan *plan;
    pp_error error;
    if (pp_plan_parse(chain, &input, &options, &plan, &error) != PP_OK)
        return raise_status(module, error.status, error.message);
    PyObject *capsule = PyCapsule_New(plan, capsule_name, destroy);
    if (!capsule) pp_plan_destroy(plan);
    return capsule;
}

static PyObject *describe_facts(const pp_facts *facts) {
    PyObject *shape = PyList_New(0);
    for (int axis = 0; shape && axis < facts->rank; axis++)
        append(&shape, PyLong_FromLongLong(facts->shape[axis]));
    return Py_BuildValue(
        "{ss sN sd sL sN sN}", "dtype", pp_dtype_name(facts->dtype), "shape", shape, "rate",
        facts->rate, "stride", (long long)facts->stride, "lookahead",
        facts->only_at_end ? Py_NewRef(Py_None) : PyLong_FromLongLong(facts->lookahead), "length",
        facts->has_length ? PyLong_FromLongLong(facts->length) : Py_NewRef(Py_None));
}

static PyObject *describe_stage(const pp_plan *plan, int index) {
    pp_stage_info stage;
    pp_plan_stage(plan, index, &stage);
    return Py_BuildValue(
        "{ss ss ss sN si sL sL sL sL sL sL sL sK sK sL sL sL sL sN}", "kind", stage.kind, "op",
        stage.op, "method", stage.method, "inputs",
        Py_BuildValue(stage.input_count == 2 ? "(ii)" : "(i)", stage.inputs[0], stage.inputs[1]),
        "axis", stage.axis, "kernel", (long long)stage.kernel, "stride", (long long)stage.stride,
        "dilation", (long long)stage.dilation, "before", (long long)stage.before, "after",
        (long long)stage.after, "delay", (long long)stage.delay, "overlap",
        (long long)stage.overlap, "state_bytes", (unsigned long long)stage.state_bytes,
        "scratch_bytes", (unsigned long long)stage.scratch_bytes, "runs_in",
        (long long)stage.runs_in, "empty_bands", (long long)stage.empty_bands, "band_rows",
        (long long)stage.band_rows, "taps", (long long)stage.taps, "output",
        describe_facts(&stage.output));
}

static PyObject *describe_stages(const pp_plan *plan) {
    PyObject *stages = PyList_New(0);
    for (int i = 0; stages && i < pp_plan_describe(plan)->stage_count; i++)
        append(&stages, describe_stage(plan, i));
    return stages;
}

static PyObject *describe_params(const pp_plan *plan) {
    PyObject *params = PyList_New(0);
    for (int i = 0; params && i < pp_plan_describe(plan)->param_count; i++) {
        double value;
        const char *name = pp_plan_param(plan, i, &value);
        append(&params, Py_BuildValue("(sd)", name, value));
    }
    return params;
}

static PyObject *describe(PyObject *Py_UNUSED(module), PyObject *capsule) {
    const pp_plan *plan = plan_in(capsule);
    if (!plan) return NULL;
    const pp_plan_info *info = pp_plan_describe(plan);
    return Py_BuildValue("{sL sN sN sL sK ss sN sN sN}", "workers", (long long)info->workers,
                         "input", describe_facts(&info->input), "output",
                         describe_facts(&info->output), "delay", (long long)info->delay,
                         "state_bytes", (unsigned long long)info->state_bytes, "isa",
                         pp_isa_name(info->isa), "has_indices", PyBool_FromLong(info->has_indices),
                         "stages", describe_stages(plan), "params", describe_params(plan));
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
                                {"describe", describe, METH_O, NULL},
                                {"isa_names", isa_names, METH_NOARGS, NULL},
                                {"recipes", recipes, METH_NOARGS, NULL},
                                {0}};
