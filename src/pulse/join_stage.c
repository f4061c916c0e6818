/** Joins of two streams: arithmetic, comparisons and concat. */
#include "core/compiler.h"
#include "core/copy.h"
#include "core/shuffle.h"
#include "pointwise/fused.h"
#include "pulse/aligned_pair.h"
#include "pulse/lower.h"

/* A side with axes of size 1 is spread over a scratch buffer first. */
typedef struct broadcast {
    bool needed;
    size_t scratch;
    pp_copy_shape frame;
    pp_shuffle repeat; /* serves instead if `frame` only repeats short rows */
    size_t frame_rows;
} broadcast;

typedef struct join_stage {
    pp_aligned_pair pair;
    pp_pair_kernel *kernel;
    broadcast sides[2];
    pp_gain_kernel *gain; /* for write_gain, which spreads side `gains` as it goes */
    int gains;
} join_stage;

static void spread_side(const broadcast *side, char *state, const char *frames, size_t count,
                        const pp_facts *own, const pp_facts *joined) {
    if (side->repeat.kernel) {
        pp_shuffle_rows(&side->repeat, state + side->scratch, frames, count * side->frame_rows);
        return;
    }
    pp_copy_shape shape = side->frame;
    pp_copy_shape_wrap(&shape, count, (ptrdiff_t)joined->frame_bytes, (ptrdiff_t)own->frame_bytes);
    pp_copy_array(state + side->scratch, frames, &shape);
}

static void write_join(const pp_aligned_pair *pair, char *state, char *out,
                       const char *const sides[2], size_t count) {
    const join_stage *join = (const join_stage *)pair;
    const pp_wire *wire = &pair->wire;
    const char *cells[2] = {sides[0], sides[1]};
    for (int side = 0; side < 2; side++) {
        if (!join->sides[side].needed) continue;
        spread_side(&join->sides[side], state, sides[side], count, &wire->inputs[side]->facts,
                    &wire->facts);
        cells[side] = state + join->sides[side].scratch;
    }
    join->kernel(out, cells[0], cells[1], count * (size_t)wire->facts.frame_cells);
}

static void write_gain(const pp_aligned_pair *pair, char *state, char *out,
                       const char *const sides[2], size_t count) {
    const join_stage *join = (const join_stage *)pair;
    const broadcast *gains = &join->sides[join->gains];
    (void)state;
    join->gain(out, sides[!join->gains], sides[join->gains], &gains->repeat,
               count * gains->frame_rows);
}

/* One gain for all of a frame's channels is how nearly every processor ends. */
static bool fuse_gain(const pp_builder *builder, join_stage *join, pp_join_op op, int side) {
    const pp_shuffle *repeat = &join->sides[side].repeat;
    const pp_wire *wire = &join->pair.wire;
    join->gain = PP_TABLE_FOR(pp_fused_kernels, builder->plan.info.isa)->gain;
    if (!join->gain || op != PP_JOIN_MUL || wire->facts.dtype != PP_F32 || !repeat->kernel ||
        repeat->row_bytes != sizeof(float) ||
        wire->inputs[!side]->facts.frame_cells != wire->facts.frame_cells)
        return false;
    join->gains = side;
    join->pair.write = write_gain;
    return true;
}

static void plan_broadcast(pp_builder *builder, join_stage *join, pp_join_op op, int side) {
    pp_wire *wire = &join->pair.wire;
    const pp_facts *own = &wire->inputs[side]->facts;
    broadcast *spread = &join->sides[side];
    spread->needed = own->frame_cells != wire->facts.frame_cells;
    if (!spread->needed) return;
    spread->frame.row_bytes = pp_dtype_bytes(own->dtype);
    ptrdiff_t dst_step = (ptrdiff_t)spread->frame.row_bytes;
    ptrdiff_t src_step = dst_step;
    for (int axis = own->rank - 1; axis >= 0; axis--) {
        pp_copy_shape_wrap(&spread->frame, (size_t)wire->facts.shape[axis], dst_step,
                           own->shape[axis] > 1 ? src_step : 0);
        dst_step *= (ptrdiff_t)wire->facts.shape[axis];
        src_step *= (ptrdiff_t)own->shape[axis];
    }
    const size_t repeats = (size_t)(wire->facts.frame_cells / own->frame_cells);
    if (spread->frame.axis[0].src_step == 0 && spread->frame.axis[0].count == repeats) {
        spread->repeat =
            pp_shuffle_repeat(spread->frame.row_bytes, repeats, builder->plan.info.isa);
        spread->frame_rows = own->frame_bytes / spread->frame.row_bytes;
    }
    if (PP_SHORTCUTS && fuse_gain(builder, join, op, side)) return;
    const int64_t frames = pp_builder_block(builder, wire, dst_step, PP_BLOCK_BYTES);
    join->pair.most_frames = (size_t)frames;
    spread->scratch = pp_reserve(&wire->layout, frames, wire->facts.frame_bytes);
}

static bool check_streams(pp_builder *builder, const pp_wire *left, const pp_wire *right) {
    if (left->facts.dtype != right->facts.dtype) {
        return pp_builder_fail(
            builder, PP_ERROR_CHAIN, "operand",
            "the operand is %s and the stream is %s; cast one to the other's type",
            pp_dtype_name(right->facts.dtype), pp_dtype_name(left->facts.dtype));
    }
    if (left->timing.only_at_end != right->timing.only_at_end) {
        return pp_builder_fail(
            builder, PP_ERROR_CHAIN, "operand",
            "one side comes from k=all, and so only at the end, which is too late "
            "to join the other; with pad=causal, k=all gives the running result");
    }
    if (left->timing.stride == right->timing.stride) return true;
    return pp_builder_fail(
        builder, PP_ERROR_CHAIN, "operand",
        "the operand has a total stride of %lld and the stream one of %lld; give "
        "both sides the same",
        (long long)right->timing.stride, (long long)left->timing.stride);
}

