#include "pool/spec.h"

#include <math.h>

#include "pool/geometry.h"

const char *pp_pool_op_name(pp_pool_op op) {
    static const char *const names[] = {"",   "max",    "min",      "sum", "avg", "rms",
                                        "lp", "median", "quantile", "var", "std"};
    return names[op];
}

/* A macro, so that a build without messages holds none of the text. */
#define refuse(builder, argument, message)                                                         \
    pp_builder_fail(builder, PP_ERROR_CHAIN, argument, message)

static bool check_operation(pp_builder *builder, const pp_node *source, const pp_pool *pool) {
    if (pool->op < PP_POOL_MAX || pool->op > PP_POOL_STD) {
        return pp_builder_fail(builder, PP_ERROR_ARGUMENT, NULL,
                               "%d is no pool; use one such as PP_POOL_MAX", (int)pool->op);
    }
    if (pool->op >= PP_POOL_RMS && !pp_asks_for_quantile(pool->op) &&
        !pp_builder_check_float(builder, source, pp_pool_op_name(pool->op)))
        return false;
    if (pool->indices && pool->op > PP_POOL_MIN)
        return refuse(builder, "indices", "only max and min give indices");
    if (pool->include_pad && pool->op != PP_POOL_AVG && pool->op != PP_POOL_RMS) {
        return refuse(builder, "include_pad",
                      "only avg and rms have a divisor for padding to count in");
    }
    if (pool->p != 0 && pool->op != PP_POOL_LP) return refuse(builder, "p", "only lp takes a p");
    return (pool->p >= 0 && isfinite(pool->p)) ||
           refuse(builder, "p", "lp needs a finite p above 0");
}

static bool check_statistic(pp_builder *builder, const pp_pool *pool) {
    if (pool->q != 0 && pool->op != PP_POOL_QUANTILE)
        return refuse(builder, "q", "only quantile takes a q");
    if (!(pool->q >= 0 && pool->q <= 1))
        return refuse(builder, "q",
                      "q is a fraction from 0 to 1, as q=0.9 for the 90th percentile");
    if (pool->ddof != 0 && !pp_asks_for_spread(pool->op))
        return refuse(builder, "ddof", "only var and std take a ddof");
    return pool->ddof >= 0 || refuse(builder, "ddof", "ddof must not be negative");
}

static bool check_gaps(pp_builder *builder, const pp_node *source, const pp_pool *pool) {
    if (!pool->skipnan && pool->min_count == 0) return true;
    const char *option = pool->skipnan ? "skipnan" : "min_count";
    if (pool->min_count < PP_NO_MIN_COUNT)
        return refuse(builder, "min_count", "min_count must not be negative");
    if (!pp_is_float(source->facts->dtype)) {
        return pp_builder_fail(builder, PP_ERROR_CHAIN, option,
                               "%s needs floats, as %s has no NaN; put 'cast to=f32' first", option,
                               pp_dtype_name(source->facts->dtype));
    }
    return !(pool->include_pad || pool->indices) ||
           pp_builder_fail(builder, PP_ERROR_CHAIN, option,
                           "%s does not go with %s; remove one of the two", option,
                           pool->indices ? "indices" : "include_pad");
}

/* The first option that says anything about `axis`, the kernel aside; NULL if none does. */
static const char *option_on(const pp_pool *pool, int axis, pp_padding allowed) {
    if (pool->stride[axis] != 0 && pool->stride[axis] != 1) return "stride";
    if (pool->dilation[axis] != 0 && pool->dilation[axis] != 1) return "dilation";
    const bool pads = pool->padding[axis] != PP_PADDING_EXPLICIT && pool->padding[axis] != allowed;
    return pads || pool->before[axis] || pool->after[axis] ? "pad" : NULL;
}

static bool check_absent_axis(pp_builder *builder, const pp_pool *pool, int axis, int rank) {
    const bool has_taps =
        pool->kernel[axis] != 0 && pool->kernel[axis] != 1 && pool->kernel[axis] != PP_ALL;
    const char *option = has_taps ? "kernel" : option_on(pool, axis, PP_PADDING_EXPLICIT);
    return !option || pp_builder_fail(builder, PP_ERROR_CHAIN, option,
                                      "the stream has only %d axes, time included", rank + 1);
}

