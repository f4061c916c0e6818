#include "core/window.h"

#include "core/arithmetic.h"

void pp_window_pad(pp_window *window, pp_padding padding, int64_t length) {
    if (padding == PP_PADDING_EXPLICIT) return;
    if (padding == PP_PADDING_CAUSAL) {
        window->before = pp_max(window->span - window->stride, 0);
        window->after = 0;
        return;
    }
    const int64_t last_stride = length - (pp_ceil_div(length, window->stride) - 1) * window->stride;
    const int64_t total = pp_max(window->span - last_stride, 0);
    window->before = padding == PP_PADDING_SAME ? total / 2 : total - total / 2;
    /* This may be more than the last window uses, but it gives ceil(n / stride) windows for any n,
     * so only `before` can depend on the length. */
    window->after = window->span - 1 - window->before;
    window->ceil = false;
}

int64_t pp_window_count(const pp_window *window, int64_t length) {
    if (length == 0) return 0;
    const int64_t slack = length + window->before + window->after - window->span;
    if (!window->ceil) return pp_max(pp_floor_div(slack, window->stride) + 1, 0);
    const int64_t last = pp_ceil_div(slack, window->stride);
    return pp_max(last + (last * window->stride < length + window->before), 0);
}

int64_t pp_window_complete(const pp_window *window, int64_t arrived) {
    const int64_t slack = arrived + window->before - window->span;
    if (slack < 0) return 0;
    return (window->stride == 1 ? slack : slack / window->stride) + 1;
}

pp_taps pp_window_taps(const pp_window *window, int64_t index, int64_t low, int64_t high) {
    const int64_t start = index * window->stride - window->before;
    int64_t from = pp_max(low - start, 0);
    int64_t to = pp_min(high - start, window->span);
    if (window->dilation > 1) {
        from = pp_ceil_div(from, window->dilation);
        to = pp_ceil_div(to, window->dilation);
    }
    return (pp_taps){start + from * window->dilation, pp_max(to - from, 0)};
}

int64_t pp_window_divisor(const pp_window *window, int64_t index, int64_t length,
                          bool include_pad) {
    const int64_t low = include_pad ? -window->before : 0;
    const int64_t high = include_pad ? length + window->after : length;
    return pp_max(pp_window_taps(window, index, low, high).count, 1);
}
