#include "shaping/frame_pad.h"

#include "core/copy.h"
#include "pointwise/kernels.h"
#include "pulse/lower.h"
#include "shaping/axis.h"

int64_t pp_pad_source(pp_pad_mode mode, int64_t position, int64_t length) {
    if (mode == PP_PAD_EDGE || length == 1) return pp_max(pp_min(position, length - 1), 0);
    /* A symmetric mirror repeats the end item, and a reflecting one does not. */
    const int64_t repeats = mode == PP_PAD_SYMMETRIC;
    const int64_t half_period = length - 1 + repeats;
    const int64_t distance = position < 0 ? -position - repeats : position;
    if (distance < length) return distance;
    return distance / half_period % 2 ? length - 1 - distance % half_period
                                      : distance % half_period;
}

const char *pp_pad_mode_name(pp_pad_mode mode) {
    static const char *const names[] = {"constant", "edge", "reflect", "symmetric"};
    return names[mode];
}

typedef struct frame_pad_node {
    pp_node node;
    int64_t before, after;
    double value; /* its first bytes are a cell of the stream's type */
    pp_pad_mode mode;
    int index; /* of its axis in the shape */
} frame_pad_node;

typedef struct frame_pad_step {
    pp_step step;
    const frame_pad_node *pad;
    pp_lines in;
    size_t out_line_bytes;
} frame_pad_step;

/* Writes `count` items of padding into each of `lines` lines, from `position` on. */
static void add_margin(const frame_pad_step *self, char *dst, const char *src, size_t lines,
                       int64_t position, int64_t count) {
    const frame_pad_node *pad = self->pad;
    const size_t item_bytes = self->in.item_bytes, bytes = (size_t)count * item_bytes;
    const ptrdiff_t dst_step = (ptrdiff_t)self->out_line_bytes;
    if (count == 0) return;
    dst += (size_t)(pad->before + position) * item_bytes;
    if (pad->mode == PP_PAD_CONSTANT) {
        pp_fill(dst, bytes, &pad->value, pp_dtype_bytes(pad->node.facts->dtype));
        if (lines > 1) pp_copy_rows(dst + dst_step, dst_step, dst, 0, lines - 1, bytes);
        return;
    }
    const int64_t length = pad->node.inputs[0]->facts->shape[pad->index];
    for (int64_t i = 0; i < count; i++, dst += item_bytes) {
        const char *item =
            src + (size_t)pp_pad_source(pad->mode, position + i, length) * item_bytes;
        pp_copy_rows(dst, dst_step, item, (ptrdiff_t)self->in.line_bytes, lines, item_bytes);
    }
}

static void process(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const frame_pad_step *self = (const frame_pad_step *)step;
    const frame_pad_node *pad = self->pad;
    const pp_pulse *in = pp_input_of(step, pulses, 0);
    pp_pulse *out = pp_output_of(step, pulses);
    const size_t lines = in->frames * self->in.lines;
    (void)history, (void)scratch;
    out->frames = in->frames;
    if (lines == 0) return;
    pp_copy_rows(out->buffer + (size_t)pad->before * self->in.item_bytes,
                 (ptrdiff_t)self->out_line_bytes, in->data, (ptrdiff_t)self->in.line_bytes, lines,
                 self->in.line_bytes);
    add_margin(self, out->buffer, in->data, lines, -pad->before, pad->before);
    add_margin(self, out->buffer, in->data, lines, pad->node.inputs[0]->facts->shape[pad->index],
               pad->after);
}

static pp_step *lower(pp_builder *builder, pp_node *node) {
    frame_pad_step *self = pp_step_create(builder, sizeof *self, node);
    if (!self) return NULL;
    self->step.process = process;
    self->pad = (const frame_pad_node *)node;
    self->in = pp_lines_along(node->inputs[0]->facts, self->pad->index);
    self->out_line_bytes = pp_lines_along(node->facts, self->pad->index).line_bytes;
    return &self->step;
}

static void describe(const pp_node *node, pp_stage_info *info) {
    const frame_pad_node *pad = (const frame_pad_node *)node;
    info->axis = pad->index + 1;
    info->before = pad->before;
    info->after = pad->after;
}

const pp_node *pp_add_frame_pad(pp_builder *builder, const pp_node *source, const pp_pad *spec) {
    static const pp_operation operation = {
        .kind = "Pad", .reads_rows = pp_row_by_row, .lower = lower, .describe = describe};
    const int index = pp_frame_axis(builder, source->facts, spec->axis, "pad");
    if (index < 0) return NULL;
    if (spec->before == 0 && spec->after == 0) return source;
    frame_pad_node *pad =
        pp_node_open(builder, sizeof *pad, &operation, source, pp_pad_mode_name(spec->mode));
    if (!pad) return NULL;
    pad->before = spec->before;
    pad->after = spec->after;
    pad->mode = spec->mode;
    pad->index = index;
    pp_store_number(&pad->value, source->facts->dtype, spec->value);
    pad->node.facts->shape[index] =
        pp_plus(source->facts->shape[index], pp_plus(spec->before, spec->after));
    return pp_node_close(builder, &pad->node);
}
