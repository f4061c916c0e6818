#include "pool/ladder.h"

size_t pp_ladder_rungs(int64_t taps) {
    size_t count = 0;
    while (INT64_C(1) << count < taps)
        count++;
    return count;
}

/* Four to a rung saves a store for a load. That pays where the loads are aligned, and the rung has
 * a ring to store to; a float sum, whose order this fixes, asks that of the widest vector. */
static int64_t radix_for(const pp_lanes *lanes, int64_t step_bytes) {
    const size_t slid = lanes->rounds ? PP_ALIGNMENT : lanes->kernels->slide_bytes;
    return step_bytes % PP_ALIGNMENT == 0 && step_bytes > (int64_t)slid ? 4 : 2;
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
    } else if (sums && rest) {
        rung.gathered = (pp_lags){rest, digit};
        rung.ends = is_top;
    } else if (sums && digit && !is_top) {
        rung.gathered = (pp_lags){step, digit - 1};
        rung.starts = true;
    }
    return rung;
}

pp_ladder pp_ladder_plan(pp_rung *rungs, pp_state_layout *layout, const pp_lanes *lanes,
                         int64_t taps, int64_t tap_step_bytes) {
    const pp_lane_kernels *kernels = lanes->kernels;
    pp_ladder ladder = {rungs, 0,
                        pp_reserve(layout, (int64_t)pp_ladder_rungs(taps), sizeof(size_t))};
    for (int64_t width = 1, radix; width < taps; width *= radix) {
        radix = radix_for(lanes, pp_times(width, tap_step_bytes));
        pp_rung *rung = &rungs[ladder.rung_count++];
        *rung = rung_for(lanes->sums, taps, width, radix, tap_step_bytes);
        const int64_t lag_bytes = pp_times(pp_min(width * radix, taps) - width, tap_step_bytes);
        if (lag_bytes <= (int64_t)kernels->slide_bytes) {
            rung->history.origin = pp_reserve(layout, 1, kernels->slide_bytes);
        } else {
            rung->history = pp_overlap_plan(layout, lag_bytes, kernels->tile_bytes);
        }
    }
    return ladder;
}

void pp_ladder_reset(const pp_ladder *ladder, const pp_lanes *lanes, char *state) {
    const pp_lane_kernels *kernels = lanes->kernels;
    size_t *cursors = (size_t *)(state + ladder->cursors);
    for (size_t i = 0; i < ladder->rung_count; i++) {
        const pp_overlap *history = &ladder->rungs[i].history;
        cursors[i] = kernels->tile_bytes;
        pp_lanes_fill(lanes, state + history->origin,
                      history->capacity ? pp_overlap_bytes(history, kernels->tile_bytes)
                                        : kernels->slide_bytes);
    }
}
