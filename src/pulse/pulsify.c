#include "pulse/pulsify.h"

#include "pulse/delay_nodes.h"
#include "pulse/pulse_pad.h"

/* Makes `added` the input of `reader` on one side. It is NULL if the builder has failed. */
static void feed(pp_builder *builder, pp_node *reader, int side, pp_node *added) {
    if (!added) return;
    pp_graph_insert(&builder->plan.graph, added, reader);
    reader->inputs[side] = added;
}

/* source -> window   becomes   source -> PulsePad -> Delay -> window */
static void pulsify_window(pp_builder *builder, pp_node *node, const pp_window_request *request) {
    const pp_window *window = request->window;
    if (window->before || window->after || (window->ceil && window->stride > 1))
        feed(builder, node, 0, pp_pulse_pad_create(builder, node->inputs[0], request));
    feed(builder, node, 0, pp_window_delay_create(builder, node->inputs[0], request));
}

/* Spares a Delay where `*link` can keep its frames back more cheaply, until `lookahead`. */
static void postpone(pp_builder *builder, pp_node **link, pp_node *reader, int64_t lookahead) {
    const pp_node *node = *link;
    if (!node->operation || !node->operation->postponed || node->timing.lookahead >= lookahead)
        return;
    pp_node *twin = node->operation->postponed(builder, node, lookahead);
    if (!twin) return;
    pp_graph_insert(&builder->plan.graph, twin, reader);
    *link = twin;
}

/* Each side that can be ahead waits for the other, so the join gets its frames in pairs. */
static void align_join(pp_builder *builder, pp_node *node) {
    const pp_node *sides[2] = {node->inputs[0], node->inputs[1]};
    for (int side = 0; side < 2 && sides[0] != sides[1]; side++) {
        if (pp_timing_can_lead(sides[side]->timing, sides[!side]->timing))
            feed(builder, node, side, pp_partner_delay_create(builder, sides[side], sides[!side]));
    }
}

/* A param is a branch that keeps time with the input. The streams may be ahead of it, or behind. */
static void align_with_params(pp_builder *builder, pp_node *node, int streams) {
    const pp_timing param = pp_timing_start(node->timing.stride);
    pp_timing stream = node->inputs[0]->timing;
    if (streams == 2) stream = pp_timing_after_join(stream, node->inputs[1]->timing);
    if (pp_timing_lead(stream, param) > 0)
        feed(builder, node, 0, pp_clock_delay_create(builder, node->inputs[0], param));
    for (int side = streams; side < PP_NODE_INPUTS && node->inputs[side]; side++) {
        if (stream.only_at_end || pp_timing_lead(param, stream) > 0)
            feed(builder, node, side,
                 pp_param_delay_create(builder, node->inputs[side], node->timing));
    }
}

static void align_inputs(pp_builder *builder, pp_node *node) {
    const int streams = node->inputs[1]->is_operand ? 1 : 2;
    for (int side = 0; side < streams; side++)
        postpone(builder, &node->inputs[side], node, node->timing.lookahead);
    if (streams == 1 || node->inputs[2]) align_with_params(builder, node, streams);
    if (streams == 2) align_join(builder, node);
}

/* A result that can be ready before the clock calls for it waits in a Delay. */
static void align_with_clock(pp_builder *builder, pp_node **output) {
    const pp_timing clock = pp_timing_clock((*output)->timing);
    postpone(builder, output, NULL, clock.lookahead);
    if (pp_timing_lead((*output)->timing, clock) == 0) return;
    pp_node *delay = pp_clock_delay_create(builder, *output, clock);
    if (!delay) return;
    pp_graph_insert(&builder->plan.graph, delay, NULL);
    *output = delay;
}

void pp_pulsify(pp_builder *builder) {
    pp_graph *graph = &builder->plan.graph;
    for (pp_node *node = graph->input->next; node; node = node->next) {
        pp_window_request request;
        if (node->operation->reads_window && node->operation->reads_window(node, &request))
            pulsify_window(builder, node, &request);
        if (node->inputs[1] && !node->operation->follows_second_input &&
            !node->operation->is_aligned)
            align_inputs(builder, node);
    }
    /* Backwards, so that the values come last in the plan. */
    for (int i = pp_output_count(graph) - 1; builder->options.clocked && i >= 0; i--)
        align_with_clock(builder, &graph->outputs[i].node);
}
