/** `k=all` in time: everything so far, in one frame of history. The cumulative form wants a result
 *  at every frame, and the global one only at the frame of padding that the drain adds. */
#include <math.h>
#include <string.h>

#include "core/config.h"
#include "pool/moments.h"
#include "pool/time_axis.h"

/* max and min */

static void run_best(const pp_time_axis *axis, const pp_time_call *call) {
    const pp_accumulator *accumulator = axis->accumulator;
    const size_t frames = call->piece.frames;
    const size_t bytes = call->piece.bytes;
    const ptrdiff_t step = (ptrdiff_t)bytes;
    char *best = call->history + axis->cumulative.values + call->piece.offset;
    if (call->results) {
        /* Each result waits for the one before, and part of a vector is slow to store and reload.
         */
        pp_direct_kernel *direct = bytes < PP_ALIGNMENT
                                       ? pp_pool_kernels_c.lanes[accumulator->id]->direct
                                       : accumulator->kernels->direct;
        pp_direct_rows rows = {
            .row_bytes = bytes, .taps = 1, .rows = 1, .src_step = step, .dst_step = step};
        direct(call->dst, best, call->src, &rows);
        rows.rows = frames - 1;
        direct(call->dst + bytes, call->dst, call->src + bytes, &rows);
        memcpy(best, call->dst + (frames - 1) * bytes, bytes);
    } else if (frames == 1) {
        pp_accumulator_combine(accumulator, best, best, call->src, bytes);
    } else {
        char *block_best = call->scratch + axis->scratch;
        for (size_t at = 0; at < frames; at += axis->scratch_frames) {
            const pp_direct_rows block = {.row_bytes = bytes,
                                          .taps = pp_min_size(frames - at, axis->scratch_frames),
                                          .tap_step = step,
                                          .rows = 1};
            pp_pairwise_blocks(&axis->cumulative.pairwise, accumulator, call->scratch, block_best,
                               call->src + at * bytes, &block);
            pp_accumulator_combine(accumulator, best, best, block_best, bytes);
        }
    }
}

/* Sums, each in two words */

typedef struct float_total {
    double high, low;
} float_total;

typedef struct integer_total {
    int64_t low;   /* the sum modulo 2^64 */
    int64_t wraps; /* how many times 2^64 it lacks */
} integer_total;

/* Knuth's two-sum: `low` gains exactly what rounding took from `high`. */
static float_total add_float(float_total total, double x) {
    const double high = total.high + x;
    const double x_part = high - total.high;
    return (float_total){high, total.low + ((total.high - (high - x_part)) + (x - x_part))};
}

/* `low` is a plain sum, so it is emptied into `high` before its own errors can count. */
enum { FRAMES_BETWEEN_CARRIES = 1 << 12 };

static float_total carried(float_total total) {
    return isfinite(total.high) ? add_float((float_total){total.high, 0}, total.low) : total;
}

static double float_sum(float_total total) {
    return isfinite(total.high) ? total.high + total.low : total.high;
}

/* The frames that a mean at `position` covers. The drain's frame of padding is not one of them. */
static int64_t frames_covered(const pp_time_axis *axis, int64_t position) {
    return position + !axis->cumulative.is_global;
}

static void run_float_sum(const pp_time_axis *axis, const pp_time_call *call) {
    const size_t cells = call->piece.bytes / sizeof(double);
    float_total *totals =
        (float_total *)(call->history + axis->cumulative.values + 2 * call->piece.offset);
    const double *divisors =
        (const double *)(call->history + axis->cumulative.divisors + call->piece.offset);
    for (size_t frame = 0; frame < call->piece.frames; frame++) {
        const double *src = (const double *)call->src + frame * cells;
        const int64_t position = call->position.arrived + (int64_t)frame;
        for (size_t i = 0; i < cells; i++)
            totals[i] = add_float(totals[i], src[i]);
        for (size_t i = 0; position % FRAMES_BETWEEN_CARRIES == 0 && i < cells; i++)
            totals[i] = carried(totals[i]);
        if (call->results == 0) continue;
        double *dst = (double *)call->dst + frame * cells;
        for (size_t i = 0; i < cells; i++)
            dst[i] = float_sum(totals[i]);
        for (size_t i = 0; axis->cumulative.divides && i < cells; i++) {
            const int64_t uniform = axis->cumulative.frame_divisor;
            const double divisor =
                (double)frames_covered(axis, position) * (uniform ? (double)uniform : divisors[i]);
            dst[i] = axis->cumulative.rounds_means ? pp_round_div_whole(dst[i], divisor)
                                                   : dst[i] / divisor;
        }
    }
}

static integer_total add_integer(integer_total total, int64_t x) {
    const int64_t low = (int64_t)((uint64_t)total.low + (uint64_t)x);
    return (integer_total){low,
                           total.wraps + (x > 0 && low < total.low) - (x < 0 && low > total.low)};
}

