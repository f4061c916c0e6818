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
    const pp_wire *wire = plan->input->next;
    while (pp_last_part(wire) < index)
        wire = wire->next;

    const int part = index - wire->first_part;
    *stage = (pp_stage_info){.kind = wire->kind,
                             .op = wire->op,
                             .method = "",
                             .input_count = 1,
                             .inputs = {part ? index - 1 : pp_last_part(wire->inputs[0])},
                             .state_bytes = (size_t)wire->layout.bytes,
                             .output = wire->facts};
    if (wire->ops->describe) wire->ops->describe(wire, part, stage);
    return PP_OK;
}

int64_t pp_plan_push_room(const pp_plan *plan, size_t frames) {
    if (!plan) return 0;
    const int64_t count = (int64_t)pp_at_most(frames, INT64_MAX);
    if (plan->info.clocked) return pp_ceil_div(count, plan->info.output.stride);
    return pp_timing_burst(plan->output->timing, count);
}

int64_t pp_plan_flush_room(const pp_plan *plan) {
    return plan ? plan->flush_room : 0;
}

int pp_plan_find_param(const pp_plan *plan, const char *name) {
    if (!plan || !name) return -1;
    for (const pp_operand *param = plan->first_param; param; param = param->next_param) {
        if (strcmp(param->name, name) == 0) return param->param;
    }
    return -1;
}

const char *pp_plan_param(const pp_plan *plan, int index, double *value) {
    for (const pp_operand *param = plan ? plan->first_param : NULL; param;
         param = param->next_param) {
        if (param->param != index) continue;
        if (value) *value = param->number.value;
        return param->name;
    }
    return NULL;
}
