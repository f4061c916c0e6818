/** `pad` and `delay`: stages that add real frames at the ends of a stream. */
#include <string.h>

#include "core/copy.h"
#include "delay/ring.h"
#include "pointwise/kernels.h"
#include "pulse/lower.h"
#include "shaping/frame_pad.h"

typedef struct pad_node {
    pp_node node;
    int64_t before, after;
    double value; /* its first bytes are a cell of the stream's type */
    pp_pad_mode mode;
} pad_node;

typedef struct pad_step {
    pp_step step;
    const pad_node *pad;
    pp_ring newest;     /* unless the mode is constant: the frames that the padding copies */
    size_t kept_frames; /* how many of those the padding at the end needs */
} pad_step;

/* The frames that must arrive before the first one can leave. */
static int64_t awaited_by(const pad_node *pad) {
    return pp_pad_copies(pad->mode, pad->before);
}

static int64_t padded_count(const pad_node *pad, int64_t arrived, bool ended) {
    if (pad->mode != PP_PAD_CONSTANT && arrived < (ended ? 1 : awaited_by(pad))) return 0;
    return pp_min(pp_plus(pp_plus(pad->before, arrived), ended ? pad->after : 0), INT64_MAX - 1);
}

static int64_t count(const pp_step *step, const int64_t *arrived, bool ended) {
    return padded_count(((const pad_step *)step)->pad, arrived[step->inputs[0]], ended);
}

/* Constant */

static void drain_constant(const pp_step *step, char *history, char *scratch, pp_pulse *pulses,
                           size_t frames) {
    const pad_node *pad = ((const pad_step *)step)->pad;
    (void)history, (void)scratch;
    pp_fill(pp_output_end(step, pulses), frames * step->frame_bytes, &pad->value,
            pp_dtype_bytes(pad->node.facts->dtype));
}

static pp_step *lower_constant(pp_builder *builder, pp_node *node) {
    static const pp_step_kind kind = {.count = count, .drain = drain_constant, .lends_input = true};
    pad_step *pad = pp_step_create(builder, sizeof *pad, node);
    if (!pad) return NULL;
    pad->step.kind = &kind;
    pad->step.process = pp_pass_through;
    pad->pad = (const pad_node *)node;
    return &pad->step;
}

/* The modes that copy */

typedef struct pad_history {
    pp_ring_counts ring;
    int64_t taken, given;
} pad_history;

static void reset(const pp_step *step, char *history) {
    (void)step;
    *(pad_history *)history = (pad_history){.taken = 0};
}

static void drain_copies(const pp_step *step, char *history, char *scratch, pp_pulse *pulses,
                         size_t frames) {
    const pad_step *pad = (const pad_step *)step;
    pad_history *now = (pad_history *)history;
    const int64_t oldest = now->taken - (int64_t)now->ring.held;
    char *out = pp_output_end(step, pulses);
    (void)scratch;
    for (size_t i = 0; i < frames; i++, now->given++) {
        const int64_t source =
            pp_pad_source(pad->pad->mode, now->given - pad->pad->before, now->taken);
        memcpy(out + i * step->frame_bytes,
               pp_ring_at(&pad->newest, history, (size_t)(source - oldest), NULL),
               step->frame_bytes);
    }
}

static void process_copies(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const pad_step *pad = (const pad_step *)step;
    pad_history *now = (pad_history *)history;
    const pp_pulse *in = pp_input_of(step, pulses, 0);
    pp_pulse *out = pp_output_of(step, pulses);
    const bool is_past_front = now->given - pad->pad->before >= now->taken;
    const size_t kept = is_past_front ? pp_min_size(in->frames, pad->kept_frames) : in->frames;
    pp_ring_remember(&pad->newest, history, in->data + (in->frames - kept) * step->frame_bytes,
                     kept);
    now->taken += (int64_t)in->frames;
    if (is_past_front) {
        now->given += (int64_t)in->frames;
        pp_pass_through(step, history, scratch, pulses);
        return;
    }
    /* It gives a frame for each frame as soon as it can, and is drained of the rest. */
    const int64_t owed = pp_max(padded_count(pad->pad, now->taken, false) - now->given, 0);
    *out = (pp_pulse){.data = out->buffer, .buffer = out->buffer};
    drain_copies(step, history, scratch, pulses, pp_at_most(in->frames, owed));
    out->frames = pp_at_most(in->frames, owed);
}

static pp_step *lower_copies(pp_builder *builder, pp_node *node) {
    static const pp_step_kind kind = {
        .count = count, .reset = reset, .drain = drain_copies, .lends_input = true};
    pad_step *pad = pp_step_create(builder, sizeof *pad, node);
    if (!pad) return NULL;
    const pad_node *spec = (const pad_node *)node;
    const int64_t for_end = pp_pad_copies(spec->mode, spec->after);
    const int64_t for_front =
        spec->before ? awaited_by(spec) - 1 + pp_pulse_frames(builder, node) : 0;
    pad->step.kind = &kind;
    pad->step.process = process_copies;
    pad->pad = spec;
    pad->kept_frames = (size_t)for_end;
    pad->newest = pp_ring_plan(&pad->step.history_layout, sizeof(pad_history),
                               pp_max(for_end, for_front), node->facts->frame_bytes);
    return &pad->step;
}

/* Adding */

static void describe(const pp_node *node, pp_stage_info *info) {
    info->before = ((const pad_node *)node)->before;
    info->after = ((const pad_node *)node)->after;
}

static const pp_operation constant = {
    .kind = "Pad", .reads_rows = pp_row_by_row, .lower = lower_constant, .describe = describe};

static const pp_node *add_pad(pp_builder *builder, const pp_operation *operation,
                              const pp_node *source, const pp_pad *spec) {
    if (spec->before == 0 && spec->after == 0) return source;
    pad_node *pad =
        pp_node_open(builder, sizeof *pad, operation, source, pp_pad_mode_name(spec->mode));
    if (!pad) return NULL;
    pad->before = spec->before;
    pad->after = spec->after;
    pad->mode = spec->mode;
    pp_store_number(&pad->value, source->facts->dtype, spec->value);
    pad->node.facts->length = padded_count(pad, source->facts->length, true);
    pad->node.timing = pp_timing_after_pad(source->timing, spec->before, spec->after, spec->mode);
    return pp_node_close(builder, &pad->node);
}

const pp_wire *pp_add_pad(pp_builder *builder, const pp_wire *source, const pp_pad *pad) {
    static const pp_operation copies = {.kind = "Pad",
                                        .reads_rows = pp_row_by_row,
                                        .lower = lower_copies,
                                        .describe = describe,
                                        .stores_pulse = true};
    if (!pp_builder_admit(builder, source) || !pp_builder_check_struct(builder, pad) ||
        !pp_builder_check_frames(builder, pad->before, "before") ||
        !pp_builder_check_frames(builder, pad->after, "after")) {
        return NULL;
    }
    if ((unsigned)pad->mode > PP_PAD_SYMMETRIC) {
        return pp_builder_fail(builder, PP_ERROR_ARGUMENT, "mode",
                               "a pad's mode is constant, edge, reflect or symmetric");
    }
    if (pad->axis != 0) return pp_add_frame_pad(builder, source, pad);
    return add_pad(builder, pad->mode == PP_PAD_CONSTANT ? &constant : &copies, source, pad);
}

const pp_wire *pp_add_delay(pp_builder *builder, const pp_wire *source, int64_t frames) {
    if (!pp_builder_admit(builder, source) || !pp_builder_check_frames(builder, frames, "n"))
        return NULL;
    return add_pad(builder, &constant, source, &(pp_pad){.before = frames});
}
