/** Turns a builder into a plan: optimises and pulsifies its graph, and schedules the result. */
#include <string.h>

#include "pulse/lower.h"
#include "pulse/optimise.h"
#include "pulse/pulsify.h"
#include "pulse/schedule.h"
#include "pulse/summaries.h"

#define DEFAULT_MAX_STATE_BYTES (UINT64_C(4) << 30)

static bool has_failed(const pp_builder *builder) {
    return builder->error.status != PP_OK;
}

static bool check_clock(pp_builder *builder, const pp_node *result) {
    return !(builder->options.clocked && result->timing.only_at_end) ||
           pp_builder_fail(
               builder, PP_ERROR_CHAIN, NULL,
               "k=all gives its result only at the end, which cannot be clocked; with "
               "pad=causal it gives the running result at every frame, except of a median");
}

static void add_output(pp_builder *builder, const char *name, const pp_node *result) {
    pp_graph *graph = &builder->plan.graph;
    if (!result || !check_clock(builder, result)) return;
    graph->outputs[graph->output_count++] =
        (pp_output){.node = (pp_node *)result, .result = result, .name = name};
}

static const pp_node *add_indices(pp_builder *builder, const pp_node *result) {
    pp_node *indices = pp_node_open(builder, sizeof *indices, &pp_second_output, result, "");
    if (!indices) return NULL;
    indices->facts->dtype = PP_I64;
    return pp_node_close(builder, indices);
}

static void list_outputs(pp_builder *builder, const pp_node *result) {
    pp_plan *plan = &builder->plan;
    const bool has_indices = PP_WITH_INDICES && result->has_indices;
    plan->info.input_count = 1;
    plan->info.output_count = 1 + has_indices;
    for (const pp_port *port = plan->first_port; PP_WITH_PORTS && port; port = port->next)
        ++*(port->is_input ? &plan->info.input_count : &plan->info.output_count);
    plan->graph.outputs =
        pp_builder_allocate(builder, (size_t)plan->info.output_count * sizeof(pp_output));
    if (!plan->graph.outputs) return;
    add_output(builder, "out", result);
    if (has_indices) add_output(builder, "indices", add_indices(builder, result));
    for (const pp_port *port = plan->first_port; PP_WITH_PORTS && port; port = port->next) {
        if (port->is_input) continue;
        add_output(builder, pp_port_name(port), port->node);
        if (has_indices && strcmp(pp_port_name(port), "indices") == 0)
            pp_builder_fail(builder, PP_ERROR_CHAIN, NULL,
                            "the main output's indices are the output 'indices'; give the other "
                            "one a new name");
    }
}

static bool is_taken(const pp_plan *plan, int output) {
    const pp_node *node = plan->graph.outputs[output].node;
    bool taken = node == plan->graph.input;
    for (const pp_port *port = plan->first_port; (port = pp_input_from(port)); port = port->next)
        taken |= port->node == node;
    for (int earlier = 0; earlier < output; earlier++)
        taken |= plan->graph.outputs[earlier].node == node;
    return taken;
}

/* Each port is in a buffer of its own, so each must be a wire of its own. */
static void separate_outputs(pp_builder *builder) {
    static const pp_operation operation = {.kind = "Copy", .lower = pp_lower_pass_through};
    pp_graph *graph = &builder->plan.graph;
    for (int i = 0; i < pp_output_count(graph); i++) {
        if (!is_taken(&builder->plan, i)) continue;
        pp_node *copy = pp_node_create(builder, sizeof *copy, &operation, graph->outputs[i].node);
        if (!copy) return;
        pp_graph_insert(graph, copy, NULL);
        graph->outputs[i].node = copy;
    }
}

static bool has_channels(const pp_facts *facts) {
    return facts->rank == 1 && facts->frame_cells > 1;
}

