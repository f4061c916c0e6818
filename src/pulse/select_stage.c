/** The stages that keep part of their input: skip in time, and slice in the frame. */
#include <string.h>

#include "core/shuffle.h"
#include "pulse/lower.h"

typedef struct skip_stage {
    pp_wire wire;
    int64_t frames;
} skip_stage;

static int64_t skip_ready(const pp_wire *wire, const int64_t arrived[2], bool ended) {
    (void)ended;
    return pp_max(arrived[0] - ((const skip_stage *)wire)->frames, 0);
}

static size_t skip_flow(const pp_wire *wire, char *state, char *out, const char *in, size_t frames,
                        const pp_flow_extras *extras) {
    (void)state, (void)extras;
    memcpy(out, in, frames * wire->facts.frame_bytes);
    return frames;
}

static size_t skip_run(const pp_wire *wire, char *state, pp_turn *turn) {
    const int64_t unwanted =
        pp_max(((const skip_stage *)wire)->frames - turn->port->consumed[0], 0);
    pp_offer_take(&turn->in[0], pp_at_most(turn->in[0].count, unwanted), wire->facts.frame_bytes);
    return pp_run_in_step(wire, state, turn);
}

static void skip_describe(const pp_wire *wire, int part, pp_stage_info *info) {
    (void)part;
    info->before = ((const skip_stage *)wire)->frames;
}

const pp_wire *pp_lower_skip(pp_builder *builder, const pp_wire *source, int64_t frames) {
    static const pp_stage_ops ops = {skip_ready, NULL, skip_run, skip_describe};
    skip_stage *skip =
        pp_stage_open(builder, sizeof *skip, &ops, source, frames ? "Skip" : "Copy", "");
    if (!skip) return NULL;
    skip->frames = frames;
    skip->wire.flow = skip_flow;
    skip->wire.flows_from = 1;
    skip->wire.timing = pp_timing_after_skip(source->timing, frames);
    return pp_stage_close(builder, &skip->wire);
}

const pp_wire *pp_add_skip(pp_builder *builder, const pp_wire *source, int64_t frames) {
    if (!pp_builder_admit(builder, source) || !pp_builder_check_frames(builder, frames, "n"))
        return NULL;
    return frames ? pp_lower_skip(builder, source, frames) : source;
}

typedef struct slice_stage {
    pp_wire wire;
    size_t rows; /* in a frame */
    size_t skipped_bytes;
    pp_shuffle kept;
} slice_stage;

static size_t slice_flow(const pp_wire *wire, char *state, char *out, const char *in, size_t frames,
                         const pp_flow_extras *extras) {
    const slice_stage *slice = (const slice_stage *)wire;
    (void)state, (void)extras;
    if (frames) pp_shuffle_rows(&slice->kept, out, in + slice->skipped_bytes, frames * slice->rows);
    return frames;
}

const pp_wire *pp_add_slice(pp_builder *builder, const pp_wire *source, int64_t from, int64_t to) {
    static const pp_stage_ops ops = {pp_ready_in_step, NULL, pp_run_in_step, NULL};
    if (!pp_builder_admit(builder, source)) return NULL;
    const int last = source->facts.rank - 1;
    if (last < 0)
        return pp_builder_fail(builder, PP_ERROR_CHAIN, NULL,
                               "slice needs a frame axis, and these frames are scalars");
    const int64_t cells = source->facts.shape[last];
    if (to == PP_ALL) to = cells;
    if (from < 0 || from >= to || to > cells) {
        return pp_builder_fail(
            builder, PP_ERROR_CHAIN, to > cells || to < 1 ? "to" : "from",
            "the last frame axis has %lld cells, so slice needs 0 <= from < to <= %lld",
            (long long)cells, (long long)cells);
    }
    if (to - from == cells) return source;

    slice_stage *slice = pp_stage_open(builder, sizeof *slice, &ops, source, "Slice", "");
    if (!slice) return NULL;
    const size_t cell_bytes = pp_dtype_bytes(source->facts.dtype);
    slice->rows = (size_t)(source->facts.frame_cells / cells);
    slice->wire.flow = slice_flow;
    slice->skipped_bytes = (size_t)from * cell_bytes;
    slice->kept = pp_shuffle_decimate((size_t)(to - from) * cell_bytes, (size_t)cells * cell_bytes,
                                      builder->plan.info.isa);
    slice->wire.facts.shape[last] = to - from;
    return pp_stage_close(builder, &slice->wire);
}
