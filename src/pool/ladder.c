#include "pool/ladder.h"

size_t pp_ladder_rungs(int64_t taps) {
    size_t count = 0;
    while (INT64_C(1) << count < taps)
        count++;
    return count;
}

static pp_rung_role role_of(int64_t taps, int64_t width) {
    if (!(taps & width)) return PP_RUNG_PLAIN;
    if (2 * width > taps) return PP_RUNG_ENDS;
    return taps & (width - 1) ? PP_RUNG_JOINS : PP_RUNG_STARTS;
}

pp_ladder pp_ladder_plan(pp_rung *rungs, pp_state_layout *layout, const pp_lanes *lanes,
                         int64_t taps, int64_t tap_step_bytes) {
    const size_t count = pp_ladder_rungs(taps);
    const pp_ladder ladder = {rungs, count, pp_reserve(layout, (int64_t)count, sizeof(size_t))};
    const pp_lane_kernels *kernels = lanes->kernels;
    for (size_t i = 0; i < count; i++) {
        /* The top rung reaches back only as far as the window does. For max and min it overlaps
         * the one below; a sum takes the newer taps from the lower rungs instead. */
        const int64_t width = INT64_C(1) << i;
        const int64_t lag_bytes = pp_times(pp_min(width, taps - width), tap_step_bytes);
        rungs[i] = (pp_rung){
            .lag_bytes = (size_t)lag_bytes,
            .join_bytes = (size_t)pp_times(taps & (width - 1), tap_step_bytes),
            .role = lanes->sums ? role_of(taps, width) : PP_RUNG_PLAIN,
        };
        if (lag_bytes <= (int64_t)kernels->slide_bytes) {
            rungs[i].history.origin = pp_reserve(layout, 1, kernels->slide_bytes);
        } else {
            rungs[i].history = pp_overlap_plan(layout, lag_bytes, kernels->tile_bytes);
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
