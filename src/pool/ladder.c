#include "pool/ladder.h"

size_t pp_ladder_rungs(int64_t taps) {
    size_t count = 0;
    while (INT64_C(1) << count < taps)
        count++;
    return count;
}

/* Four to a rung saves a store for a load. That pays where there is a ring, and aligned loads. */
static int64_t radix_for(const pp_lane_kernels *kernels, int64_t step_bytes) {
    const bool is_aligned = ((size_t)step_bytes & (kernels->vector_bytes - 1)) == 0;
    return is_aligned && step_bytes > (int64_t)kernels->held_bytes ? 4 : 2;
}

/* The rung whose input is windows of `width` taps. */
static pp_rung rung_for(bool sums, int64_t taps, int64_t width, int64_t radix, int64_t tap_bytes) {
    const size_t step = (size_t)pp_times(width, tap_bytes);
    const size_t rest = (size_t)pp_times(taps % width, tap_bytes);
    const bool is_top = width * radix >= taps;
    const size_t digit = (size_t)(is_top ? taps / width : taps / width % radix);
    pp_rung rung = {.step_bytes = step, .lags = {step, (is_top ? digit : (size_t)radix) - 1}};
    if (is_top && rest && !sums) {
        /* max and min may overlap. */
        rung.lags = (pp_lags){rest, digit};
    } else if (sums && (rest || !is_top)) {
        rung.gathered = (pp_lags){rest, digit};
        if (is_top) rung.lags.count = 0;
    }
    return rung;
}

pp_ladder pp_ladder_plan(pp_rung *rungs, pp_state_layout *layout, const pp_lanes *lanes,
                         int64_t taps, int64_t tap_step_bytes) {
    const pp_lane_kernels *kernels = lanes->kernels;
    pp_ladder ladder = {rungs, rungs, rungs, rungs, false};
    size_t cursor = pp_reserve(layout, (int64_t)pp_ladder_rungs(taps), sizeof(size_t));
    for (int64_t width = 1, radix; width < taps; width *= radix, cursor += sizeof(size_t)) {
        radix = radix_for(kernels, pp_times(width, tap_step_bytes));
        pp_rung *rung = rungs++;
        *rung = rung_for(lanes->sums, taps, width, radix, tap_step_bytes);
        rung->cursor = cursor;
        const int64_t lag_bytes = pp_times(pp_min(width * radix, taps) - width, tap_step_bytes);
        if (ladder.ringed == rung && lag_bytes <= (int64_t)kernels->held_bytes) {
            ladder.held += ladder.held == rung && lag_bytes <= (int64_t)kernels->vector_bytes;
            ladder.ringed++;
            rung->history.origin = pp_reserve(layout, 1, kernels->held_bytes);
        } else {
            rung->history = pp_overlap_plan(layout, lag_bytes, kernels->tile_bytes);
        }
        ladder.gathers |= rung->gathered.count > 0;
    }
    ladder.end = rungs;
    return ladder;
}

void pp_ladder_reset(const pp_ladder *ladder, const pp_lanes *lanes, char *state) {
    const pp_lane_kernels *kernels = lanes->kernels;
    for (const pp_rung *rung = ladder->rungs; rung != ladder->end; rung++) {
        *(size_t *)(state + rung->cursor) = kernels->tile_bytes;
        pp_lanes_fill(lanes, state + rung->history.origin,
                      rung < ladder->ringed
                          ? kernels->held_bytes
                          : pp_overlap_bytes(&rung->history, kernels->tile_bytes));
    }
}
