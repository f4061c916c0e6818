/** Turns a builder into a plan: optimises and pulsifies its graph, and schedules the result. */
#include "pulse/lower.h"
#include "pulse/passes.h"
#include "pulse/pulse_pad.h"
#include "pulse/pulsify.h"
#include "pulse/schedule.h"

#define DEFAULT_MAX_STATE_BYTES (UINT64_C(4) << 30)

static bool has_failed(const pp_builder *builder) {
    return builder->error.status != PP_OK;
}

static bool check_result(pp_builder *builder, const pp_node *result) {
    if (!pp_wire_facts(result) || result->owner != builder) {
        return pp_builder_fail(builder, PP_ERROR_ARGUMENT, NULL,
                               "the output must be a stream of this builder");
    }
    return !(builder->options.clocked && result->timing.only_at_end) ||
           pp_builder_fail(
               builder, PP_ERROR_CHAIN, NULL,
               "k=all gives its result only at the end, which cannot be clocked; with "
               "pad=causal it gives the running result at every frame, except of a median");
}

static pp_step *lower_copy(pp_builder *builder, pp_node *node) {
    static const pp_step_kind kind = {.lends_input = true};
    pp_step *step = pp_step_create(builder, sizeof *step, node);
    if (!step) return NULL;
    step->kind = &kind;
    step->process = pp_pass_through;
    return step;
}

static void set_outputs(pp_builder *builder, const pp_node *result) {
    static const pp_operation copy = {.kind = "Copy", .lower = lower_copy};
    pp_graph *graph = &builder->plan.graph;
    graph->outputs[0] = (pp_node *)result;
    if (result == graph->input) {
        /* The input and the output are in different buffers, so they must be different wires. */
        graph->outputs[0] = pp_node_create(builder, sizeof(pp_node), &copy, result);
        if (graph->outputs[0]) pp_graph_insert(graph, graph->outputs[0], NULL);
    } else if (PP_WITH_INDICES && result->has_indices) {
        pp_node *indices = pp_node_open(builder, sizeof *indices, &pp_second_output, result, "");
        if (!indices) return;
        indices->facts->dtype = PP_I64;
        graph->outputs[1] = (pp_node *)pp_node_close(builder, indices);
    }
}

static bool have_same_frames(const pp_facts *a, const pp_facts *b) {
    bool same = a->dtype == b->dtype && a->rank == b->rank;
    for (int axis = 0; same && axis < a->rank; axis++)
        same = a->shape[axis] == b->shape[axis];
    return same;
}

static bool has_channels(const pp_facts *facts) {
    return facts->rank == 1 && facts->frame_cells > 1;
}

/* `result` is the output before any Delay that the clock needs. */
static void summarise(pp_plan *plan, const pp_node *result, bool clocked) {
    pp_plan_info *info = &plan->info;
    const pp_timing timing = result->timing;
    info->output = *result->facts;
    info->delay = pp_timing_delay(timing);
    info->clocked = clocked;
    info->has_indices = result->has_indices;
    plan->flush_room = pp_plus(timing.early, timing.only_at_end ? 0 : timing.tail);
    if (clocked) {
        const int64_t held = pp_timing_lead(timing, pp_timing_clock(timing));
        plan->flush_room = pp_plus(plan->flush_room, pp_plus(info->delay, held));
        if (info->output.has_length)
            info->output.length = pp_plus(info->output.length, info->delay);
    }
    for (const pp_node *node = plan->graph.input->next; node; node = node->next) {
        info->needs_length |= node->needs_length;
        plan->limits_length |= node->needs_length || node->needs_length_limit;
        plan->settled = pp_max(plan->settled, node->timing.settled);
    }
    plan->most_input = plan->limits_length ? info->input.length : PP_MAX_POSITION;
    plan->safe_frames = timing.only_at_end ? 0 : PP_MAX_POSITION / timing.stride;
    plan->in_misalignment = pp_dtype_bytes(info->input.dtype) - 1;
    plan->out_misalignment = pp_dtype_bytes(info->output.dtype) - 1;
    plan->allows_in_place =
        clocked && timing.stride == 1 && have_same_frames(&info->input, &info->output);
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
    set_outputs(builder, result);
    if (has_failed(builder)) return;
    pp_drop_dead_nodes(graph);
    pp_merge_repeated_nodes(graph);
    pp_expand_nodes(builder);
    if (has_failed(builder)) return;
    pp_pulsify(builder);
    if (has_failed(builder)) return;
    pp_drop_dead_nodes(graph);
    pp_absorb_nodes(builder);
    const int64_t state_bytes = pp_schedule(builder);
    if (has_failed(builder)) return;
    summarise(&builder->plan, result, builder->options.clocked);
    check_state(builder, state_bytes);
}

pp_status pp_builder_finish(pp_builder *builder, const pp_wire *output, pp_plan **plan,
                            pp_error *error) {
    if (builder && !plan)
        pp_builder_fail(builder, PP_ERROR_ARGUMENT, NULL, "there is nowhere to put the plan");
    if (builder && !has_failed(builder) && check_result(builder, output))
        make_plan(builder, output);
    const pp_status status = pp_builder_status(builder, error);
    if (status != PP_OK) pp_builder_destroy(builder);
    if (plan) *plan = status == PP_OK ? &builder->plan : NULL;
    return status;
}