static void complete_plan(pp_plan *plan, const pp_node *result, bool clocked) {
    pp_plan_info *info = &plan->info;
    const pp_timing timing = result->timing;
    info->clocked = clocked;
    info->output = pp_facts_of_output(plan, 0);
    info->delay = pp_timing_delay(timing);
    info->has_indices = result->has_indices;
    for (const pp_node *node = plan->graph.input->next; node; node = node->next) {
        info->needs_length |= node->needs_length;
        plan->limits_length |= node->needs_length || node->needs_length_limit;
        plan->settled = pp_max(plan->settled, pp_timing_settled(node->timing));
    }
    for (int i = 0; i < pp_output_count(&plan->graph); i++) {
        const int64_t stride = plan->graph.outputs[i].node->timing.stride;
        plan->settled = pp_max(plan->settled, pp_zeros_of(plan, i) * stride - 1);
    }
    plan->most_input = plan->limits_length ? info->input.length : PP_MAX_POSITION;
    plan->safe_frames = timing.only_at_end ? 0 : PP_MAX_POSITION / timing.stride;
    plan->in_misalignment = pp_dtype_bytes(info->input.dtype) - 1;
    plan->out_misalignment = pp_dtype_bytes(info->output.dtype) - 1;
    plan->allows_in_place = pp_stays_behind_input(plan, 0);
    if (info->input_count > 1 || info->passes > 1) return;
    plan->routine_frames = plan->block_frames;
    if (PP_SHORTCUTS && has_channels(&info->input) && has_channels(&info->output))
        plan->planar_frames = pp_min_size(plan->in_staging.frames, plan->staged_frames);
}

static void check_state(pp_builder *builder, int64_t bytes) {
    const uint64_t asked = builder->options.max_state_bytes;
    const uint64_t limit = asked ? asked : DEFAULT_MAX_STATE_BYTES;
    pp_plan_info *info = &builder->plan.info;
    info->state_bytes = (size_t)bytes;
    info->scratch_bytes = (uint64_t)bytes - info->history_bytes;
    if (bytes >= PTRDIFF_MAX) {
        pp_builder_fail(builder, PP_ERROR_LIMIT, NULL,
                        "a stream would need more state than this machine can address; use "
                        "shorter windows and delays, or smaller frames");
    } else if ((uint64_t)bytes > limit) {
        pp_builder_fail(builder, PP_ERROR_LIMIT, NULL,
                        "a stream would need %llu bytes of state, past the limit of %llu; use "
                        "shorter windows and delays, or raise the limit",
                        (unsigned long long)bytes, (unsigned long long)limit);
    }
}

static void make_plan(pp_builder *builder, const pp_node *result) {
    pp_graph *graph = &builder->plan.graph;
    list_outputs(builder, result);
    if (has_failed(builder)) return;
    pp_drop_dead_nodes(graph);
    if (PP_WITH_PASSES) pp_recall_summaries(builder);
    pp_merge_repeated_nodes(graph);
    separate_outputs(builder);
    pp_expand_nodes(builder);
    if (has_failed(builder)) return;
    pp_pulsify(builder);
    if (has_failed(builder)) return;
    pp_drop_dead_nodes(graph);
    pp_absorb_nodes(builder);
    if (PP_WITH_PASSES) pp_assign_passes(builder);
    if (has_failed(builder)) return;
    const int64_t state_bytes = pp_schedule(builder);
    if (has_failed(builder)) return;
    complete_plan(&builder->plan, result, builder->options.clocked);
    check_state(builder, state_bytes);
}

pp_status pp_builder_finish(pp_builder *builder, const pp_wire *output, pp_plan **plan,
                            pp_error *error) {
    if (builder && !plan)
        pp_builder_fail(builder, PP_ERROR_ARGUMENT, NULL, "there is nowhere to put the plan");
    if (builder && !has_failed(builder) && (!pp_wire_facts(output) || output->owner != builder))
        pp_builder_fail(builder, PP_ERROR_ARGUMENT, NULL,
                        "the output must be a stream of this builder");
    if (builder && !has_failed(builder)) make_plan(builder, output);
    const pp_status status = pp_builder_status(builder, error);
    if (status != PP_OK) pp_builder_destroy(builder);
    if (plan) *plan = status == PP_OK ? &builder->plan : NULL;
    return status;
}