/* That the frames agree on their first `axes` axes, where if `broadcasts` a size of 1 suits any. */
static bool check_shapes(pp_builder *builder, const pp_facts *left, const pp_facts *right, int axes,
                         bool broadcasts) {
    if (left->rank != right->rank) {
        return pp_builder_fail(
            builder, PP_ERROR_CHAIN, "operand",
            "the operand's frames have %d axes and the stream's %d; both sides need as many",
            right->rank, left->rank);
    }
    for (int axis = 0; axis < axes; axis++) {
        const int64_t a = left->shape[axis];
        const int64_t b = right->shape[axis];
        if (a == b || (broadcasts && (a == 1 || b == 1))) continue;
        return pp_builder_fail(
            builder, PP_ERROR_CHAIN, "operand",
            "on axis %d the operand has %lld cells and the stream %lld; they must be equal%s",
            axis + 1, (long long)b, (long long)a, broadcasts ? ", or one must be 1" : "");
    }
    return true;
}

static const pp_wire *join_streams(pp_builder *builder, const pp_wire *source, pp_join_op op,
                                   const pp_wire *operand) {
    const pp_wire *left = pp_lower_widen(builder, source);
    const pp_wire *right = operand == source ? left : pp_lower_widen(builder, operand);
    join_stage *join =
        pp_pair_open(builder, sizeof *join, left, right, pp_op_name((int)op), write_join);
    if (!join) return NULL;
    pp_facts *facts = &join->pair.wire.facts;
    for (int axis = 0; axis < facts->rank; axis++) {
        if (facts->shape[axis] >= right->facts.shape[axis]) continue;
        facts->shape[axis] = right->facts.shape[axis];
        facts->frame_strides[axis] = right->facts.frame_strides[axis];
    }
    const pp_wire *joined = pp_stage_close(builder, &join->pair.wire);
    if (!joined) return NULL;
    join->kernel = pp_type_kernels_for(facts->dtype, builder->plan.info.isa)->with_cells[op];
    plan_broadcast(builder, join, op, 0);
    plan_broadcast(builder, join, op, 1);
    return pp_lower_cast(builder, joined, source->facts.dtype);
}

const pp_wire *pp_add_join(pp_builder *builder, const pp_wire *source, pp_join_op op,
                           const pp_wire *operand) {
    if (!pp_builder_admit(builder, source) || !pp_builder_check_wire(builder, operand, "operand"))
        return NULL;
    if (op < PP_JOIN_ADD || op > PP_JOIN_LE) {
        return pp_builder_fail(builder, PP_ERROR_ARGUMENT, NULL,
                               "%d is no join; use one such as PP_JOIN_MUL", (int)op);
    }
    const bool needs_floats = op == PP_JOIN_MUL || op == PP_JOIN_DIV;
    if (needs_floats && !pp_builder_check_float(builder, source, pp_op_name((int)op))) return NULL;
    if (pp_as_operand(operand))
        return pp_lower_operand(builder, source, (int)op, pp_as_operand(operand));
    if (!check_streams(builder, source, operand) ||
        !check_shapes(builder, &source->facts, &operand->facts, source->facts.rank, true)) {
        return NULL;
    }
    return join_streams(builder, source, op, operand);
}

typedef struct concat_stage {
    pp_aligned_pair pair;
    size_t rows; /* in a frame */
    size_t row_bytes[2];
} concat_stage;

static void write_concat(const pp_aligned_pair *pair, char *state, char *out,
                         const char *const sides[2], size_t count) {
    const concat_stage *concat = (const concat_stage *)pair;
    const ptrdiff_t step = (ptrdiff_t)(concat->row_bytes[0] + concat->row_bytes[1]);
    (void)state;
    for (int side = 0; side < 2; side++) {
        const size_t bytes = concat->row_bytes[side];
        pp_copy_rows(out, step, sides[side], (ptrdiff_t)bytes, count * concat->rows, bytes);
        out += bytes;
    }
}

static pp_facts with_an_axis(pp_facts facts) {
    if (facts.rank == 0) facts.shape[0] = facts.frame_strides[0] = facts.rank = 1;
    return facts;
}

const pp_wire *pp_add_concat(pp_builder *builder, const pp_wire *source, const pp_wire *operand) {
    if (!pp_builder_admit(builder, source) || !pp_builder_check_wire(builder, operand, "operand"))
        return NULL;
    if (pp_as_operand(operand)) {
        return pp_builder_fail(builder, PP_ERROR_CHAIN, "operand",
                               "concat needs a stream, not a number or a param");
    }
    const pp_facts left = with_an_axis(source->facts);
    const pp_facts right = with_an_axis(operand->facts);
    const int last = left.rank - 1;
    if (!check_streams(builder, source, operand) ||
        !check_shapes(builder, &left, &right, last, false))
        return NULL;

    concat_stage *concat =
        pp_pair_open(builder, sizeof *concat, source, operand, "concat", write_concat);
    if (!concat) return NULL;
    concat->rows = (size_t)(left.frame_cells / left.shape[last]);
    concat->row_bytes[0] = left.frame_bytes / concat->rows;
    concat->row_bytes[1] = right.frame_bytes / concat->rows;
    concat->pair.wire.facts = left;
    concat->pair.wire.facts.shape[last] += right.shape[last];
    return pp_stage_close(builder, &concat->pair.wire);
}
