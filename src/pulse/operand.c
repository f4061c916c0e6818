/** Numbers and params. */
#include <math.h>
#include <string.h>

#include "delay/param.h"
#include "pulse/lower.h"

static pp_operand *add_operand(pp_builder *builder, pp_number number, size_t extra_bytes) {
    if (!builder || builder->error.status != PP_OK) return NULL;
    pp_operand *operand = pp_builder_allocate(builder, sizeof *operand + extra_bytes);
    if (!operand) return NULL;
    *operand =
        (pp_operand){.node = {.owner = builder, .is_operand = true}, .number = number, .param = -1};
    return operand;
}

const pp_wire *pp_add_number(pp_builder *builder, double value) {
    return (const pp_wire *)add_operand(builder, (pp_number){value, 0}, 0);
}

const pp_wire *pp_add_integer(pp_builder *builder, bool negative, uint64_t magnitude) {
    const double nearest = (double)magnitude;
    const uint64_t wrapped = nearest < 0x1p64 ? (uint64_t)nearest : 0;
    const double rest = (double)(int64_t)(magnitude - wrapped);
    const pp_number number = negative ? (pp_number){-nearest, -rest} : (pp_number){nearest, rest};
    return (const pp_wire *)add_operand(builder, number, 0);
}

/* The link to the param of this name, or the empty one where it would go. Each level of the tree
 * takes a bit of the name's hash, so thousands of params still plan in about linear time. */
static pp_operand **link_to(pp_plan *plan, const char *name) {
    uint32_t hash = 0;
    for (const char *at = name; *at; at++)
        hash = (hash + (unsigned char)*at) * 2654435761U;
    pp_operand **link = &plan->first_param;
    for (; *link && strcmp((*link)->node.name, name) != 0; hash <<= 1)
        link = &(*link)->by_hash[hash >> 31];
    return link;
}

static pp_step *lower_param(pp_builder *builder, pp_node *node) {
    pp_step *step = pp_step_create(builder, sizeof *step, node);
    if (!step) return NULL;
    step->param = pp_as_operand(node)->param;
    pp_param_plan(step);
    return step;
}

const pp_wire *pp_add_param(pp_builder *builder, const char *name, double value) {
    static const pp_operation operation = {.kind = "Param", .lower = lower_param};
    static const pp_facts one_number = {
        .dtype = PP_F64, .frame_cells = 1, .frame_bytes = sizeof(double), .stride = 1};
    if (!builder) return NULL;
    if (!name) return pp_builder_fail(builder, PP_ERROR_ARGUMENT, NULL, "a param needs a name");
    if (isnan(value))
        return pp_builder_fail(builder, PP_ERROR_CHAIN, NULL, "a param must be a number, not NaN");
    pp_operand **link = link_to(&builder->plan, name);
    if (*link) {
        return pp_builder_fail(builder, PP_ERROR_CHAIN, NULL, "there is already a param '%.64s'",
                               name);
    }
    const size_t name_bytes = strlen(name) + 1;
    pp_operand *param = add_operand(builder, (pp_number){value, 0}, name_bytes);
    if (!param) return NULL;
    param->node.operation = &operation;
    param->node.name = memcpy(param + 1, name, name_bytes);
    param->node.facts = (pp_facts *)&one_number;
    param->node.timing = pp_timing_start(1);
    pp_graph_insert(&builder->plan.graph, &param->node, NULL);
    param->param = builder->plan.info.param_count++;
    if (builder->last_param) builder->last_param->next_param = param;
    builder->last_param = *link = param;
    return &param->node;
}

const pp_wire *pp_add_duration_param(pp_builder *builder, const char *name, double seconds) {
    if (builder && seconds < 0)
        return pp_builder_fail(builder, PP_ERROR_CHAIN, NULL, "a duration must not be negative");
    const pp_wire *param = pp_add_param(builder, name, seconds);
    if (param) builder->last_param->is_duration = true;
    return param;
}
