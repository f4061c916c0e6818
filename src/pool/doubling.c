#include "pool/doubling.h"

#include "pool/sliding.h"

size_t pp_doubling_levels(int64_t taps) {
    size_t count = 0;
    while (INT64_C(1) << count < taps)
        count++;
    return count;
}

/* Combining four windows in one level, not two in each of two, saves a store and costs a load. That
 * pays if the level has a ring, and its loads are aligned. */
static int64_t radix_for(const pp_accumulator_kernels *kernels, int64_t step_bytes) {
    const bool is_aligned = ((size_t)step_bytes & (kernels->vector_bytes - 1)) == 0;
    return is_aligned && step_bytes > (int64_t)kernels->held_bytes ? 4 : 2;
}

/* The level whose input is windows of `width` taps. Write `taps` in the levels' radices: this level
 * has one `digit` of it, and the levels below have the `rest`. */
static pp_level level_for(bool sums, int64_t taps, int64_t width, int64_t radix,
                          int64_t tap_bytes) {
    const size_t step = (size_t)pp_times(width, tap_bytes);
    const size_t rest = (size_t)pp_times(taps % width, tap_bytes);
    const bool is_top = width * radix >= taps;
    const size_t digit = (size_t)(is_top ? taps / width : taps / width % radix);
    pp_level level = {.step_bytes = step,
                      .lags = {.first_bytes = step, .count = (is_top ? digit : (size_t)radix) - 1}};
    if (is_top && rest && !sums) {
        /* max and min may count a tap twice, so their last windows overlap to cover the rest. */
        level.lags = (pp_lags){.first_bytes = rest, .count = digit};
    } else if (sums && (rest || !is_top)) {
        level.gathered = (pp_lags){.first_bytes = rest, .count = digit};
        if (is_top) level.lags.count = 0;
    }
    return level;
}

pp_doubling pp_doubling_plan(pp_level *levels, pp_state_layout *rings, size_t cursors,
                             const pp_accumulator *accumulator, int64_t taps,
                             int64_t tap_step_bytes) {
    const pp_accumulator_kernels *kernels = accumulator->kernels;
    pp_doubling doubling = {.levels = levels, .held = levels, .ringed = levels};
    for (int64_t width = 1, radix; width < taps; width *= radix, cursors += sizeof(size_t)) {
        radix = radix_for(kernels, pp_times(width, tap_step_bytes));
        pp_level *level = levels++;
        *level = level_for(accumulator->sums, taps, width, radix, tap_step_bytes);
        level->cursor = cursors;
        const int64_t lag_bytes = pp_times(pp_min(width * radix, taps) - width, tap_step_bytes);
        if (doubling.ringed == level && lag_bytes <= (int64_t)kernels->held_bytes) {
            doubling.held += doubling.held == level && lag_bytes <= (int64_t)kernels->vector_bytes;
            doubling.ringed++;
            level->history.origin = pp_reserve(rings, 1, kernels->held_bytes);
        } else {
            level->history = pp_overlap_plan(rings, lag_bytes, kernels->tile_bytes);
        }
        doubling.gathers |= level->gathered.count > 0;
    }
    doubling.end = levels;
    return doubling;
}

void pp_plan_doubling(pp_sliding *sliding, const pp_sliding_needs *needs, pp_time_memory *memory) {
    const size_t cursors =
        pp_take_counters(memory, pp_doubling_levels(needs->taps) * sizeof(size_t));
    sliding->kernel = sliding->accumulator->kernels->doubling;
    sliding->plan = &sliding->doubling;
    sliding->doubling = pp_doubling_plan(memory->levels, memory->lanes, cursors,
                                         sliding->accumulator, needs->taps, needs->row_bytes);
}
