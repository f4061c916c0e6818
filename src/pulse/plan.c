/** What a finished plan says about itself. */
#include "pulse/plan.h"

#include <string.h>

void pp_plan_destroy(pp_plan *plan) {
    if (plan && plan->release) plan->release(plan);
}

const pp_plan_info *pp_plan_describe(const pp_plan *plan) {
    return plan ? &plan->info : NULL;
}

pp_status pp_plan_stage(const pp_plan *plan, int index, pp_stage_info *stage) {
    if (!plan || !stage || index < 0 || index >= plan->info.stage_count) return PP_ERROR_ARGUMENT;
    const pp_node *node = plan->graph.input;
    while (node->stage != index)
        node = node->next;

    *stage = (pp_stage_info){.kind = node->operation->kind,
                             .op = node->name,
                             .method = node->method ? node->method : "",
                             .state_bytes = node->history_bytes,
                             .output = *node->facts,
                             .runs_in = node->host ? node->host->stage : index};
    stage->output.stride = node->timing.stride;
    stage->output.lookahead = node->timing.lookahead;
    /* A param keeps time with the plan's input, and shows that as its own. */
    stage->inputs[0] = node->inputs[0] ? node->inputs[0]->stage : -1;
    stage->input_count = node->inputs[1] && !node->operation->follows_second_input ? 2 : 1;
    if (stage->input_count == 2) stage->inputs[1] = node->inputs[1]->stage;
    stage->band_rows = (int64_t)(node->host ? node->host : node)->band_rows;
    for (unsigned i = 0; node->step && i < node->step->output_count; i++)
        stage->scratch_bytes += (uint64_t)plan->wires[node->wire + i].buffer_bytes;
    if (node->step) {
        stage->scratch_bytes +=
            (uint64_t)(node->step->scratch_layout.bytes + plan->wires[node->wire].band_bytes);
    }
    if (node->operation->describe) node->operation->describe(node, stage);
    return PP_OK;
}

int64_t pp_zeros_of(const pp_plan *plan, int output) {
    return plan->info.clocked ? pp_timing_delay(plan->graph.outputs[output].result->timing) : 0;
}

int64_t pp_push_room_of(const pp_plan *plan, int output, size_t frames) {
    const pp_timing *timing = &plan->graph.outputs[output].result->timing;
    const int64_t count = (int64_t)pp_at_most(frames, INT64_MAX);
    return plan->info.clocked ? pp_ceil_div(count, timing->stride)
                              : pp_timing_burst(*timing, count);
}

int64_t pp_flush_room_of(const pp_plan *plan, int output) {
    const pp_timing timing = plan->graph.outputs[output].result->timing;
    const int64_t room = pp_plus(timing.early, timing.only_at_end ? 0 : timing.tail);
    if (!plan->info.clocked) return room;
    const int64_t held = pp_timing_lead(timing, pp_timing_clock(timing));
    return pp_plus(room, pp_plus(pp_zeros_of(plan, output), held));
}

pp_facts pp_facts_of_output(const pp_plan *plan, int output) {
    pp_facts facts = *plan->graph.outputs[output].result->facts;
    if (facts.has_length) facts.length = pp_plus(facts.length, pp_zeros_of(plan, output));
    return facts;
}

bool pp_stays_behind_input(const pp_plan *plan, int output) {
    const pp_timing *timing = &plan->graph.outputs[output].result->timing;
    return plan->info.clocked || pp_timing_is_summary(*timing) ||
           (timing->early == 0 && timing->latest <= timing->lookahead);
}

int64_t pp_plan_push_room(const pp_plan *plan, size_t frames) {
    return plan ? pp_push_room_of(plan, 0, frames) : 0;
}

int64_t pp_plan_flush_room(const pp_plan *plan) {
    return plan ? pp_flush_room_of(plan, 0) : 0;
}

int pp_plan_find_param(const pp_plan *plan, const char *name) {
    if (!plan || !name) return -1;
    for (const pp_operand *param = plan->first_param; param; param = param->next_param) {
        if (strcmp(param->node.name, name) == 0) return param->param;
    }
    return -1;
}

static const pp_operand *param_at(const pp_plan *plan, int index) {
    const pp_operand *param = plan ? plan->first_param : NULL;
    while (param && param->param != index)
        param = param->next_param;
    return param;
}

const char *pp_plan_param(const pp_plan *plan, int index, double *value) {
    const pp_operand *param = param_at(plan, index);
    if (param && value) *value = param->number.value;
    return param ? param->node.name : NULL;
}

pp_status pp_plan_describe_param(const pp_plan *plan, int index, pp_param_info *param) {
    const pp_operand *found = param_at(plan, index);
    if (!found || !param) return PP_ERROR_ARGUMENT;
    *param = (pp_param_info){.name = found->node.name,
                             .initial = found->number.value,
                             .is_duration = found->is_duration};
    return PP_OK;
}
