#include "pointwise/broadcast.h"

#include "pulse/lower.h"

bool pp_check_pairing(pp_builder *builder, const pp_node *source, const pp_node *operand) {
    return pp_builder_check_join(builder, source, operand) &&
           pp_builder_check_shapes(builder, source->facts, operand->facts, source->facts->rank,
                                   true);
}

void pp_node_pair(pp_node *node, const pp_node *operand) {
    pp_facts *facts = node->facts;
    pp_node_join(node, operand);
    for (int axis = 0; axis < facts->rank; axis++) {
        if (facts->shape[axis] >= operand->facts->shape[axis]) continue;
        facts->shape[axis] = operand->facts->shape[axis];
        facts->frame_strides[axis] = operand->facts->frame_strides[axis];
        if (axis == facts->rank - 1) facts->labels = operand->facts->labels;
    }
}

static void plan_broadcast(pp_broadcast *plan, const pp_facts *own, const pp_facts *joined,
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

void *pp_pairing_step_create(pp_builder *builder, size_t bytes, const pp_node *node) {
    static const pp_step_kind kind = {.count = pp_count_pairs};
    const pp_facts *facts = node->facts;
    pp_pairing_step *pairing = pp_step_create(builder, bytes, node);
    if (!pairing) return NULL;
    pairing->step.kind = &kind;
    pairing->frame_cells = (size_t)facts->frame_cells;
    pairing->scratch_frames = SIZE_MAX;
    for (unsigned side = 0; side < 2; side++) {
        const pp_facts *own = node->inputs[side]->facts;
        pairing->side_bytes[side] = own->frame_bytes;
        if (own->frame_cells == facts->frame_cells) continue;
        pairing->broadcasts[side] = pp_builder_allocate(builder, sizeof(pp_broadcast));
        if (!pairing->broadcasts[side]) return NULL;
        plan_broadcast(pairing->broadcasts[side], own, facts, builder->plan.info.isa);
        pairing->scratch_frames =
            (size_t)pp_usual_frames(builder, node, (int64_t)facts->frame_bytes, PP_BLOCK_BYTES);
    }
    return pairing;
}

void pp_reserve_broadcasts(pp_pairing_step *pairing) {
    for (unsigned side = 0; side < 2; side++) {
        if (!pairing->broadcasts[side]) continue;
        pairing->broadcasts[side]->scratch =
            pp_reserve(&pairing->step.scratch_layout, (int64_t)pairing->scratch_frames,
                       pairing->step.frame_bytes);
    }
}

const char *pp_side_frames(const pp_pairing_step *pairing, unsigned side, char *scratch,
                           const pp_pulse *pulses, size_t first, size_t count) {
    const pp_broadcast *plan = pairing->broadcasts[side];
    const char *frames =
        pp_input_of(&pairing->step, pulses, side)->data + first * pairing->side_bytes[side];
    if (!plan) return frames;
    char *repeated = scratch + plan->scratch;
    if (plan->repeat.kernel) {
        pp_shuffle_rows(&plan->repeat, repeated, frames, count * plan->frame_rows);
    } else {
        pp_copy_shape shape = plan->frame;
        pp_copy_shape_wrap(&shape, count, (ptrdiff_t)pairing->step.frame_bytes,
                           (ptrdiff_t)pairing->side_bytes[side]);
        pp_copy_array(repeated, frames, &shape);
    }
    return repeated;
}