static int64_t integer_mean(integer_total total, int64_t divisor) {
    if (total.wraps == 0) return pp_round_div(total.low, divisor);
    /* An estimate one or two nearer to zero than the mean leaves a remainder that has the sum's
     * sign, and is small enough to be exact modulo 2^64. */
    const double sum = (double)total.wraps * 0x1p64 + (double)total.low;
    const int64_t estimate = (int64_t)(sum / (double)divisor) - (total.wraps > 0 ? 1 : -1);
    const uint64_t rest = (uint64_t)total.low - (uint64_t)estimate * (uint64_t)divisor;
    return estimate + pp_round_div((int64_t)rest, divisor);
}

static void run_integer_sum(const pp_time_axis *axis, const pp_time_call *call) {
    const size_t cells = call->piece.bytes / sizeof(int64_t);
    integer_total *totals =
        (integer_total *)(call->history + axis->cumulative.values + 2 * call->piece.offset);
    const int64_t *divisors =
        (const int64_t *)(call->history + axis->cumulative.divisors + call->piece.offset);
    for (size_t frame = 0; frame < call->piece.frames; frame++) {
        const int64_t *src = (const int64_t *)call->src + frame * cells;
        for (size_t i = 0; i < cells; i++)
            totals[i] = add_integer(totals[i], src[i]);
        if (call->results == 0) continue;
        const int64_t covered =
            pp_max(frames_covered(axis, call->position.arrived + (int64_t)frame), 1);
        const int64_t uniform = axis->cumulative.frame_divisor;
        int64_t *dst = (int64_t *)call->dst + frame * cells;
        for (size_t i = 0; i < cells; i++) {
            if (axis->cumulative.divides) {
                dst[i] =
                    integer_mean(totals[i], pp_times(uniform ? uniform : divisors[i], covered));
            } else {
                dst[i] = !totals[i].wraps      ? totals[i].low
                         : totals[i].wraps > 0 ? INT64_MAX
                                               : INT64_MIN;
            }
        }
    }
}

/* Moments. The mean has two words too, or a long stream's roundings would make it drift. */

typedef struct moment_totals {
    float_total count, mean, squares;
} moment_totals;

static void add_moments(moment_totals *total, pp_moments more) {
    if (more.count == 0) return;
    const double earlier = total->count.high;
    const double gap = more.mean - total->mean.high - total->mean.low;
    total->count.high += more.count;
    const double rise = gap * (more.count / total->count.high);
    total->mean = add_float(total->mean, rise);
    total->squares = add_float(total->squares, more.squares + rise * earlier * gap);
}

static void run_moments(const pp_time_axis *axis, const pp_time_call *call) {
    const size_t cells = call->piece.bytes / sizeof(pp_moments);
    moment_totals *totals =
        (moment_totals *)(call->history + axis->cumulative.values + 2 * call->piece.offset);
    for (size_t frame = 0; frame < call->piece.frames; frame++) {
        const bool carries =
            (call->position.arrived + (int64_t)frame) % FRAMES_BETWEEN_CARRIES == 0;
        for (size_t i = 0, at = frame * cells; i < cells; i++, at++) {
            moment_totals *total = &totals[i];
            add_moments(total, ((const pp_moments *)call->src)[at]);
            if (carries)
                total->mean = carried(total->mean), total->squares = carried(total->squares);
            if (call->results == 0) continue;
            ((pp_moments *)call->dst)[at] = (pp_moments){.count = total->count.high,
                                                         .mean = float_sum(total->mean),
                                                         .squares = float_sum(total->squares)};
        }
    }
}

void pp_plan_cumulative(pp_time_axis *axis, const pp_time_needs *needs) {
    enum { FRAMES_COMBINED_AT_ONCE = 4096 };
    const pp_accumulator *accumulator = axis->accumulator;
    pp_time_memory *memory = needs->memory;
    axis->run = !accumulator->sums           ? run_best
                : accumulator->order_matters ? run_float_sum
                                             : run_integer_sum;
    if (PP_WITH_SPREADS && accumulator->id == PP_MOMENTS) axis->run = run_moments;
    axis->cumulative.values =
        pp_reserve(memory->lanes, accumulator->sums ? 2 : 1, axis->frame_bytes);
    if (!accumulator->sums && needs->tile_frames) {
        axis->scratch_frames = FRAMES_COMBINED_AT_ONCE;
        axis->scratch = pp_reserve(memory->scratch, 1, axis->frame_bytes);
        axis->cumulative.pairwise = pp_pairwise_plan(
            memory->scratch, accumulator, FRAMES_COMBINED_AT_ONCE, axis->frame_bytes, true);
    }
}
