/* A plan as plain Python values. */
#include "binding.h"

static PyObject *describe_labels(const pp_facts *facts) {
    if (!facts->labels) return Py_NewRef(Py_None);
    PyObject *labels = PyList_New(0);
    for (int64_t i = 0; labels && i < (facts->rank ? facts->shape[facts->rank - 1] : 1); i++)
        append(&labels, PyUnicode_FromString(facts->labels[i]));
    return labels;
}

static PyObject *describe_facts(const pp_facts *facts) {
    PyObject *shape = PyList_New(0);
    for (int axis = 0; shape && axis < facts->rank; axis++)
        append(&shape, PyLong_FromLongLong(facts->shape[axis]));
    return Py_BuildValue(
        "{sN ss sN sd sL sN sN}", "labels", describe_labels(facts), "dtype",
        pp_dtype_name(facts->dtype), "shape", shape, "rate", facts->rate, "stride",
        (long long)facts->stride, "lookahead",
        facts->only_at_end ? Py_NewRef(Py_None) : PyLong_FromLongLong(facts->lookahead), "length",
        facts->has_length ? PyLong_FromLongLong(facts->length) : Py_NewRef(Py_None));
}

static PyObject *describe_stage(const pp_plan *plan, int index) {
    pp_stage_info stage;
    pp_plan_stage(plan, index, &stage);
    return Py_BuildValue("{ss ss ss sN si sL sL sL sL sL sL sL sK sK sL sL sL sL sN}", "kind",
                         stage.kind, "op", stage.op, "method", stage.method, "inputs",
                         Py_BuildValue(stage.input_count == 2   ? "(ii)"
                                       : stage.input_count == 1 ? "(i)"
                                                                : "()",
                                       stage.inputs[0], stage.inputs[1]),
                         "axis", stage.axis, "kernel", (long long)stage.kernel, "stride",
                         (long long)stage.stride, "dilation", (long long)stage.dilation, "before",
                         (long long)stage.before, "after", (long long)stage.after, "delay",
                         (long long)stage.delay, "overlap", (long long)stage.overlap, "state_bytes",
                         (unsigned long long)stage.state_bytes, "scratch_bytes",
                         (unsigned long long)stage.scratch_bytes, "runs_in",
                         (long long)stage.runs_in, "empty_bands", (long long)stage.empty_bands,
                         "band_rows", (long long)stage.band_rows, "taps", (long long)stage.taps,
                         "output", describe_facts(&stage.output));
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
        pp_param_info param;
        pp_plan_describe_param(plan, i, &param);
        append(&params, Py_BuildValue("(sdN)", param.name, param.initial,
                                      PyBool_FromLong(param.is_duration)));
    }
    return params;
}

/* A list of (name, facts, delay). */
static PyObject *describe_ports(const pp_plan *plan, int count,
                                pp_status (*describe_port)(const pp_plan *, int, pp_port_info *)) {
    PyObject *ports = PyList_New(0);
    for (int i = 0; ports && i < count; i++) {
        pp_port_info port;
        describe_port(plan, i, &port);
        append(&ports, Py_BuildValue("(sNL)", port.name, describe_facts(&port.facts),
                                     (long long)port.delay));
    }
    return ports;
}

static PyObject *describe(PyObject *Py_UNUSED(module), PyObject *capsule) {
    const pp_plan *plan = plan_in(capsule);
    if (!plan) return NULL;
    const pp_plan_info *info = pp_plan_describe(plan);
    return Py_BuildValue("{sL sN sN sL sK ss sN sN sN}", "workers", (long long)info->workers,
                         "inputs", describe_ports(plan, info->input_count, pp_plan_input),
                         "outputs", describe_ports(plan, info->output_count, pp_plan_output),
                         "passes", (long long)info->passes, "state_bytes",
                         (unsigned long long)info->state_bytes, "isa", pp_isa_name(info->isa),
                         "has_indices", PyBool_FromLong(info->has_indices), "stages",
                         describe_stages(plan), "params", describe_params(plan));
}

PyMethodDef describe_functions[] = {{"describe", describe, METH_O, NULL}, {0}};
