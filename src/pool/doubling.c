#include "pool/doubling.h"

size_t pp_doubling_levels(int64_t taps) {
    size_t count = 0;
    while (INT64_C(1) << count < taps)
        count++;
    return count;
}

/* Four to a level saves a store for a load. That pays where there is a ring, and aligned loads. */
static int64_t radix_for(const pp_accumulator_kernels *kernels, int64_t step_bytes) {
    const bool is_aligned = ((size_t)step_bytes & (kernels->vector_bytes - 1)) == 0;
    return is_aligned && step_bytes > (int64_t)kernels->held_bytes ? 4 : 2;
}

/* The level whose input is windows of `width` taps. */
static pp_level level_for(bool sums, int64_t taps, int64_t width, int64_t radix,
                          int64_t tap_bytes) {
    const size_t step = (size_t)pp_times(width, tap_bytes);
    const size_t rest = (size_t)pp_times(taps % width, tap_bytes);
    const bool is_top = width * radix >= taps;
    const size_t digit = (size_t)(is_top ? taps / width : taps / width % radix);
    pp_level level = {.step_bytes = step, .lags = {step, (is_top ? digit : (size_t)radix) - 1}};
    if (is_top && rest && !sums) {
        /* max and min may overlap. */
        level.lags = (pp_lags){rest, digit};
    } else if (sums && (rest || !is_top)) {
        level.gathered = (pp_lags){rest, digit};
        if (is_top) level.lags.count = 0;
    }
    return level;
}

pp_doubling pp_doubling_plan(pp_level *levels, pp_state_layout *layout, const pp_accumulator *lanes,
                             int64_t taps, int64_t tap_step_bytes) {
    const pp_accumulator_kernels *kernels = lanes->kernels;
    pp_doubling doubling = {levels, levels, levels, levels, false};
    size_t cursor = pp_reserve(layout, (int64_t)pp_doubling_levels(taps), sizeof(size_t));
    for (int64_t width = 1, radix; width < taps; width *= radix, cursor += sizeof(size_t)) {
        radix = radix_for(kernels, pp_times(width, tap_step_bytes));
        pp_level *level = levels++;
        *level = level_for(lanes->sums, taps, width, radix, tap_step_bytes);
        level->cursor = cursor;
        const int64_t lag_bytes = pp_times(pp_min(width * radix, taps) - width, tap_step_bytes);
        if (doubling.ringed == level && lag_bytes <= (int64_t)kernels->held_bytes) {
            doubling.held += doubling.held == level && lag_bytes <= (int64_t)kernels->vector_bytes;
            doubling.ringed++;
            level->history.origin = pp_reserve(layout, 1, kernels->held_bytes);
        } else {
            level->history = pp_overlap_plan(layout, lag_bytes, kernels->tile_bytes);
        }
        doubling.gathers |= level->gathered.count > 0;
    }
    doubling.end = levels;
    return doubling;
}

void pp_doubling_reset(const pp_doubling *doubling, const pp_accumulator *lanes, char *state) {
    const pp_accumulator_kernels *kernels = lanes->kernels;
    for (const pp_level *level = doubling->levels; level != doubling->end; level++) {
        *(size_t *)(state + level->cursor) = kernels->tile_bytes;
        pp_accumulator_fill(lanes, state + level->history.origin,
                            level < doubling->ringed
                                ? kernels->held_bytes
                                : pp_overlap_bytes(&level->history, kernels->tile_bytes));
    }
}
