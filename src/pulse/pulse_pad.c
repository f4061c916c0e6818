#include "pulse/pulse_pad.h"

#include "core/arithmetic.h"

pp_pulse_pad pp_pulse_pad_plan(const pp_window *window, bool include_pad) {
    return (pp_pulse_pad){*window, include_pad,
                          include_pad ? 0 : pp_ceil_div(window->before, window->stride)};
}

int64_t pp_pulse_pad_wait(const pp_pulse_pad *pad) {
    return pad->window.span - 1 - pad->window.before;
}

int64_t pp_pulse_pad_tail(const pp_pulse_pad *pad, int64_t length) {
    const int64_t windows = pp_window_count(&pad->window, length);
    if (windows == 0) return 0;
    return pp_max((windows - 1) * pad->window.stride + pp_pulse_pad_wait(pad) + 1 - length, 0);
}

int64_t pp_pulse_pad_divisor(const pp_pulse_pad *pad, int64_t index, int64_t length) {
    return pp_window_divisor(&pad->window, index, pp_min(length, PP_MAX_POSITION),
                             pad->include_pad);
}
