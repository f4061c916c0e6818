#include "pulse/delay_nodes.h"

#include "delay/delay.h"
#include "delay/param.h"
#include "delay/windows.h"
#include "pulse/lower.h"

/* For a window */

typedef struct window_delay_node {
    pp_node node;
    const pp_window *window;
} window_delay_node;

static pp_step *lower_for_window(pp_builder *builder, pp_node *node) {
    const pp_window *window = ((const window_delay_node *)node)->window;
    pp_window_delay *delay = pp_step_create(builder, sizeof *delay, node);
    if (!delay) return NULL;
    pp_window_delay_plan(delay, window->span, window->stride, pp_pulse_frames(builder, node));
    return &delay->step;
}

static pp_step *lower_for_sliding(pp_builder *builder, pp_node *node) {
    const pp_window *window = ((const window_delay_node *)node)->window;
    pp_window_delay *delay = pp_step_create(builder, sizeof *delay, node);
    if (!delay) return NULL;
    pp_sliding_delay_plan(delay, window, pp_pulse_frames(builder, node));
    return &delay->step;
}

static void describe_overlap(const pp_node *node, pp_stage_info *info) {
    const pp_window *window = ((const window_delay_node *)node)->window;
    info->overlap = pp_max(window->span - window->stride, 0);
}

pp_node *pp_window_delay_create(pp_builder *builder, const pp_node *source,
                                const pp_window_request *request) {
    static const pp_operation for_windows = {.kind = "Delay",
                                             .lower = lower_for_window,
                                             .describe = describe_overlap,
                                             .stores_pulse = true};
    static const pp_operation for_sliding = {.kind = "Delay",
                                             .lower = lower_for_sliding,
                                             .describe = describe_overlap,
                                             .stores_pulse = true};
    const bool slides = (PP_WITH_QUANTILES || PP_WITH_SPREADS) && request->slides;
    window_delay_node *delay =
        pp_node_create(builder, sizeof *delay, slides ? &for_sliding : &for_windows, source);
    if (delay) delay->window = request->window;
    return (pp_node *)delay;
}

/* To align */

typedef struct delay_node {
    pp_node node;
    int64_t lead;            /* the most frames that wait in it between pushes */
    int64_t clock_lookahead; /* if a clock calls for them */
} delay_node;

static void describe_lead(const pp_node *node, pp_stage_info *info) {
    info->delay = ((const delay_node *)node)->lead;
}

static delay_node *create_aligned(pp_builder *builder, const pp_operation *operation,
                                  const pp_node *source, const pp_node *caller, pp_timing calls) {
    delay_node *delay = pp_node_create(builder, sizeof *delay, operation, source);
    if (!delay) return NULL;
    delay->node.inputs[1] = (pp_node *)caller;
    delay->node.timing = pp_timing_after_join(source->timing, calls);
    delay->lead = pp_timing_lead(source->timing, calls);
    return delay;
}

static pp_step *lower_for_partner(pp_builder *builder, pp_node *node) {
    pp_delay *delay = pp_step_create(builder, sizeof *delay, node);
    if (!delay) return NULL;
    pp_delay_plan_for_partner(delay, ((const delay_node *)node)->lead,
                              pp_pulse_frames(builder, node));
    if (PP_WITH_BANDS && node->section) pp_delay_plan_for_band(delay, builder->plan.info.isa);
    return &delay->step;
}

pp_node *pp_partner_delay_create(pp_builder *builder, const pp_node *source,
                                 const pp_node *partner) {
    static const pp_operation operation = {.kind = "Delay",
                                           .reads_rows = pp_row_by_row,
                                           .lower = lower_for_partner,
                                           .follows_second_input = true,
                                           .describe = describe_lead,
                                           .stores_pulse = true};
    return (pp_node *)create_aligned(builder, &operation, source, partner, partner->timing);
}

static pp_step *lower_for_clock(pp_builder *builder, pp_node *node) {
    pp_delay *delay = pp_step_create(builder, sizeof *delay, node);
    if (!delay) return NULL;
    delay->stride = node->timing.stride;
    delay->lookahead = ((const delay_node *)node)->clock_lookahead;
    pp_delay_plan_for_clock(delay, ((const delay_node *)node)->lead,
                            pp_pulse_frames(builder, node));
    return &delay->step;
}

pp_node *pp_clock_delay_create(pp_builder *builder, const pp_node *source, pp_timing clock) {
    static const pp_operation operation = {.kind = "Delay",
                                           .reads_rows = pp_row_by_row,
                                           .lower = lower_for_clock,
                                           .follows_second_input = true,
                                           .describe = describe_lead,
                                           .stores_pulse = true};
    /* The clock stops with the input, so frames that come late in a flush find no calls waiting. */
    clock.latest = pp_max(clock.latest, source->timing.latest);
    delay_node *delay =
        create_aligned(builder, &operation, source, builder->plan.graph.input, clock);
    if (!delay) return NULL;
    delay->clock_lookahead = clock.lookahead;
    return &delay->node;
}

static pp_step *lower_for_param(pp_builder *builder, pp_node *node) {
    pp_param_delay *delay = pp_step_create(builder, sizeof *delay, node);
    if (!delay) return NULL;
    delay->step.param = pp_as_operand(node->inputs[0])->param;
    pp_param_delay_plan(delay, node->timing.stride, ((const delay_node *)node)->lead);
    return &delay->step;
}

pp_node *pp_param_delay_create(pp_builder *builder, const pp_node *param, pp_timing reader) {
    static const pp_operation operation = {
        .kind = "Delay", .lower = lower_for_param, .describe = describe_lead};
    delay_node *delay = pp_node_create(builder, sizeof *delay, &operation, param);
    if (!delay) return NULL;
    delay->node.is_operand = true;
    delay->node.timing = reader;
    delay->lead =
        reader.only_at_end ? reader.early : pp_timing_lead(pp_timing_start(reader.stride), reader);
    return &delay->node;
}
