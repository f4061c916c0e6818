/** Arithmetic and comparisons between two streams. Pulsify has aligned them, so a join has no
 *  history. */
#include "core/copy.h"
#include "core/shuffle.h"
#include "pointwise/fused.h"
#include "pointwise/map.h"
#include "pulse/lower.h"

typedef struct join_node {
    pp_node node;
    pp_join_op op;
} join_node;

/* How a side with axes of size 1 is repeated to the size of the result. */
typedef struct broadcast {
    size_t scratch;
    pp_copy_shape frame;
    pp_shuffle repeat; /* serves instead if `frame` only repeats short rows */
    size_t frame_rows;
} broadcast;

typedef struct join_step {
    pp_step step;
    pp_pair_kernel *kernel;
    size_t frame_cells, side_bytes[2];
    const broadcast *broadcasts[2]; /* NULL for a side that has every cell */
    size_t scratch_frames;
    pp_gain_kernel *gain; /* multiplies by side `gain_side` as it repeats it */
    unsigned gain_side;
} join_step;

static void process(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const join_step *join = (const join_step *)step;
    pp_pulse *out = pp_output_of(step, pulses);
    (void)history, (void)scratch;
    out->frames = pp_pairs_of(step, pulses);
    join->kernel(out->buffer, pp_input_of(step, pulses, 0)->data,
                 pp_input_of(step, pulses, 1)->data, out->frames * join->frame_cells);
}

/* Returns `count` frames of one side, at the size of the result. */
static const char *broadcast_side(const join_step *join, unsigned side, char *scratch,
                                  const char *frames, size_t count) {
    const broadcast *plan = join->broadcasts[side];
    if (!plan) return frames;
    char *repeated = scratch + plan->scratch;
    if (plan->repeat.kernel) {
        pp_shuffle_rows(&plan->repeat, repeated, frames, count * plan->frame_rows);
    } else {
        pp_copy_shape shape = plan->frame;
        pp_copy_shape_wrap(&shape, count, (ptrdiff_t)join->step.frame_bytes,
                           (ptrdiff_t)join->side_bytes[side]);
        pp_copy_array(repeated, frames, &shape);
    }
    return repeated;
}

static void process_broadcast(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const join_step *join = (const join_step *)step;
    pp_pulse *out = pp_output_of(step, pulses);
    (void)history;
    out->frames = pp_pairs_of(step, pulses);
    for (size_t done = 0, count; done < out->frames; done += count) {
        const char *sides[2];
        count = pp_min_size(out->frames - done, join->scratch_frames);
        for (unsigned side = 0; side < 2; side++) {
            const char *frames = pp_input_of(step, pulses, side)->data;
            sides[side] =
                broadcast_side(join, side, scratch, frames + done * join->side_bytes[side], count);
        }
        join->kernel(out->buffer + done * step->frame_bytes, sides[0], sides[1],
                     count * join->frame_cells);
    }
}

static void process_gain(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const join_step *join = (const join_step *)step;
    const broadcast *gains = join->broadcasts[join->gain_side];
    pp_pulse *out = pp_output_of(step, pulses);
    (void)history, (void)scratch;
    out->frames = pp_pairs_of(step, pulses);
    join->gain(out->buffer, pp_input_of(step, pulses, !join->gain_side)->data,
               pp_input_of(step, pulses, join->gain_side)->data, &gains->repeat,
               out->frames * gains->frame_rows);
}

static void plan_broadcast(broadcast *plan, const pp_facts *own, const pp_facts *joined,
                           pp_isa isa) {
    plan->frame.row_bytes = pp_dtype_bytes(own->dtype);
    ptrdiff_t dst_step = (ptrdiff_t)plan->frame.row_bytes;
    ptrdiff_t src_step = dst_step;
    for (int axis = own->rank - 1; axis >= 0; axis--) {
        pp_copy_shape_wrap(&plan->frame, (size_t)joined->shape[axis], dst_step,
                           own->shape[axis] > 1 ? src_step : 0);
        dst_step *= (ptrdiff_t)joined->shape[axis];
        src_step *= (ptrdiff_t)own->shape[axis];
    }
    const size_t repeats = (size_t)(joined->frame_cells / own->frame_cells);
    if (plan->frame.axis[0].src_step == 0 && plan->frame.axis[0].count == repeats) {
        plan->repeat = pp_shuffle_repeat(plan->frame.row_bytes, repeats, isa);
        plan->frame_rows = own->frame_bytes / plan->frame.row_bytes;
    }
}