static bool resolve_whole_axis(pp_builder *builder, const pp_pool *pool, pp_pool_spec *spec,
                               int axis, int64_t length) {
    const char *option = option_on(pool, axis, axis ? PP_PADDING_EXPLICIT : PP_PADDING_CAUSAL);
    if (option)
        return refuse(
            builder, option,
            "an axis with k=all takes no stride, dilation or padding, except pad=causal in time");
    pp_window *window = &spec->windows[axis];
    window->kernel = window->span = axis ? length : 1;
    window->stride = window->dilation = 1;
    if (axis) return true;
    const bool running = pool->padding[0] == PP_PADDING_CAUSAL;
    spec->extent = running ? PP_TIME_CUMULATIVE : PP_TIME_GLOBAL;
    return !(running && pool->include_pad) ||
           refuse(builder, "include_pad", "a running k=all has no padding to count");
}

static bool check_built(pp_builder *builder, const pp_pool *pool, const pp_pool_spec *spec,
                        int rank) {
    const char *part = NULL;
    if (!PP_WITH_INDICES && pool->indices) part = "indices";
    if (!PP_WITH_TOTALS && spec->extent != PP_TIME_WINDOW) part = "totals";
    if (!PP_WITH_LP && pool->op == PP_POOL_LP) part = "lp";
    if (!PP_WITH_QUANTILES && pp_asks_for_quantile(pool->op)) part = "quantiles";
    if (!PP_WITH_SPREADS && pp_asks_for_spread(pool->op)) part = "spreads";
    if (!PP_WITH_GAPS && (pool->skipnan || pool->min_count)) part = "gaps";
    for (int axis = 1; !PP_WITH_FRAME_POOLS && axis <= rank; axis++) {
        if (pp_is_pooled(&spec->windows[axis])) part = "frame_pools";
    }
    return !part || pp_builder_fail(builder, PP_ERROR_UNSUPPORTED, NULL,
                                    "this build leaves out %s, through PULSEPOOL_WITHOUT", part);
}

/* Without include_pad, a divisor counts real cells, and a frame has few enough of those. */
static bool check_divisor(pp_builder *builder, const pp_pool *pool, const pp_pool_spec *spec,
                          int rank) {
    int64_t taps = 1;
    for (int axis = 1; PP_WITH_FRAME_POOLS && pool->include_pad && axis <= rank; axis++)
        taps = pp_times(taps, spec->windows[axis].kernel);
    return taps <= PP_MAX_COUNT ||
           pp_builder_fail(
               builder, PP_ERROR_LIMIT, "kernel",
               "with include_pad, a window may have %d taps at most on the frame's axes together",
               PP_MAX_COUNT);
}

pp_dtype pp_sum_dtype(pp_dtype cells, int64_t taps, bool endless) {
    if (pp_is_float(cells)) return cells == PP_F64 || endless ? PP_F64 : PP_F32;
    const size_t bits = 8 * pp_dtype_bytes(cells);
    if (bits == 64) return PP_F64;
    const int64_t largest =
        pp_is_signed(cells) ? INT64_C(1) << (bits - 1) : (INT64_C(1) << bits) - 1;
    const int64_t bound = pp_times(largest, taps);
    if (!endless && bound <= INT32_MAX && bits < 32)
        return bound > INT16_MAX || bits == 16 ? PP_I32 : PP_I16;
    /* i64 lanes have no vector kernels, and divide a cell at a time. */
    const bool suits_f64 = !endless && pp_is_exact_in_f64(cells, taps);
    return suits_f64 || bound == INT64_MAX ? PP_F64 : PP_I64;
}

