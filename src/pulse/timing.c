#include "pulse/timing.h"

#include "core/arithmetic.h"
#include "pulse/parts.h"

pp_timing pp_timing_start(int64_t stride) {
    return (pp_timing){.stride = stride, .settled = -INT64_MAX};
}

/* Frame j becomes what frame j + `frames` was. */
static pp_timing shifted(pp_timing timing, int64_t frames) {
    if (timing.only_at_end) return timing;
    const int64_t inputs = pp_times(frames, timing.stride);
    timing.lookahead = pp_plus(timing.lookahead, inputs);
    timing.undrained = pp_plus(timing.undrained, inputs);
    timing.latest =
        pp_min(pp_plus(timing.latest, inputs), pp_max(timing.lookahead, timing.settled));
    return timing;
}

pp_timing pp_timing_after_window(pp_timing in, const pp_window *window) {
    pp_timing out = shifted(in, window->span - 1 - window->before);
    const int64_t overhang = window->ceil ? window->stride - 1 : 0;
    out.stride = pp_times(in.stride, window->stride);
    out.early =
        in.only_at_end ? pp_window_count(window, in.early) : pp_window_complete(window, in.early);
    out.tail = pp_ceil_div(in.tail + window->after + overhang, window->stride);
    return out;
}

pp_timing pp_timing_after_total(pp_timing in) {
    pp_timing out = pp_timing_start(in.stride);
    out.only_at_end = true;
    out.early = 1;
    return out;
}

pp_timing pp_timing_after_pad(pp_timing in, int64_t before, int64_t after, pp_pad_mode mode) {
    pp_timing out = shifted(in, -before);
    out.early = pp_plus(in.early, pp_plus(before, in.only_at_end ? after : 0));
    out.tail = pp_plus(in.tail, after);
    if (mode == PP_PAD_CONSTANT || before == 0 || in.only_at_end) return out;

    /* The first frame out is a copy of the last of those that the padding takes from. */
    const pp_timing first = mode == PP_PAD_EDGE ? in : shifted(in, pp_pad_copies(mode, before) - 1);
    out.latest = first.latest;
    out.undrained = first.undrained;
    out.settled = pp_max(in.settled, out.latest);
    out.tail = pp_plus(out.tail, pp_times(before, mode == PP_PAD_EDGE ? 1 : 2));
    return out;
}

pp_timing pp_timing_after_skip(pp_timing in, int64_t frames) {
    pp_timing out = shifted(in, frames);
    out.early = pp_max(in.early - frames, 0);
    return out;
}

/* A pair is early only if the frame of the side that is due last is. */
static int64_t early_pairs(pp_timing a, pp_timing b) {
    if (a.only_at_end) return pp_max(a.early, b.early);
    if (a.lookahead == b.lookahead) return pp_min(a.early, b.early);
    return a.lookahead > b.lookahead ? a.early : b.early;
}

pp_timing pp_timing_after_join(pp_timing a, pp_timing b) {
    return (pp_timing){.stride = a.stride,
                       .lookahead = pp_max(a.lookahead, b.lookahead),
                       .early = early_pairs(a, b),
                       .latest = pp_max(a.latest, b.latest),
                       .settled = pp_max(a.settled, b.settled),
                       .undrained = pp_max(a.undrained, b.undrained),
                       .tail = pp_max(a.tail, b.tail),
                       .only_at_end = a.only_at_end,
                       .may_be_empty = a.may_be_empty || b.may_be_empty};
}

pp_timing pp_timing_after_repeat(pp_timing in, int64_t times, int64_t lookahead) {
    pp_timing out = in;
    out.stride = in.stride / times;
    if (in.only_at_end) {
        out.early = pp_times(in.early, times);
        return out;
    }
    out.lookahead = lookahead;
    out.latest = pp_max(in.latest, lookahead);
    /* Until it is drained, a frame that came late waits for the clock's next call. */
    const int64_t late = pp_ceil_div(pp_max(pp_plus(in.undrained, -lookahead), 0), out.stride);
    out.undrained = pp_plus(lookahead, pp_times(late, out.stride));
    out.early = pp_ceil_div(pp_max(-lookahead, 0), out.stride);
    const int64_t held = pp_plus(pp_timing_lead(in, out), 1);
    out.tail = pp_times(pp_plus(in.tail, held), times);
    return out;
}

pp_timing pp_timing_of_param(pp_timing reader) {
    pp_timing param = pp_timing_start(reader.stride);
    param.early = reader.only_at_end ? reader.early : 0;
    param.tail = pp_plus(reader.tail, pp_timing_lead(reader, param));
    return param;
}

bool pp_timing_can_lead(pp_timing side, pp_timing other) {
    if (PP_WITH_PASSES && other.may_be_empty && pp_plus(other.early, other.tail) > 0) return true;
    return side.early > 0 || (!side.only_at_end && other.undrained > side.lookahead);
}

int64_t pp_timing_lead(pp_timing side, pp_timing other) {
    if (side.only_at_end) return side.early;
    const int64_t padding =
        PP_WITH_PASSES && other.may_be_empty ? pp_plus(other.early, other.tail) : 0;
    return pp_max(pp_max(side.early, padding),
                  pp_ceil_div(pp_plus(other.latest, -side.lookahead), side.stride));
}

int64_t pp_timing_delay(pp_timing timing) {
    return timing.only_at_end ? 0 : pp_max(pp_floor_div(timing.latest, timing.stride), 0);
}

pp_timing pp_timing_clock(pp_timing timing) {
    pp_timing clock = pp_timing_start(timing.stride);
    clock.lookahead = clock.latest = clock.undrained =
        pp_timing_delay(timing) * timing.stride + (timing.stride - 1);
    return clock;
}

int64_t pp_timing_burst(pp_timing timing, int64_t frames) {
    if (frames == 0) return 0;
    if (timing.only_at_end) return timing.early;
    const int64_t lateness = pp_plus(timing.latest, -timing.lookahead);
    return pp_max(pp_plus(timing.early, pp_ceil_div(frames, timing.stride)),
                  pp_ceil_div(pp_plus(frames, lateness), timing.stride));
}

bool pp_timing_is_within_limits(pp_timing timing) {
    return timing.stride <= PP_MAX_POSITION && timing.latest <= PP_MAX_POSITION &&
           timing.lookahead >= -PP_MAX_POSITION && timing.early <= PP_MAX_POSITION &&
           timing.tail <= PP_MAX_POSITION;
}