/* One gain for all of a frame's channels is how nearly every processor ends. */
static bool is_gain(const pp_node *node, const join_step *join, unsigned side) {
    const pp_shuffle *repeat = &join->broadcasts[side]->repeat;
    return PP_SHORTCUTS && join->gain && ((const join_node *)node)->op == PP_JOIN_MUL &&
           node->facts->dtype == PP_F32 && repeat->kernel && repeat->row_bytes == sizeof(float) &&
           node->inputs[!side]->facts->frame_cells == node->facts->frame_cells;
}

static pp_step *lower(pp_builder *builder, pp_node *node) {
    static const pp_step_kind kind = {.count = pp_count_pairs};
    const pp_facts *facts = node->facts;
    const pp_isa isa = builder->plan.info.isa;
    join_step *join = pp_step_create(builder, sizeof *join, node);
    if (!join) return NULL;
    join->step.kind = &kind;
    join->step.process = process;
    join->kernel = pp_type_kernels_for(facts->dtype, isa)->with_cells[((join_node *)node)->op];
    join->gain = PP_TABLE_FOR(pp_fused_kernels, isa)->gain;
    join->frame_cells = (size_t)facts->frame_cells;
    const int64_t frames =
        pp_usual_frames(builder, node, (int64_t)facts->frame_bytes, PP_BLOCK_BYTES);
    join->scratch_frames = (size_t)frames;
    for (unsigned side = 0; side < 2; side++) {
        const pp_facts *own = node->inputs[side]->facts;
        join->side_bytes[side] = own->frame_bytes;
        if (own->frame_cells == facts->frame_cells) continue;
        broadcast *plan = pp_builder_allocate(builder, sizeof *plan);
        if (!plan) return NULL;
        plan_broadcast(plan, own, facts, isa);
        join->broadcasts[side] = plan;
        if (is_gain(node, join, side)) {
            join->step.process = process_gain;
            join->gain_side = side;
        } else {
            join->step.process = process_broadcast;
            plan->scratch = pp_reserve(&join->step.scratch_layout, frames, facts->frame_bytes);
        }
    }
    return &join->step;
}

static const pp_node *join_streams(pp_builder *builder, const pp_node *source, pp_join_op op,
                                   const pp_node *operand) {
    static const pp_operation operation = {
        .kind = "Join", .reads_rows = pp_row_by_row, .lower = lower};
    const pp_node *left = pp_map_add_widening(builder, source);
    const pp_node *right = pp_map_add_widening(builder, operand);
    join_node *join =
        right ? pp_node_open(builder, sizeof *join, &operation, left, pp_op_name((int)op)) : NULL;
    if (!join) return NULL;
    join->op = op;
    pp_node_join(&join->node, right);
    pp_facts *facts = join->node.facts;
    for (int axis = 0; axis < facts->rank; axis++) {
        if (facts->shape[axis] >= right->facts->shape[axis]) continue;
        facts->shape[axis] = right->facts->shape[axis];
        facts->frame_strides[axis] = right->facts->frame_strides[axis];
    }
    return pp_map_add_cast(builder, pp_node_close(builder, &join->node), source->facts->dtype);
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
        return pp_map_add_operand(builder, source, (int)op, pp_as_operand(operand));
    if (!pp_builder_check_join(builder, source, operand) ||
        !pp_builder_check_shapes(builder, source->facts, operand->facts, source->facts->rank, true))
        return NULL;
    return join_streams(builder, source, op, operand);
}
