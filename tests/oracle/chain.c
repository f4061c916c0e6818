/* The type, shape and length of every wire. */
#include "oracle/chain.h"

static int64_t same_padding_before(pp_padding padding, int64_t total) {
    return padding == PP_PADDING_SAME ? total / 2 : (total + 1) / 2;
}

static bool is_same(pp_padding padding) {
    return padding == PP_PADDING_SAME || padding == PP_PADDING_SAME_LOWER;
}

static int64_t count_windows(const axis_windows *windows, int64_t length, bool ceil) {
    /* How far the first window can move before its last tap leaves the padding. */
    int64_t play = windows->before + length + windows->after - windows->span;
    if (ceil) play += windows->stride - 1;
    if (length == 0 || play < 0) return 0;
    int64_t last = play / windows->stride;
    bool starts_past_the_data = last * windows->stride - windows->before >= length;
    return ceil && starts_past_the_data ? last : last + 1;
}

axis_windows windows_on_axis(const pp_pool *pool, int axis, int64_t length) {
    axis_windows windows = {
        .taps = pool->kernel[axis] == PP_ALL ? larger(length, 1) : pool->kernel[axis],
        .stride = pool->stride[axis],
        .dilation = pool->dilation[axis],
        .before = pool->before[axis],
        .after = pool->after[axis],
    };
    windows.span = (windows.taps - 1) * windows.dilation + 1;
    if (is_same(pool->padding[axis])) {
        windows.count = (length + windows.stride - 1) / windows.stride;
        int64_t total = larger((windows.count - 1) * windows.stride + windows.span - length, 0);
        windows.before = same_padding_before(pool->padding[axis], total);
        windows.after = total - windows.before;
        return windows;
    }
    if (pool->padding[axis] == PP_PADDING_CAUSAL)
        windows.before = larger(windows.span - windows.stride, 0);
    windows.count = count_windows(&windows, length, pool->ceil);
    return windows;
}

static bool apply_pool(wire_form *form, const pp_pool *pool) {
    for (int axis = 0; axis < form->axes; axis++)
        form->extent[axis] = windows_on_axis(pool, axis, form->extent[axis]).count;
    form->stride *= pool->stride[0];
    if (pool->kernel[0] == PP_ALL && pool->padding[0] != PP_PADDING_CAUSAL)
        form->only_at_end = form->is_summary = true;
    else if (pool->kernel[0] != 1)
        form->is_summary = false;
    return frame_cells(form) > 0;
}

/* `concat` is the index of the axis along which the frames follow each other, or 0. */
static bool apply_pairing(wire_form *form, const wire_form *other, int concat) {
    const bool recalls = other->is_summary && !form->only_at_end;
    const bool keep_time = form->stride == other->stride && form->only_at_end == other->only_at_end;
    if (form->dtype != other->dtype || form->axes != other->axes ||
        !(keep_time || recalls || (form->is_summary && other->is_summary)))
        return false;
    if (!recalls || other->extent[0] == 0)
        form->extent[0] = smaller(form->extent[0], other->extent[0]);
    form->is_summary &= other->is_summary;
    form->is_paced |= other->is_paced && !recalls;
    form->rewinds = (int)larger(form->rewinds, other->rewinds + recalls);
    if (concat && form->axes == 1) {
        form->extent[form->axes++] = 2;
        return true;
    }
    for (int axis = 1; axis < form->axes; axis++) {
        int64_t ours = form->extent[axis], theirs = other->extent[axis];
        if (axis == concat)
            form->extent[axis] = ours + theirs;
        else if (!concat && (ours == 1 || theirs == 1))
            form->extent[axis] = ours * theirs;
        else if (ours != theirs)
            return false;
    }
    return true;
}

static bool derive_form(struct chain *chain, int index) {
    const struct step *step = &chain->steps[index];
    wire_form *form = &chain->wires[index + 1];
    *form = chain->wires[step->source];
    switch (step->kind) {
    case STEP_POOL: return apply_pool(form, &step->pool);
    case STEP_PAD:
    case STEP_DELAY:
        form->is_summary = false;
        if (form->extent[0] > 0 || step->pad.mode == PP_PAD_CONSTANT)
            form->extent[0] += step->pad.before + step->pad.after;
        return true;
    case STEP_SKIP: form->extent[0] = larger(form->extent[0] - step->from, 0); return true;
    case STEP_REPEAT:
        form->extent[0] *= step->times;
        form->stride /= step->times;
        form->is_summary = false;
        form->is_paced = true;
        return true;
    case STEP_INPUT:
        form->dtype = step->dtype;
        if (step->is_narrow && form->axes > 1) form->extent[form->axes - 1] = 1;
        return true;
    case STEP_CAST: form->dtype = step->dtype; return true;
    case STEP_SLICE: {
        if (form->axes == 1) return false;
        int64_t *extent = &form->extent[axis_index(form, step->axis)];
        *extent = (step->to == PP_ALL ? *extent : step->to) - step->from;
        return *extent > 0;
    }
    case STEP_FRAME_PAD:
        if (form->axes == 1) return false;
        form->extent[axis_index(form, step->frame_pad.axis)] +=
            step->frame_pad.before + step->frame_pad.after;
        return true;
    case STEP_MONO:
        if (form->axes > 2) return false;
        form->axes = 1;
        return true;
    case STEP_LABEL: return last_extent(form) <= CHAIN_MAX_LABELS;
    case STEP_JOIN:
    case STEP_WHERE:
    case STEP_CONCAT:
        return step->operands[0].kind != OPERAND_WIRE ||
               apply_pairing(form, &chain->wires[step->operands[0].index],
                             step->kind == STEP_CONCAT ? axis_index(form, step->axis) : 0);
    default: return true;
    }
}

int chain_append(struct chain *chain, const struct step *step) {
    if (chain->step_count == CHAIN_MAX_STEPS) return -1;
    chain->steps[chain->step_count] = *step;
    return derive_form(chain, chain->step_count) ? ++chain->step_count : -1;
}

void chain_set_length(struct chain *chain, int64_t length) {
    chain->wires[0].extent[0] = length;
    for (int i = 0; i < chain->step_count; i++)
        derive_form(chain, i);
}

bool chain_needs_length(const struct chain *chain) {
    for (int i = 0; i < chain->step_count; i++) {
        const pp_pool *pool = &chain->steps[i].pool;
        if (pool_ranks(pool) && pool->kernel[0] == PP_ALL) return true;
        if (chain->steps[i].kind != STEP_POOL || !is_same(pool->padding[0])) continue;
        /* These two lengths call for the most padding and for the least. */
        if (windows_on_axis(pool, 0, 1).before != windows_on_axis(pool, 0, pool->stride[0]).before)
            return true;
    }
    return false;
}

wire_form chain_outputs(const struct chain *chain) {
    wire_form all = chain->wires[chain_main_wire(chain)];
    for (int i = 0; i < chain->step_count; i++) {
        if (!chain->steps[i].is_output) continue;
        all.only_at_end |= chain->wires[i + 1].only_at_end;
        all.rewinds = (int)larger(all.rewinds, chain->wires[i + 1].rewinds);
    }
    return all;
}

pp_input chain_input(const struct chain *chain) {
    const wire_form *in = &chain->wires[0];
    pp_input input = {in->dtype, .rank = in->axes - 1, .rate = CHAIN_RATE, .has_length = true,
                      .length = in->extent[0]};
    for (int axis = 1; axis < in->axes; axis++)
        input.shape[axis - 1] = in->extent[axis];
    return input;
}
