#include "pulse/rig.h"

#include "oracle/trial.h"

#include <stdlib.h>

struct rig rig_create(const struct workload *workload) {
    const pp_plan *plan = workload->plan;
    const pp_plan_info *info = pp_plan_describe(plan);
    int64_t room = pp_plan_push_room(plan, workload->frames) + pp_plan_flush_room(plan) + 1;
    struct rig rig = {.workload = workload, .room = (size_t)room};
    for (int i = 0; i < 2; i++)
        rig.states[i] = allocate(1, info->state_bytes);
    rig.values_bytes = rig.room * info->output.frame_bytes + 1;
    rig.values = allocate(1, rig.values_bytes);
    rig.indices = allocate(room * info->output.frame_cells, sizeof(int64_t));

    for (int i = 0; i < info->output_count; i++) {
        pp_port_info port;
        pp_plan_output(plan, i, &port);
        const int64_t frames = pp_plan_output_room(plan, i, workload->frames) + port.flush_room + 1;
        rig.ports[i] = (pp_out_port){.buffer.data = allocate(frames, port.facts.frame_bytes),
                                     .room = (size_t)frames};
    }

    /* The same cells, read as if they were planar. */
    int64_t planes = info->input.rank ? info->input.shape[info->input.rank - 1] : 1;
    size_t plane_bytes = workload->frames * info->input.frame_bytes / (size_t)planes;
    rig.planes = allocate(planes, sizeof *rig.planes);
    for (int64_t i = 0; i < planes; i++)
        rig.planes[i] = workload->input + (size_t)i * plane_bytes;
    return rig;
}

void rig_free(struct rig *rig) {
    free(rig->states[0]);
    free(rig->states[1]);
    free(rig->values);
    free(rig->indices);
    free(rig->planes);
    for (int i = 0; i <= PP_MAX_PORTS; i++)
        free(rig->ports[i].buffer.data);
}

/* Every frame is the first, with its last axis backwards. */
static pp_in_buffer strided_input(const struct workload *workload) {
    const pp_facts *facts = &pp_plan_describe(workload->plan)->input;
    pp_in_buffer in = {.layout = PP_STRIDED, .data = workload->input};
    if (facts->rank == 0 || workload->frames == 0) return in;
    ptrdiff_t size = (ptrdiff_t)pp_dtype_bytes(facts->dtype);
    in.data = workload->input + (facts->shape[facts->rank - 1] - 1) * size;
    in.strides[facts->rank] = -size;
    return in;
}

/* The output is at an odd address, so that it is staged. */
static bool run_in_layouts(struct rig *rig, pp_stream *stream) {
    const struct workload *workload = rig->workload;
    const pp_in_buffer ins[] = {{.layout = PP_PLANAR, .data = rig->planes},
                                strided_input(workload)};
    const pp_out_buffer outs[] = {{.data = rig->values + 1}, {.data = rig->indices}};
    int outputs = 1 + pp_plan_describe(workload->plan)->has_indices;
    size_t produced = 0;
    bool ok = true;
    for (size_t i = 0; i < 2; i++)
        ok &= pp_stream_push_buffers(stream, &ins[i], 1, (workload->frames + i) / 2, outs, outputs,
                                     rig->room, &produced) == PP_OK;
    return ok && pp_stream_flush_buffers(stream, outs, outputs, rig->room, &produced) == PP_OK;
}

static bool run_dense(struct rig *rig, pp_stream *stream, pp_stream *copy) {
    const struct workload *workload = rig->workload;
    int64_t due = pp_stream_push_count(stream, workload->frames);
    size_t produced = 0;
    if (pp_stream_push(stream, workload->input, workload->frames, rig->values, rig->room,
                       &produced) != PP_OK ||
        (int64_t)produced != due || pp_stream_copy(copy, stream) != PP_OK)
        return false;
    unsigned char *rest =
        rig->values + produced * pp_plan_describe(workload->plan)->output.frame_bytes;
    return pp_stream_flush(copy, rest, 1, &produced) == PP_OK &&
           pp_stream_flush(copy, rest, (size_t)pp_stream_flush_count(copy), &produced) == PP_OK;
}

/* A workload's further inputs are like its main one, and get the same frames. */
static bool push_on_ports(struct rig *rig, pp_stream *stream) {
    const pp_plan_info *info = pp_plan_describe(rig->workload->plan);
    pp_in_buffer inputs[PP_MAX_PORTS];
    for (int i = 0; i < info->input_count; i++)
        inputs[i] = i % 2 ? (pp_in_buffer){.layout = PP_PLANAR, .data = rig->planes}
                          : (pp_in_buffer){.data = rig->workload->input};
    return pp_stream_push_ports(stream, inputs, info->input_count, rig->workload->frames,
                                rig->ports, info->output_count) == PP_OK;
}

static bool start_last_pass(struct rig *rig, pp_stream *stream) {
    bool ok = pp_stream_reset(stream) == PP_OK;
    for (int64_t pass = 1; pass < pp_plan_describe(rig->workload->plan)->passes; pass++)
        ok &= push_on_ports(rig, stream) && pp_stream_rewind(stream) == PP_OK;
    return ok;
}

static bool run_on_ports(struct rig *rig, pp_stream *stream) {
    const pp_plan *plan = rig->workload->plan;
    const int last = pp_plan_describe(plan)->output_count - 1;
    pp_port_info port;
    if (pp_plan_input(plan, pp_plan_find_input(plan, "in"), &port) != PP_OK ||
        pp_plan_output(plan, last, &port) != PP_OK || pp_plan_find_output(plan, port.name) != last)
        return false;
    const int64_t due = pp_stream_output_push_count(stream, last, rig->workload->frames);
    if (due > pp_plan_output_room(plan, last, rig->workload->frames) ||
        !push_on_ports(rig, stream) || (int64_t)rig->ports[last].produced != due)
        return false;
    const int64_t left = pp_stream_output_flush_count(stream, last);
    return pp_stream_flush_ports(stream, rig->ports, last + 1) == PP_OK &&
           (int64_t)rig->ports[last].produced == left;
}

bool rig_run(struct rig *rig) {
    const pp_plan *plan = rig->workload->plan;
    const pp_plan_info *info = pp_plan_describe(plan);
    pp_stream *streams[2] = {NULL, NULL};
    bool ok = true;
    for (int i = 0; i < 2; i++)
        ok &= pp_stream_init(plan, rig->states[i], info->state_bytes, &streams[i]) == PP_OK;
    ok &= pp_stream_lend_threads(streams[0], run_backwards, NULL) == PP_OK;
    for (int param = 0; param < info->param_count; param++) {
        pp_param_info declared;
        ok &= pp_plan_describe_param(plan, param, &declared) == PP_OK;
        const double asked = declared.is_duration ? 0.002 : 2;
        double value = 0;
        ok &= pp_stream_set(streams[0], param, asked) == PP_OK &&
              pp_stream_get(streams[0], param, &value) == PP_OK && value == asked;
    }
    ok = ok && start_last_pass(rig, streams[0]) && run_on_ports(rig, streams[0]);
    if (info->input_count > 1) return ok;
    return ok && start_last_pass(rig, streams[0]) && run_in_layouts(rig, streams[0]) &&
           start_last_pass(rig, streams[0]) && run_dense(rig, streams[0], streams[1]);
}
