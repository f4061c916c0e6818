#include "pulse/flow.h"

void pp_flow_plan(pp_plan *plan) {
    int64_t frames = INT32_MAX;
    for (const pp_wire *stage = plan->input->next; stage; stage = stage->next) {
        if (!stage->flow) return;
        if (stage->next)
            frames = pp_min(frames, pp_times((int64_t)stage->capacity, stage->timing.stride));
    }
    plan->flow_frames = (size_t)frames;
    const pp_wire *last = plan->output;
    const bool needs_extras = last->inputs[1] || plan->info.param_count;
    if (plan->input->next == last && !needs_extras) plan->lone_stage = last;
}

void pp_flow_try_start(pp_stream *stream) {
    const pp_plan *plan = stream->plan;
    if (plan->flow_frames == 0 || (plan->info.clocked && stream->zeros < plan->info.delay)) return;
    for (const pp_wire *stage = plan->input->next; stage; stage = stage->next) {
        if (pp_port_of(stream, stage)->produced < stage->flows_from) return;
    }
    stream->flows = true;
}

PP_INLINE pp_offer whole_block(pp_stream *stream, const pp_wire *wire, const char *in) {
    return (pp_offer){pp_block_of(stream, wire, in), pp_port_of(stream, wire)->filled};
}

size_t pp_flow_through_all(pp_stream *stream, const char *in, size_t frames, char *out) {
    const pp_plan *plan = stream->plan;
    char *base = (char *)stream;
    pp_flow_extras extras = {.params = (const double *)(base + plan->params)};
    size_t written = 0;
    stream->input.produced += (int64_t)frames;
    while (frames) {
        const size_t block = pp_min_size(frames, plan->flow_frames);
        size_t made = stream->input.filled = block;
        for (const pp_wire *stage = plan->input->next; stage; stage = stage->next) {
            const pp_offer first = whole_block(stream, stage->inputs[0], in);
            if (stage->inputs[1]) extras.other = whole_block(stream, stage->inputs[1], in);
            made = stage->flow(stage, base + stage->state, stage->next ? base + stage->buffer : out,
                               first.frames, first.count, &extras);
            pp_port *port = pp_port_of(stream, stage);
            port->filled = made;
            port->produced += (int64_t)made;
        }
        frames -= block;
        in += block * plan->info.input.frame_bytes;
        out += made * plan->info.output.frame_bytes;
        written += made;
    }
    return written;
}
