#include "pulse/lower.h"

static unsigned operands_of(const pp_node *node) {
    return (unsigned)(node->inputs[1] != NULL) + (node->inputs[2] != NULL);
}

void *pp_step_create(pp_builder *builder, size_t bytes, const pp_node *node) {
    static const pp_step_kind frame_for_frame = {.count = NULL};
    const pp_node *first = pp_first_absorbed(node), *source = first->inputs[0];
    unsigned input_count = (unsigned)(source != NULL) + operands_of(first);
    for (const pp_node *part = node; part != first; part = part->inputs[0])
        input_count += operands_of(part);

    pp_step *step = pp_builder_allocate(builder, bytes + input_count * sizeof(unsigned));
    if (!step) return NULL;
    unsigned *inputs = (unsigned *)((char *)step + bytes);
    *step = (pp_step){.inputs = inputs,
                      .input_count = input_count,
                      .output = node->wire,
                      .output_count = node->has_indices ? 2 : 1,
                      .frame_bytes = node->facts->frame_bytes,
                      .kind = &frame_for_frame,
                      .buffer_bytes = pp_times(pp_pulse_frames(builder, node),
                                               (int64_t)node->facts->frame_bytes)};
    for (const pp_node *part = node; part != source; part = part->inputs[0]) {
        for (unsigned i = operands_of(part); i > 0; i--)
            inputs[--input_count] = part->inputs[i]->wire;
    }
    if (source) inputs[0] = source->wire;
    step->input_offset = (source ? source->wire : 0) * sizeof(pp_pulse);
    step->output_offset = node->wire * sizeof(pp_pulse);
    return step;
}

int64_t pp_usual_frames(const pp_builder *builder, const pp_node *node, int64_t frame_bytes,
                        int64_t most_bytes) {
    /* However small the pulse, a long push or a flush should move more than a cell at a time. */
    enum { LEAST_BYTES = 128 };
    const int64_t pulse = pp_ceil_div(builder->input.pulse, node->timing.stride);
    return pp_max(pp_min(pp_max(pulse, LEAST_BYTES / frame_bytes), most_bytes / frame_bytes), 1);
}

bool pp_row_by_row(const pp_node *host, const pp_window **window) {
    (void)host, (void)window;
    return true;
}

void pp_pass_through(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const pp_pulse *in = pp_input_of(step, pulses, 0);
    pp_pulse *out = pp_output_of(step, pulses);
    (void)history, (void)scratch;
    out->data = in->data;
    out->frames = in->frames;
    out->padding = 0;
}

pp_step *pp_lower_pass_through(pp_builder *builder, pp_node *node) {
    static const pp_step_kind kind = {.lends_input = true};
    pp_step *step = pp_step_create(builder, sizeof *step, node);
    if (!step) return NULL;
    step->kind = &kind;
    step->process = pp_pass_through;
    return step;
}
