#include "pulse/pulse_pad.h"

#include "core/copy.h"
#include "pulse/lower.h"

pp_pulse_pad pp_pulse_pad_plan(const pp_window *window, bool include_pad) {
    return (pp_pulse_pad){.window = *window,
                          .include_pad = include_pad,
                          .first_full =
                              include_pad ? 0 : pp_ceil_div(window->before, window->stride)};
}

int64_t pp_pulse_pad_wait(const pp_pulse_pad *pad) {
    return pad->window.span - 1 - pad->window.before;
}

int64_t pp_pulse_pad_tail(const pp_pulse_pad *pad, int64_t length) {
    const int64_t windows = pp_window_count(&pad->window, length);
    if (windows == 0) return 0;
    return pp_max((windows - 1) * pad->window.stride + pp_pulse_pad_wait(pad) + 1 - length, 0);
}

int64_t pp_pulse_pad_divisor(const pp_pulse_pad *pad, int64_t index, int64_t length) {
    return pp_window_divisor(&pad->window, index, pp_min(length, PP_MAX_POSITION),
                             pad->include_pad);
}

/* The step */

typedef struct pulse_pad_node {
    pp_node node;
    pp_window_request request;
} pulse_pad_node;

typedef struct pulse_pad_step {
    pp_step step;
    const pp_window_request *request;
    size_t cell_bytes;
} pulse_pad_step;

static int64_t count(const pp_step *step, const int64_t *arrived, bool ended) {
    const pp_window_request *request = ((const pulse_pad_step *)step)->request;
    const int64_t length = pp_min(arrived[step->inputs[0]], PP_MAX_LENGTH);
    const pp_pulse_pad pad = {.window = *request->window};
    const int64_t tail = length == 0 && request->pads_empty_stream
                             ? pad.window.after
                             : pp_pulse_pad_tail(&pad, length);
    return pad.window.before + length + (ended ? tail : 0);
}

static void drain(const pp_step *step, char *history, char *scratch, pp_pulse *pulses,
                  size_t frames) {
    const pulse_pad_step *pad = (const pulse_pad_step *)step;
    (void)history, (void)scratch;
    pp_fill(pp_output_end(step, pulses), frames * step->frame_bytes, &pad->request->fill,
            pad->cell_bytes);
    pp_output_of(step, pulses)->padding = frames;
}

static pp_step *lower(pp_builder *builder, pp_node *node) {
    static const pp_step_kind kind = {.count = count, .drain = drain, .lends_input = true};
    pulse_pad_step *pad = pp_step_create(builder, sizeof *pad, node);
    if (!pad) return NULL;
    pad->step.kind = &kind;
    pad->step.process = pp_pass_through;
    pad->request = &((const pulse_pad_node *)node)->request;
    pad->cell_bytes = pp_dtype_bytes(node->facts->dtype);
    return &pad->step;
}

static void describe(const pp_node *node, pp_stage_info *info) {
    info->before = ((const pulse_pad_node *)node)->request.window->before;
    info->after = ((const pulse_pad_node *)node)->request.window->after;
}

pp_node *pp_pulse_pad_create(pp_builder *builder, const pp_node *source,
                             const pp_window_request *request) {
    static const pp_operation operation = {
        .kind = "PulsePad", .lower = lower, .describe = describe};
    pulse_pad_node *pad = pp_node_create(builder, sizeof *pad, &operation, source);
    if (!pad) return NULL;
    pad->request = *request;
    pad->node.timing = pp_timing_after_pad(source->timing, request->window->before,
                                           request->window->after, PP_PAD_CONSTANT);
    return &pad->node;
}
