#include "pulse/summaries.h"

#include <string.h>

#include "core/copy.h"
#include "pulse/lower.h"
#include "pulse/section.h"

enum { MOST_PASSES = 32 };

/* Keep. Its history, which is also its output's buffer, is a count of frames and then the frame. */

static void forget(const pp_step *step, char *history) {
    (void)step;
    *(int64_t *)history = 0;
}

static void keep(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const pp_pulse *in = pp_input_of(step, pulses, 0);
    (void)scratch;
    pp_output_of(step, pulses)->frames = in->frames;
    if (in->frames == 0) return;
    *(int64_t *)history = 1;
    memcpy(history + PP_ALIGNMENT, in->data, step->frame_bytes);
}

static pp_step *lower_keep(pp_builder *builder, pp_node *node) {
    static const pp_step_kind kind = {.reset = forget, .output_is_history = true};
    pp_step *step = pp_step_create(builder, sizeof *step, node);
    if (!step) return NULL;
    step->kind = &kind;
    step->process = keep;
    step->buffer_bytes = 0;
    pp_reserve(&step->history_layout, pp_plus((int64_t)step->frame_bytes, PP_ALIGNMENT), 1);
    return step;
}

static const pp_operation keep_operation = {
    .kind = "Keep", .lower = lower_keep, .outlasts_pass = true};

/* Recall: gives the kept frame for each frame of its first input. */

static int64_t count_recalled(const pp_step *step, const int64_t *arrived, bool ended) {
    (void)ended;
    return arrived[step->inputs[1]] ? arrived[step->inputs[0]] : 0;
}

static void recall(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const char *kept = pp_input_of(step, pulses, 1)->buffer;
    pp_pulse *out = pp_output_of(step, pulses);
    (void)history, (void)scratch;
    out->frames = *(const int64_t *)kept ? pp_input_of(step, pulses, 0)->frames : 0;
    out->data = out->frames > 1 ? out->buffer : kept + PP_ALIGNMENT;
    if (out->frames > 1)
        pp_fill(out->buffer, out->frames * step->frame_bytes, kept + PP_ALIGNMENT,
                step->frame_bytes);
}

static pp_step *lower_recall(pp_builder *builder, pp_node *node) {
    static const pp_step_kind kind = {.count = count_recalled};
    pp_step *step = pp_step_create(builder, sizeof *step, node);
    if (!step) return NULL;
    step->kind = &kind;
    step->process = recall;
    return step;
}

static const pp_operation recall_operation = {
    .kind = "Recall", .lower = lower_recall, .is_aligned = true};

void pp_recall_summaries(pp_builder *builder) {
    pp_graph *graph = &builder->plan.graph;
    for (pp_node *join = graph->input->next; join; join = join->next) {
        if (!pp_meets_summary(join)) continue;
        pp_node *flowing = join->inputs[0];
        pp_node *kept = pp_node_create(builder, sizeof *kept, &keep_operation, join->inputs[1]);
        pp_node *recalled = pp_node_open(builder, sizeof *recalled, &recall_operation, kept, "");
        if (!recalled) return;
        recalled->inputs[0] = flowing;
        recalled->inputs[1] = kept;
        recalled->timing = flowing->timing;
        recalled->facts->only_at_end = false;
        recalled->facts->rate = flowing->facts->rate;
        recalled->facts->length = join->facts->length;
        pp_graph_insert(graph, kept, join);
        pp_graph_insert(graph, recalled, join);
        join->inputs[1] = recalled;
    }
}

/* Leaves in each node's `stage`, which the schedule has yet to set, the first pass in which it
 * can run. Returns the last of those. */
static int find_first_passes(const pp_graph *graph) {
    int last = 0;
    for (pp_node *node = graph->input->next; node; node = node->next) {
        node->stage = 0;
        for (int i = 0; i < PP_NODE_INPUTS && node->inputs[i]; i++) {
            const pp_node *input = node->inputs[i];
            node->stage =
                (int)pp_max(node->stage, input->stage + (input->operation == &keep_operation));
        }
        last = (int)pp_max(last, node->stage);
    }
    return last;
}

void pp_assign_passes(pp_builder *builder) {
    const pp_graph *graph = &builder->plan.graph;
    const int last = find_first_passes(graph);
    if (last >= MOST_PASSES) {
        pp_builder_fail(builder, PP_ERROR_LIMIT, NULL,
                        "a chain may read its input %d times at most, and this one has summaries "
                        "of summaries that need %d",
                        MOST_PASSES, last + 1);
        return;
    }
    builder->plan.info.passes = last + 1;
    for (pp_node *node = graph->input; node; node = node->next) {
        const bool is_keep = node->operation == &keep_operation;
        const uint32_t runs_in =
            is_keep ? UINT32_C(1) << node->stage : (uint32_t)pp_is_output(graph, node) << last;
        node->sits_out = ~runs_in;
    }
    for (const pp_node *node = graph->last; node; node = node->previous) {
        for (int i = 0; i < PP_NODE_INPUTS && node->inputs[i]; i++) {
            if (node->inputs[i]->operation != &keep_operation)
                node->inputs[i]->sits_out &= node->sits_out;
        }
    }
}

/* The members of a section all run in the same passes. */
static const pp_node *node_of(const pp_plan *plan, const pp_step *step) {
    if (step->output_count == 0) step = ((const pp_section *)step)->members[0].step;
    return plan->wires[step->output].node;
}

void pp_divide_loop(pp_builder *builder) {
    pp_plan *plan = &builder->plan;
    size_t count = 0;
    while (plan->loop[count])
        count++;
    pp_step **lists =
        pp_builder_allocate(builder, (size_t)plan->info.passes * (count + 1) * sizeof(pp_step *));
    if (!lists) return;
    pp_step **next = lists;
    for (int pass = 0; pass < plan->info.passes; pass++, next++) {
        for (pp_step **step = plan->loop; *step; step++) {
            if (!(node_of(plan, *step)->sits_out >> pass & 1)) *next++ = *step;
        }
    }
    plan->loop = lists;
}