static pp_accumulator_id choose_accumulator(const pp_builder *builder, const pp_pool_spec *spec,
                                            int64_t frame_cells) {
    if (PP_WITH_INDICES && spec->indices) {
        /* Keys serve if a window's cells leave half their places free: see indices.h. */
        const int64_t cells = pp_times(spec->windows[0].span + 1, frame_cells);
        const bool fits =
            pp_dtype_bytes(spec->dtype) <= 4 && cells <= pp_argmax_places(builder) / 2;
        return fits ? PP_ARGMAX_KEY : PP_ARGMAX_PAIR;
    }
    if (pp_is_spread(spec->op)) return PP_MOMENTS;
    /* A root of a small order magnifies the sum's error, and a large power overflows early. */
    if (spec->op == PP_POOL_LP && spec->p != 1 && spec->p != 2) return PP_SUM_F64;
    if (spec->op != PP_POOL_MAX && spec->op != PP_POOL_MIN) {
        const bool endless = spec->extent != PP_TIME_WINDOW;
        return pp_accumulator_for(pp_sum_dtype(spec->dtype, spec->taps, endless), PP_COMBINE_SUM);
    }
    return pp_accumulator_for(spec->dtype == PP_F16 ? PP_F32 : spec->dtype,
                              spec->op == PP_POOL_MAX ? PP_COMBINE_MAX : PP_COMBINE_MIN);
}

static bool resolve(pp_builder *builder, const pp_node *source, const pp_pool *pool,
                    pp_pool_spec *spec) {
    const pp_facts *input = source->facts;
    bool fits = check_operation(builder, source, pool) && check_statistic(builder, pool) &&
                check_gaps(builder, source, pool);
    for (int axis = 0; fits && axis < PP_MAX_AXES; axis++) {
        if (axis > input->rank) {
            fits = check_absent_axis(builder, pool, axis, input->rank);
        } else if (pool->kernel[axis] == PP_ALL) {
            fits = resolve_whole_axis(builder, pool, spec, axis, axis ? input->shape[axis - 1] : 0);
        } else {
            fits = pp_fit_window(builder, input, pool, axis, &spec->windows[axis],
                                 &spec->needs_length);
        }
    }
    if (!fits || !check_divisor(builder, pool, spec, input->rank) ||
        !check_built(builder, pool, spec, input->rank))
        return false;
    spec->op = pool->op;
    spec->dtype = input->dtype;
    spec->include_pad = pool->include_pad;
    spec->indices = pool->indices;
    spec->p = pool->p == 0 ? 2 : pool->p;
    if (pp_is_quantile(pool->op)) spec->q = pool->op == PP_POOL_MEDIAN ? 0.5 : pool->q;
    if (pp_is_spread(pool->op)) spec->ddof = pool->ddof;
    spec->skipnan = pool->skipnan;
    spec->min_count = pool->min_count ? pp_max(pool->min_count, 0) : pool->skipnan;
    spec->taps = 1;
    for (int axis = 0; axis <= input->rank; axis++) {
        if (pp_is_pooled(&spec->windows[axis])) spec->pooled_axes++;
        spec->taps = pp_times(spec->taps, spec->windows[axis].kernel);
    }
    spec->accumulator = (unsigned char)choose_accumulator(builder, spec, input->frame_cells);
    return true;
}

const pp_node *pp_pool_node_add(pp_builder *builder, const pp_operation *operation,
                                const pp_node *source, const pp_pool *pool) {
    pp_pool_node *added = source ? pp_pool_node_open(builder, operation, source) : NULL;
    if (!added) return NULL;
    pp_pool_spec *spec = (pp_pool_spec *)(added + 1);
    if (!resolve(builder, source, pool, spec)) return NULL;

    pp_node *node = &added->node;
    pp_facts *facts = node->facts;
    node->name = pp_pool_op_name(spec->op);
    node->has_indices = spec->indices;
    node->needs_length = spec->needs_length;
    for (int axis = 1; axis <= facts->rank; axis++)
        pp_slide_frame_axis(facts, axis, &spec->windows[axis]);
    if (spec->extent == PP_TIME_GLOBAL) {
        facts->length = facts->length > 0;
        node->timing = pp_timing_after_total(node->timing);
    } else {
        pp_node_slide(node, &spec->windows[0]);
    }
    return pp_node_close(builder, node);
}

void pp_describe_pool_axis(const pp_pool_spec *spec, int axis, pp_stage_info *info) {
    pp_describe_window(&spec->windows[axis], axis, info);
    if (axis == 0 && spec->extent != PP_TIME_WINDOW) info->kernel = PP_ALL;
}
