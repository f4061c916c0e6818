/** The stages that keep part of their input: `skip` in time, and `slice` in the frame. */
#include "core/shuffle.h"
#include "pulse/lower.h"
#include "shaping/axis.h"

/* skip */

typedef struct skip_node {
    pp_node node;
    int64_t frames;
} skip_node;

/* Its history is how many frames it has yet to skip. */
typedef struct skip_step {
    pp_step step;
    int64_t frames;
} skip_step;

static int64_t count_kept(const pp_step *step, const int64_t *arrived, bool ended) {
    (void)ended;
    return pp_max(arrived[step->inputs[0]] - ((const skip_step *)step)->frames, 0);
}

static void reset_skip(const pp_step *step, char *history) {
    *(int64_t *)history = ((const skip_step *)step)->frames;
}

static void process_skip(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const pp_pulse *in = pp_input_of(step, pulses, 0);
    pp_pulse *out = pp_output_of(step, pulses);
    const size_t skipped = pp_at_most(in->frames, *(int64_t *)history);
    (void)scratch;
    *(int64_t *)history -= (int64_t)skipped;
    out->data = in->data + skipped * step->frame_bytes;
    out->frames = in->frames - skipped;
}

static pp_step *lower_skip(pp_builder *builder, pp_node *node) {
    static const pp_step_kind kind = {
        .count = count_kept, .reset = reset_skip, .lends_input = true};
    skip_step *skip = pp_step_create(builder, sizeof *skip, node);
    if (!skip) return NULL;
    skip->step.kind = &kind;
    skip->step.process = process_skip;
    skip->step.buffer_bytes = 0;
    skip->frames = ((const skip_node *)node)->frames;
    pp_reserve(&skip->step.history_layout, 1, sizeof(int64_t));
    return &skip->step;
}

static void describe_skip(const pp_node *node, pp_stage_info *info) {
    info->before = ((const skip_node *)node)->frames;
}

const pp_wire *pp_add_skip(pp_builder *builder, const pp_wire *source, int64_t frames) {
    static const pp_operation operation = {.kind = "Skip",
                                           .reads_rows = pp_row_by_row,
                                           .lower = lower_skip,
                                           .describe = describe_skip};
    if (!pp_builder_admit(builder, source) || !pp_builder_check_frames(builder, frames, "n"))
        return NULL;
    if (frames == 0) return source;
    skip_node *skip = pp_node_open(builder, sizeof *skip, &operation, source, "");
    if (!skip) return NULL;
    skip->frames = frames;
    skip->node.facts->length = pp_max(source->facts->length - frames, 0);
    skip->node.timing = pp_timing_after_skip(source->timing, frames);
    return pp_node_close(builder, &skip->node);
}

/* slice */

typedef struct slice_node {
    pp_node node;
    int64_t from, to;
    int index; /* of its axis in the shape */
} slice_node;

typedef struct slice_step {
    pp_step step;
    size_t frame_rows;
    size_t skipped_bytes;
    pp_shuffle kept;
} slice_step;

static void process_slice(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const slice_step *slice = (const slice_step *)step;
    const pp_pulse *in = pp_input_of(step, pulses, 0);
    pp_pulse *out = pp_output_of(step, pulses);
    (void)history, (void)scratch;
    out->frames = in->frames;
    if (in->frames) {
        pp_shuffle_rows(&slice->kept, out->buffer, in->data + slice->skipped_bytes,
                        in->frames * slice->frame_rows);
    }
}

static pp_step *lower_slice(pp_builder *builder, pp_node *node) {
    const slice_node *spec = (const slice_node *)node;
    const pp_lines source = pp_lines_along(node->inputs[0]->facts, spec->index);
    slice_step *slice = pp_step_create(builder, sizeof *slice, node);
    if (!slice) return NULL;
    slice->step.process = process_slice;
    slice->frame_rows = source.lines;
    slice->skipped_bytes = (size_t)spec->from * source.item_bytes;
    slice->kept = pp_shuffle_decimate((size_t)(spec->to - spec->from) * source.item_bytes,
                                      source.line_bytes, builder->plan.info.isa);
    return &slice->step;
}

static void describe_slice(const pp_node *node, pp_stage_info *info) {
    const slice_node *slice = (const slice_node *)node;
    info->axis = slice->index + 1;
    info->before = slice->from;
}

const pp_wire *pp_add_slice_axis(pp_builder *builder, const pp_wire *source, int64_t axis,
                                 int64_t from, int64_t to) {
    static const pp_operation operation = {.kind = "Slice",
                                           .reads_rows = pp_row_by_row,
                                           .lower = lower_slice,
                                           .describe = describe_slice};
    if (!pp_builder_admit(builder, source)) return NULL;
    const int index = pp_frame_axis(builder, source->facts, axis, "slice");
    if (index < 0) return NULL;
    const int64_t cells = source->facts->shape[index];
    if (to == PP_ALL) to = cells;
    if (from < 0 || from >= to || to > cells) {
        return pp_builder_fail(builder, PP_ERROR_CHAIN, to > cells || to < 1 ? "to" : "from",
                               "axis %d has %lld cells, so slice needs 0 <= from < to <= %lld",
                               index + 1, (long long)cells, (long long)cells);
    }
    if (to - from == cells) return source;

    slice_node *slice = pp_node_open(builder, sizeof *slice, &operation, source, "");
    if (!slice) return NULL;
    slice->from = from;
    slice->to = to;
    slice->index = index;
    slice->node.facts->shape[index] = to - from;
    const pp_node *closed = pp_node_close(builder, &slice->node);
    if (source->facts->labels && index == source->facts->rank - 1)
        slice->node.facts->labels = source->facts->labels + from;
    return closed;
}

const pp_wire *pp_add_slice(pp_builder *builder, const pp_wire *source, int64_t from, int64_t to) {
    return pp_add_slice_axis(builder, source, -1, from, to);
}
