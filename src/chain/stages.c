#include "chain/stages.h"

#include "chain/options.h"
#include "chain/window.h"
#include "pulsepool/stages.h"

#include <math.h>

static const double default_floor = 1e-10;

static const pp_wire *operand(const pp_call *call, const char *name) {
    return pp_value_operand(call, pp_call_find(call, name));
}

static const pp_wire *build_pool(const pp_call *call) {
    pp_pool pool = {.op = (pp_pool_op)call->syntax->op,
                    .ceil = has(call, "ceil"),
                    .include_pad = has(call, "include_pad"),
                    .indices = has(call, "indices"),
                    .skipnan = has(call, "skipnan")};
    pp_call_read_window(call, &pool);
    pool.p = positive_or_unset(call, "p", "1 or 2");
    pool.q = number_or(call, "q", 0);
    if (pool.op == PP_POOL_QUANTILE && !has(call, "q")) {
        pp_report_word(call->report, PP_ERROR_CHAIN, "q", call->word,
                       "this stage needs q=, from 0 to 1, as in 'quantile q=0.9 k=31'");
    }
    pool.ddof = count_or(call, "ddof", 0, 0);
    pool.min_count = count_or(call, "min_count", 0, 0);
    if (has(call, "min_count") && pool.min_count == 0) pool.min_count = PP_NO_MIN_COUNT;
    return pp_add_pool(call->builder, call->source, &pool);
}

static const pp_wire *build_pad(const pp_call *call) {
    static const char *const modes[] = {
        [PP_PAD_CONSTANT] = "constant", [PP_PAD_EDGE] = "edge", [PP_PAD_REFLECT] = "reflect"};
    const pp_argument *mode = pp_call_find(call, "mode"), *value = pp_call_find(call, "value");
    pp_pad pad = {0};
    pad.before = count_or(call, "before", PP_COUNT_IN_TIME, 0);
    pad.after = count_or(call, "after", PP_COUNT_IN_TIME, 0);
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
    return pp_add_pow(call->builder, call->source, number_or(call, "p", 1));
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
    const char *names[PP_U64 - PP_F16 + 1];
    for (int i = 0; i < COUNT_OF(names); i++)
        names[i] = pp_dtype_name((pp_dtype)(PP_F16 + i));
    const int chosen = pp_value_choice(call, pp_call_find(call, "to"), names, COUNT_OF(names));
    return pp_add_cast(call->builder, call->source, (pp_dtype)(PP_F16 + chosen));
}

static const pp_wire *build_slice(const pp_call *call) {
    const int64_t from = count_or(call, "from", 0, 0);
    const int64_t to = count_or(call, "to", PP_COUNT_OR_ALL, PP_ALL);
    return pp_add_slice(call->builder, call->source, from, to);
}

static const pp_wire *build_join(const pp_call *call) {
    return pp_add_join(call->builder, call->source, (pp_join_op)call->syntax->op,
                       operand(call, "operand"));
}

static const pp_wire *build_concat(const pp_call *call) {
    return pp_add_concat(call->builder, call->source, operand(call, "operand"));
}

static const pp_wire *build_smooth(const pp_call *call) {
    const double up = pp_value_factor(call, pp_call_find(call, "up"));
    const double down = has(call, "down") ? pp_value_factor(call, pp_call_find(call, "down")) : up;
    return pp_add_smooth(call->builder, call->source, up, down, number_or(call, "init", 0));
}

static const pp_wire *build_decay(const pp_call *call) {
    return pp_add_decay(call->builder, call->source, number_or(call, "by", 1));
}

#define POOL(pool_op) .build = build_pool, .op = (pool_op), .example = "k=3"
#define WINDOW "kernel", "stride", "dilation", "pad", "min_count"
#define WINDOW_FLAGS "ceil", "skipnan"
#define JOIN(join_op) .build = build_join, .op = (join_op), .example = "0.5", .has_operand = true

static const pp_syntax stages[] = {
    {"max", POOL(PP_POOL_MAX), .options = {WINDOW}, .flags = {WINDOW_FLAGS, "indices"}},
    {"min", POOL(PP_POOL_MIN), .options = {WINDOW}, .flags = {WINDOW_FLAGS, "indices"}},
    {"sum", POOL(PP_POOL_SUM), .options = {WINDOW}, .flags = {WINDOW_FLAGS}},
    {"avg", POOL(PP_POOL_AVG), .options = {WINDOW}, .flags = {WINDOW_FLAGS, "include_pad"}},
    {"rms", POOL(PP_POOL_RMS), .options = {WINDOW}, .flags = {WINDOW_FLAGS, "include_pad"}},
    {"lp", POOL(PP_POOL_LP), .options = {WINDOW, "p"}, .flags = {WINDOW_FLAGS}},
    {"median", POOL(PP_POOL_MEDIAN), .options = {WINDOW}, .flags = {WINDOW_FLAGS}},
    {"quantile", POOL(PP_POOL_QUANTILE), .options = {WINDOW, "q"}, .flags = {WINDOW_FLAGS}},
    {"var", POOL(PP_POOL_VAR), .options = {WINDOW, "ddof"}, .flags = {WINDOW_FLAGS}},
    {"std", POOL(PP_POOL_STD), .options = {WINDOW, "ddof"}, .flags = {WINDOW_FLAGS}},
    {"pad", .build = build_pad, .options = {"before", "after", "mode", "value"}},
    {"delay", .build = build_delay, .example = "n=3", .options = {"n"}},
    {"skip", .build = build_skip, .example = "n=3", .options = {"n"}},
    {"repeat", .build = build_repeat, .options = {"n"}},
    {"abs", .build = build_abs},
    {"square", .build = build_square},
    {"sqrt", .build = build_sqrt},
    {"pow", .build = build_pow, .example = "p=0.5", .options = {"p"}},
    {"log", .build = build_log, .options = {"floor"}},
    {"db", .build = build_db, .options = {"floor"}, .flags = {"amplitude"}},
    {"clamp", .build = build_clamp, .options = {"min", "max"}},
    {"cast", .build = build_cast, .example = "to=f32", .options = {"to"}},
    {"slice", .build = build_slice, .options = {"from", "to"}},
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
    {"concat", .build = build_concat, .example = "in", .has_operand = true},
    {"smooth", .build = build_smooth, .example = "up=0.1", .options = {"up", "down", "init"}},
    {"decay", .build = build_decay, .example = "by=0.99", .options = {"by"}},
    {NULL},
};

static const pp_syntax *const tables[] = {stages, pp_spectral_stages};

const pp_syntax *pp_syntax_find(pp_word name) {
    for (int i = 0; i < COUNT_OF(tables); i++)
        for (const pp_syntax *row = tables[i]; row->name; row++)
            if (pp_word_is(name, row->name)) return row;
    return NULL;
}

void pp_syntax_suggest(pp_spelling *spelling) {
    for (int i = 0; i < COUNT_OF(tables); i++)
        for (const pp_syntax *row = tables[i]; row->name; row++)
            pp_spelling_list(spelling, row->name, "");
}
