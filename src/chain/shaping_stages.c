/* The stages that add, drop or rearrange frames and cells. */
#include "chain/options.h"
#include "chain/stages.h"
#include "pulsepool/pool.h"
#include "pulsepool/stages.h"

static const pp_wire *build_pad(const pp_call *call) {
    static const char *const modes[] = {[PP_PAD_CONSTANT] = "constant",
                                        [PP_PAD_EDGE] = "edge",
                                        [PP_PAD_REFLECT] = "reflect",
                                        [PP_PAD_SYMMETRIC] = "symmetric"};
    const pp_argument *mode = pp_call_find(call, "mode"), *value = pp_call_find(call, "value");
    pp_pad pad = {.axis = axis_or(call, 0)};
    pad.before = count_or(call, "before", pad.axis ? 0 : PP_COUNT_IN_TIME, 0);
    pad.after = count_or(call, "after", pad.axis ? 0 : PP_COUNT_IN_TIME, 0);
    if (mode) pad.mode = (pp_pad_mode)pp_value_choice(call, mode, modes, COUNT_OF(modes));
    if (value) pad.value = pp_value_number(call, value);
    if (value && pad.mode != PP_PAD_CONSTANT)
        PP_CALL_REFUSE(call, value, "only mode=constant takes a value; remove one of the two");
    return pp_add_pad(call->builder, call->source, &pad);
}

static const pp_wire *build_delay(const pp_call *call) {
    return pp_add_delay(call->builder, call->source, count_or(call, "n", PP_COUNT_IN_TIME, 0));
}

static const pp_wire *build_skip(const pp_call *call) {
    return pp_add_skip(call->builder, call->source, count_or(call, "n", PP_COUNT_IN_TIME, 0));
}

static const pp_wire *build_repeat(const pp_call *call) {
    return pp_add_repeat(call->builder, call->source, count_or(call, "n", PP_COUNT_POSITIVE, 0));
}

static const pp_wire *build_slice(const pp_call *call) {
    const int64_t axis = axis_or(call, -1);
    const int64_t from = count_or(call, "from", 0, 0);
    const int64_t to = count_or(call, "to", PP_COUNT_OR_ALL, PP_ALL);
    return pp_add_slice_axis(call->builder, call->source, axis, from, to);
}

static const pp_wire *build_concat(const pp_call *call) {
    const pp_wire *other = operand(call, "operand");
    return pp_add_concat_axis(call->builder, call->source, axis_or(call, -1), other);
}

static const pp_wire *build_mono(const pp_call *call) {
    return pp_add_mono(call->builder, call->source);
}

const pp_syntax pp_shaping_stages[] = {
    {"pad", .build = build_pad, .options = {"before", "after", "mode", "value", "axis"}},
    {"delay", .build = build_delay, .example = "n=3", .options = {"n"}},
    {"skip", .build = build_skip, .example = "n=3", .options = {"n"}},
    {"repeat", .build = build_repeat, .options = {"n"}},
    {"slice", .build = build_slice, .options = {"from", "to", "axis"}},
    {"concat", .build = build_concat, .example = "in", .options = {"axis"}, .has_operand = true},
    {"mono", .build = build_mono},
    {.name = NULL},
};
