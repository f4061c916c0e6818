/* Random pools that fit their source. */
#include "oracle/generate.h"

pp_pool unit_pool(pp_pool_op op) {
    pp_pool pool = {.op = op};
    for (int axis = 0; axis < PP_MAX_AXES; axis++)
        pool.kernel[axis] = pool.stride[axis] = pool.dilation[axis] = 1;
    return pool;
}

/* Strides below, at and above the kernel, that share a factor with it or do not. */
static int64_t draw_stride(struct dice *dice, int64_t taps, int64_t most) {
    int64_t stride = 1;
    switch (roll(dice, 0, 9)) {
    case 0: stride = taps; break;
    case 1: stride = taps + roll(dice, -1, 7); break;
    case 2: stride = taps / roll(dice, 2, 8); break;
    case 3: stride = roll(dice, 2, 3); break;
    case 4:
    case 5: stride = roll_size(dice, 1, most); break;
    default: break;
    }
    return stride >= 1 && stride <= most ? stride : 1;
}

static void draw_padding(struct dice *dice, pp_pool *pool, int axis) {
    int64_t most = (pool->kernel[axis] - 1) * pool->dilation[axis];
    switch (roll(dice, 0, 7)) {
    case 0: pool->padding[axis] = PP_PADDING_CAUSAL; break;
    case 1: pool->padding[axis] = PP_PADDING_SAME; break;
    case 2: pool->padding[axis] = PP_PADDING_SAME_LOWER; break;
    case 3: pool->before[axis] = pool->after[axis] = chance(dice, 50) ? most / 2 : most; break;
    case 4:
    case 5:
        pool->before[axis] = roll(dice, 0, most);
        pool->after[axis] = roll(dice, 0, most);
        break;
    default: break;
    }
}

static void draw_window(struct dice *dice, pp_pool *pool, int axis, int64_t least_taps,
                        int64_t most_taps, int64_t most_stride) {
    int64_t taps = roll_size(dice, least_taps, most_taps);
    if (taps == 1) taps = roll(dice, 1, smaller(most_taps, 4));
    int64_t stride = draw_stride(dice, taps, most_stride);
    if (stride <= taps && chance(dice, 25)) taps -= taps % stride;
    pool->kernel[axis] = taps;
    pool->stride[axis] = stride;
    if (chance(dice, 25)) pool->dilation[axis] = roll_size(dice, 2, larger(most_taps / taps, 3));
    draw_padding(dice, pool, axis);
}

static void draw_frame_axis(struct dice *dice, const struct scope *scope, pp_pool *pool, int axis,
                            int64_t length) {
    if (chance(dice, scope->whole_axis_percent)) {
        pool->kernel[axis] = PP_ALL;
        return;
    }
    if (chance(dice, 35)) return;
    int64_t most_taps = smaller(larger(scope->most_frame_taps, 3), length + 2);
    draw_window(dice, pool, axis, 1, most_taps, most_taps + 2);
    if (windows_on_axis(pool, axis, length).count > 0) return;
    pool->before[axis] = pool->after[axis] = 0;
    pool->padding[axis] = PP_PADDING_SAME;
}

/* The downscale of an image: windows that tile every axis but, perhaps, the last. */
static void draw_tiles(struct dice *dice, pp_pool *pool, const wire_form *source) {
    int64_t size = PICK(dice, int64_t, 2, 2, 2, 3, 4);
    int last = source->axes > 3 ? source->axes - 2 : source->axes - 1;
    for (int axis = chance(dice, 50); axis <= last; axis++)
        if (axis == 0 || source->extent[axis] >= size)
            pool->kernel[axis] = pool->stride[axis] = size;
}

static pp_pool draw_operation(struct dice *dice, const struct scope *scope,
                              const wire_form *source) {
    pool_kind kind = scope->pool_kind;
    if (kind == POOLS_ANY && !scope->sums_only && !scope->indices_only && chance(dice, 20))
        kind = (pool_kind)roll(dice, POOLS_QUANTILES, POOLS_WITH_GAPS);
    pp_pool_op last_op = is_float(source->dtype) ? PP_POOL_LP : PP_POOL_AVG;
    if (scope->indices_only) last_op = PP_POOL_MIN;
    pp_pool pool =
        unit_pool((pp_pool_op)roll(dice, scope->sums_only ? PP_POOL_SUM : PP_POOL_MAX, last_op));
    if (kind == POOLS_QUANTILES) pool.op = chance(dice, 60) ? PP_POOL_MEDIAN : PP_POOL_QUANTILE;
    if (kind == POOLS_SPREADS && is_float(source->dtype))
        pool.op = chance(dice, 50) ? PP_POOL_VAR : PP_POOL_STD;
    if (pool.op == PP_POOL_LP) pool.p = PICK(dice, double, 2, 1, 3, 1.5, 0.5);
    if (pool.op == PP_POOL_QUANTILE) pool.q = PICK(dice, double, 0, 1, 0.1, 0.25, 0.9, 0.999);
    if (pool.op >= PP_POOL_VAR) pool.ddof = PICK(dice, int64_t, 0, 0, 1, 3);
    if (is_float(source->dtype) &&
        (kind == POOLS_WITH_GAPS || (kind != POOLS_ANY && chance(dice, 40)))) {
        pool.skipnan = chance(dice, 75);
        pool.min_count = PICK(dice, int64_t, 0, 0, PP_NO_MIN_COUNT, 2, 3, 6);
    } else {
        pool.include_pad = (pool.op == PP_POOL_AVG || pool.op == PP_POOL_RMS) && chance(dice, 40);
    }
    return pool;
}

pp_pool draw_pool(struct dice *dice, const struct scope *scope, const wire_form *source) {
    pp_pool pool = draw_operation(dice, scope, source);
    pool.ceil = chance(dice, 30);

    if (source->axes > 2 && source->stride == 1 && !scope->least_taps && chance(dice, 15)) {
        draw_tiles(dice, &pool, source);
        return pool;
    }
    if (chance(dice, scope->whole_axis_percent)) {
        pool.kernel[0] = PP_ALL;
        if (!pool_ranks(&pool) && chance(dice, 60)) pool.padding[0] = PP_PADDING_CAUSAL;
        if (pool.padding[0] == PP_PADDING_CAUSAL) pool.include_pad = false;
    } else {
        int64_t most_stride = scope->most_stride ? scope->most_stride : 3;
        draw_window(dice, &pool, 0, larger(scope->least_taps, 1), larger(scope->most_taps, 3),
                    larger(most_stride / source->stride, 1));
    }
    if (scope->most_frame_taps > 0 || (!scope->time_only && chance(dice, 25)))
        for (int axis = 1; axis < source->axes; axis++)
            draw_frame_axis(dice, scope, &pool, axis, source->extent[axis]);
    return pool;
}
