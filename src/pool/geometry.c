#include "pool/geometry.h"

static bool resolve_count(pp_builder *builder, int64_t given, const char *argument,
                          int64_t *count) {
    *count = given ? given : 1;
    if (given >= 0 && given <= PP_MAX_COUNT) return true;
    return pp_builder_fail(builder, given < 0 ? PP_ERROR_CHAIN : PP_ERROR_LIMIT, argument,
                           "a %s must be from 1 to %d", argument, PP_MAX_COUNT);
}

static bool resolve_taps(pp_builder *builder, const pp_pool *pool, int axis, pp_window *window) {
    if (!resolve_count(builder, pool->kernel[axis], "kernel", &window->kernel) ||
        !resolve_count(builder, pool->stride[axis], "stride", &window->stride) ||
        !resolve_count(builder, pool->dilation[axis], "dilation", &window->dilation)) {
        return false;
    }
    if (window->kernel == 1) window->dilation = 1;
    window->span = (window->kernel - 1) * window->dilation + 1;
    if (window->span <= PP_MAX_COUNT) return true;
    return pp_builder_fail(builder, PP_ERROR_LIMIT, "dilation",
                           "the window spans %lld, past the limit of %d", (long long)window->span,
                           PP_MAX_COUNT);
}

static bool resolve_padding(pp_builder *builder, const pp_pool *pool, int axis, pp_window *window) {
    window->before = pool->before[axis];
    window->after = pool->after[axis];
    window->ceil = pool->ceil;
    if ((unsigned)pool->padding[axis] > PP_PADDING_SAME_LOWER ||
        (pool->padding[axis] != PP_PADDING_EXPLICIT && (window->before || window->after))) {
        return pp_builder_fail(builder, PP_ERROR_ARGUMENT, "pad",
                               "an axis takes either a kind of padding or amounts of it");
    }
    if (pp_min(window->before, window->after) >= 0 &&
        pp_max(window->before, window->after) < window->span)
        return true;
    return pp_builder_fail(
        builder, PP_ERROR_CHAIN, "pad",
        "the window spans %lld on axis %d, so each side's padding must be from 0 to %lld%s",
        (long long)window->span, axis, (long long)window->span - 1,
        axis ? "" : "; the pad stage adds any amount");
}

/* `same` puts most in front when the last stride has one frame, and least when it is full. */
static bool pad_time(pp_builder *builder, const pp_facts *input, const pp_pool *pool,
                     pp_window *window, bool *needs_length) {
    pp_window least = *window;
    pp_window_pad(&least, pool->padding[0], window->stride);
    pp_window_pad(window, pool->padding[0], 1);
    if (least.before == window->before) return true;
    if (input->has_length) {
        pp_window_pad(window, pool->padding[0], input->length);
        return *needs_length = true;
    }
    return pp_builder_fail(
        builder, PP_ERROR_CHAIN, "pad",
        "this padding depends on the stream's length, which is not known; give the "
        "length, or explicit padding from pad=%lld:%lld to pad=%lld:%lld",
        (long long)least.before, (long long)least.after, (long long)window->before,
        (long long)window->after);
}

bool pp_fit_window(pp_builder *builder, const pp_facts *input, const pp_pool *pool, int axis,
                   pp_window *window, bool *needs_length) {
    if (!resolve_taps(builder, pool, axis, window) || !resolve_padding(builder, pool, axis, window))
        return false;
    if (axis == 0) return pad_time(builder, input, pool, window, needs_length);
    const int64_t length = input->shape[axis - 1];
    pp_window_pad(window, pool->padding[axis], length);
    if (pp_window_count(window, length) > 0) return true;
    return pp_builder_fail(builder, PP_ERROR_CHAIN, "kernel",
                           "the window spans %lld on axis %d, which has only %lld cells; use a "
                           "smaller one, or padding",
                           (long long)window->span, axis, (long long)length);
}
