/* The pools. */
#include "chain/options.h"
#include "chain/stages.h"
#include "chain/window.h"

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

#define POOL(pool_op) .build = build_pool, .op = (pool_op), .example = "k=3"
#define WINDOW "kernel", "stride", "dilation", "pad", "min_count"
#define WINDOW_FLAGS "ceil", "skipnan"

const pp_syntax pp_pool_stages[] = {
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
    {.name = NULL},
};
