/* The inputs and outputs of a call, beside the main input and the output that is on trial. */
#include "oracle/trial_parts.h"

#include <stdio.h>
#include <stdlib.h>

int output_on_trial(const struct chain *chain, const pp_plan *plan) {
    char name[16];
    snprintf(name, sizeof name, "w%d", chain->step_count);
    return chain_main_wire(chain) == chain->step_count ? 0 : pp_plan_find_output(plan, name);
}

static pp_layout draw_layout(struct dice *dice) {
    return PICK(dice, pp_layout, PP_DENSE, PP_DENSE, PP_PLANAR, PP_STRIDED);
}

static void arrange_side_inputs(struct trial *trial, const pp_plan *plan,
                                const struct port_call *call, pp_in_buffer *inputs) {
    const struct chain *chain = &trial->example->chain;
    for (int wire = 1; wire <= chain->step_count; wire++) {
        if (chain->steps[wire - 1].kind != STEP_INPUT) continue;
        char name[16];
        snprintf(name, sizeof name, "w%d", wire);
        const int index = pp_plan_find_input(plan, name);
        if (index < 1) abort();
        host_buffer *buffer = &trial->side_inputs[index];
        host_arrange(buffer, &chain->wires[wire], call->frames, draw_layout(trial->dice),
                     trial->dice);
        host_write(buffer, trial->example->input + input_offset(chain, wire) +
                               (size_t)call->first * frame_bytes(&chain->wires[wire]));
        inputs[index] = host_as_input(buffer);
    }
}

static pp_out_port arrange_other_output(struct trial *trial, const pp_plan *plan, int index,
                                        int64_t count) {
    pp_port_info port;
    pp_plan_output(plan, index, &port);
    wire_form form = {.dtype = port.facts.dtype, .axes = port.facts.rank + 1};
    for (int axis = 1; axis < form.axes; axis++)
        form.extent[axis] = port.facts.shape[axis - 1];
    host_arrange(&trial->other_outputs[index], &form, count, draw_layout(trial->dice), trial->dice);
    return (pp_out_port){.buffer = host_as_output(&trial->other_outputs[index]),
                         .room = (size_t)count};
}

static bool stayed_in_bounds(host_buffer *buffer, size_t produced) {
    void *dense = allocate((int64_t)produced, frame_bytes(&buffer->form));
    const bool stayed = host_take(buffer, (int64_t)produced, dense);
    free(dense);
    return stayed;
}

bool call_on_ports(struct trial *trial, const pp_plan *plan, pp_stream *stream,
                   struct port_call *call) {
    const pp_plan_info *info = pp_plan_describe(plan);
    const int tried = output_on_trial(&trial->example->chain, plan);
    pp_in_buffer inputs[PP_MAX_PORTS];
    pp_out_port outputs[PP_MAX_PORTS + 1] = {0};
    bool is_other[PP_MAX_PORTS + 1] = {0};
    for (int i = 0; i < info->output_count; i++) {
        if (i >= tried && i < tried + call->out_count) {
            outputs[i] = (pp_out_port){.buffer = call->outs[i - tried], .room = call->room};
        } else if (!(i == 1 && info->has_indices) && chance(trial->dice, 70)) {
            is_other[i] = true;
            outputs[i] = arrange_other_output(
                trial, plan, i,
                call->in ? pp_stream_output_push_count(stream, i, (size_t)call->frames)
                         : pp_stream_output_flush_count(stream, i));
        }
    }
    if (call->in) {
        inputs[0] = *call->in;
        arrange_side_inputs(trial, plan, call, inputs);
    }
    call->status = call->in
                       ? pp_stream_push_ports(stream, inputs, info->input_count,
                                              (size_t)call->frames, outputs, info->output_count)
                       : pp_stream_flush_ports(stream, outputs, info->output_count);
    call->produced = outputs[tried].produced;
    for (int i = 0; i < info->output_count; i++) {
        if (!is_other[i]) continue;
        if (call->in && call->status == PP_OK && outputs[i].produced != outputs[i].room)
            return trial_fail(trial, "output %d gave %zu frames, where its count was %zu", i,
                              outputs[i].produced, outputs[i].room);
        if (!stayed_in_bounds(&trial->other_outputs[i], outputs[i].produced))
            return trial_fail(trial, "output %d was written outside the frames produced", i);
    }
    return true;
}
