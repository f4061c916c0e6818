/* The maps, joins and followers. */
#include "chain/options.h"
#include "chain/stages.h"
#include "pulsepool/stages.h"

static const double default_floor = 1e-10;

static const pp_wire *build_abs(const pp_call *call) {
    return pp_add_abs(call->builder, call->source);
}

static const pp_wire *build_square(const pp_call *call) {
    return pp_add_square(call->builder, call->source);
}

static const pp_wire *build_sqrt(const pp_call *call) {
    return pp_add_sqrt(call->builder, call->source);
}

static const pp_wire *build_pow(const pp_call *call) {
    return pp_add_pow_with(call->builder, call->source, operand(call, "p"));
}

static const pp_wire *build_exp(const pp_call *call) {
    return pp_add_exp(call->builder, call->source);
}

static const pp_wire *build_log(const pp_call *call) {
    return pp_add_log(call->builder, call->source, number_or(call, "floor", default_floor));
}

static const pp_wire *build_db(const pp_call *call) {
    return pp_add_db(call->builder, call->source, number_or(call, "floor", default_floor),
                     has(call, "amplitude"));
}

static const pp_wire *build_clamp(const pp_call *call) {
    const pp_wire *min = operand(call, "min");
    const pp_wire *max = operand(call, "max");
    return pp_add_clamp(call->builder, call->source, min, max);
}

static const pp_wire *build_cast(const pp_call *call) {
    return pp_add_cast(call->builder, call->source, pp_value_dtype(call, pp_call_find(call, "to")));
}

static const pp_wire *build_join(const pp_call *call) {
    return pp_add_join(call->builder, call->source, (pp_join_op)call->syntax->op,
                       operand(call, "operand"));
}

static const pp_wire *build_where(const pp_call *call) {
    const pp_wire *condition = operand(call, "operand");
    return pp_add_where(call->builder, call->source, condition, operand(call, "else"));
}

/* A name, or else the factor that a number or a duration gives. NULL if it was not typed. */
static const pp_wire *factor(const pp_call *call, const char *name) {
    const pp_argument *argument = pp_call_find(call, name);
    if (!argument || pp_word_is_name(argument->value)) return pp_value_operand(call, argument);
    return pp_add_number(call->builder, pp_value_factor(call, argument));
}

static const pp_wire *build_smooth(const pp_call *call) {
    const pp_argument *init = pp_call_find(call, "init");
    pp_smooth smooth = {.starts_at_first = init && pp_word_is(init->value, "first")};
    smooth.up = factor(call, "up");
    smooth.down = factor(call, "down");
    if (init && !smooth.starts_at_first) smooth.init = pp_value_number_or(call, init, ", or first");
    return pp_add_smooth_with(call->builder, call->source, &smooth);
}

static const pp_wire *build_decay(const pp_call *call) {
    return pp_add_decay_with(call->builder, call->source, operand(call, "by"));
}

static const pp_wire *timer_frames(const pp_call *call) {
    if (pp_word_is_name(pp_call_find(call, "for")->value)) return operand(call, "for");
    return pp_add_number(call->builder, (double)count_or(call, "for", PP_COUNT_IN_TIME, 0));
}

static const pp_wire *build_hold(const pp_call *call) {
    return pp_add_hold(call->builder, call->source, timer_frames(call));
}

static const pp_wire *build_debounce(const pp_call *call) {
    return pp_add_debounce(call->builder, call->source, timer_frames(call));
}

#define JOIN(join_op) .build = build_join, .op = (join_op), .example = "0.5", .has_operand = true

const pp_syntax pp_pointwise_stages[] = {
    {"abs", .build = build_abs},
    {"square", .build = build_square},
    {"sqrt", .build = build_sqrt},
    {"pow", .build = build_pow, .example = "p=0.5", .options = {"p"}},
    {"exp", .build = build_exp},
    {"log", .build = build_log, .options = {"floor"}},
    {"db", .build = build_db, .options = {"floor"}, .flags = {"amplitude"}},
    {"clamp", .build = build_clamp, .options = {"min", "max"}},
    {"cast", .build = build_cast, .example = "to=f32", .options = {"to"}},
    {"add", JOIN(PP_JOIN_ADD)},
    {"sub", JOIN(PP_JOIN_SUB)},
    {"absdiff", JOIN(PP_JOIN_ABSDIFF)},
    {"mul", JOIN(PP_JOIN_MUL)},
    {"div", JOIN(PP_JOIN_DIV)},
    {"eq", JOIN(PP_JOIN_EQ)},
    {"gt", JOIN(PP_JOIN_GT)},
    {"ge", JOIN(PP_JOIN_GE)},
    {"lt", JOIN(PP_JOIN_LT)},
    {"le", JOIN(PP_JOIN_LE)},
    {"maximum", JOIN(PP_JOIN_MAXIMUM)},
    {"minimum", JOIN(PP_JOIN_MINIMUM)},
    {"where", .build = build_where, .example = "in", .options = {"else"}, .has_operand = true},
    {"smooth", .build = build_smooth, .example = "up=0.1", .options = {"up", "down", "init"}},
    {"decay", .build = build_decay, .example = "by=0.99", .options = {"by"}},
    {"hold", .build = build_hold, .example = "for=100ms", .options = {"for"}},
    {"debounce", .build = build_debounce, .example = "for=100ms", .options = {"for"}},
    {.name = NULL},
};
