/** The checks of a caller's arguments that several stages share. builder.h declares them. */
#include "pulse/builder.h"

bool pp_builder_check_reserved(pp_builder *builder, const uint64_t *reserved, size_t count) {
    if (!reserved)
        return pp_builder_fail(builder, PP_ERROR_ARGUMENT, NULL,
                               "a struct that is required is null");
    for (size_t i = 0; i < count; i++) {
        if (reserved[i] == 0) continue;
        return pp_builder_fail(builder, PP_ERROR_ARGUMENT, NULL,
                               "a struct's reserved field is not zero; start from all zeros, or "
                               "use the later library that it was written for");
    }
    return true;
}

bool pp_builder_check_dtype(pp_builder *builder, pp_dtype dtype, const char *argument) {
    if (pp_dtype_is_built(dtype)) return true;
    if (!pp_dtype_name(dtype)) {
        return pp_builder_fail(builder, PP_ERROR_ARGUMENT, argument,
                               "%d is no dtype; use one such as PP_F32", (int)dtype);
    }
    return pp_builder_fail(builder, PP_ERROR_UNSUPPORTED, argument,
                           "this build leaves out the type %s", pp_dtype_name(dtype));
}

bool pp_builder_check_frames(pp_builder *builder, int64_t frames, const char *argument) {
    if (frames >= 0 && frames <= PP_MAX_POSITION) return true;
    return pp_builder_fail(builder, frames < 0 ? PP_ERROR_CHAIN : PP_ERROR_LIMIT, argument,
                           "a count of frames must be from 0 to 2^62");
}

bool pp_builder_check_float(pp_builder *builder, const pp_wire *source, const char *stage) {
    if (pp_is_float(source->facts->dtype)) return true;
    return pp_builder_fail(builder, PP_ERROR_CHAIN, NULL,
                           "%s needs floats, and the stream is %s; put 'cast to=f32' before it",
                           stage, pp_dtype_name(source->facts->dtype));
}

bool pp_builder_check_f32(pp_builder *builder, const pp_wire *source, const char *stage) {
    return source->facts->dtype == PP_F32 ||
           pp_builder_fail(builder, PP_ERROR_CHAIN, NULL,
                           "%s needs f32, and the stream is %s; put 'cast to=f32' before it", stage,
                           pp_dtype_name(source->facts->dtype));
}

bool pp_builder_check_wire(pp_builder *builder, const pp_wire *wire, const char *argument) {
    if (!wire || wire->owner != builder) {
        return pp_builder_fail(builder, PP_ERROR_ARGUMENT, argument,
                               "a wire is null, or belongs to another builder");
    }
    if (!wire->has_indices) return true;
    return pp_builder_fail(builder, PP_ERROR_CHAIN, "indices",
                           "a pool with indices must be the chain's last stage");
}

bool pp_builder_admit(pp_builder *builder, const pp_wire *source) {
    if (!builder || builder->error.status != PP_OK) return false;
    if (!pp_builder_check_wire(builder, source, NULL)) return false;
    if (pp_as_operand(source)) {
        return pp_builder_fail(
            builder, PP_ERROR_CHAIN, NULL,
            "a stage reads a stream; a number or a param can only be an operand");
    }
    if (++builder->stage_count <= PP_MAX_STAGES) return true;
    return pp_builder_fail(builder, PP_ERROR_LIMIT, NULL, "a chain may have %d stages at most",
                           PP_MAX_STAGES);
}

bool pp_builder_admit_f32_or_f64(pp_builder *builder, const pp_wire *source, const char *stage) {
    if (!pp_builder_admit(builder, source)) return false;
    const pp_dtype dtype = source->facts->dtype;
    return dtype == PP_F32 || dtype == PP_F64 ||
           pp_builder_fail(builder, PP_ERROR_CHAIN, NULL,
                           "%s needs f32 or f64, and the stream is %s; put 'cast to=f32' before it",
                           stage, pp_dtype_name(dtype));
}

/* One side flows, and the other comes only at the end. */
static bool check_whole_signal(pp_builder *builder, const pp_node *source, const pp_node *operand) {
    const char *other_way = "";
    if (pp_timing_is_summary(operand->timing)) {
        if (builder->options.can_rewind && !builder->options.clocked) return true;
        other_way = "; or read the input twice, which needs a whole signal and no clock "
                    "(in C, the option can_rewind)";
    } else if (pp_timing_is_summary(source->timing)) {
        other_way = "; or swap the sides, as a summary may be the operand of a flowing stream";
    }
    return pp_builder_fail(
        builder, PP_ERROR_CHAIN, "operand",
        "one side comes from k=all, and so only at the end, which is too late to join the other; "
        "with pad=causal, k=all gives the running result, except of a median%s",
        other_way);
}

bool pp_builder_check_join(pp_builder *builder, const pp_node *source, const pp_node *operand) {
    if (source->facts->dtype != operand->facts->dtype) {
        return pp_builder_fail(
            builder, PP_ERROR_CHAIN, "operand",
            "the operand is %s and the stream is %s; cast one to the other's type",
            pp_dtype_name(operand->facts->dtype), pp_dtype_name(source->facts->dtype));
    }
    if (pp_timing_is_summary(source->timing) && pp_timing_is_summary(operand->timing)) return true;
    if (source->timing.only_at_end != operand->timing.only_at_end)
        return check_whole_signal(builder, source, operand);
    if (source->timing.stride == operand->timing.stride) return true;
    return pp_builder_fail(
        builder, PP_ERROR_CHAIN, "operand",
        "the operand has a total stride of %lld and the stream one of %lld; give "
        "both sides the same, as `repeat` does for the slower one",
        (long long)operand->timing.stride, (long long)source->timing.stride);
}

bool pp_builder_check_shapes(pp_builder *builder, const pp_facts *left, const pp_facts *right,
                             int axes, bool broadcasts) {
    if (left->rank != right->rank) {
        return pp_builder_fail(
            builder, PP_ERROR_CHAIN, "operand",
            "the operand's frames have %d axes and the stream's %d; both sides need as many, and "
            "'max k=1,all' in place of 'mono' keeps an axis of one cell, which suits any",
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
