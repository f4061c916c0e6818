/** `k=all` in time: everything so far, in one frame of state. The running form wants a result at
 *  every frame, and the other only at the frame of padding that the flush adds. */
#include <math.h>
#include <string.h>

#include "core/config.h"
#include "pool/time_axis.h"

/* max and min */

static void reset_best(const pp_time_axis *axis, char *state) {
    pp_accumulator_fill(axis->lanes, state + axis->total.values, axis->frame_bytes);
}

static void run_best(const pp_time_axis *axis, char *state, const pp_time_call *call) {
    const pp_accumulator *lanes = axis->lanes;
    const size_t frames = call->piece.frames;
    const size_t bytes = call->piece.bytes;
    const ptrdiff_t step = (ptrdiff_t)bytes;
    char *best = state + axis->total.values + call->piece.offset;
    if (call->results) {
        /* Each result waits for the one before, which a part of a vector is slow to hand on. */
        pp_direct_kernel *fold = bytes < PP_ALIGNMENT ? pp_pool_kernels_c.lanes[lanes->op]->direct
                                                      : lanes->kernels->direct;
        fold(call->dst, best, call->src, &(pp_direct_rows){bytes, 1, 0, 1, 0, 0});
        fold(call->dst + bytes, call->dst, call->src + bytes,
             &(pp_direct_rows){bytes, 1, 0, frames - 1, step, step});
        memcpy(best, call->dst + (frames - 1) * bytes, bytes);
    } else if (frames == 1) {
        pp_accumulator_combine(lanes, best, best, call->src, bytes);
    } else {
        char *scratch = state + axis->scratch;
        for (size_t at = 0; at < frames; at += axis->scratch_frames) {
            const pp_direct_rows block = {
                bytes, pp_min_size(frames - at, axis->scratch_frames), step, 1, 0, 0};
            pp_pairwise_blocks(&axis->total.reduce, lanes, state, scratch, call->src + at * bytes,
                               &block);
            pp_accumulator_combine(lanes, best, best, scratch, bytes);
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

static void reset_sum(const pp_time_axis *axis, char *state) {
    memset(state + axis->total.values, 0, 2 * axis->frame_bytes);
}

/* Knuth's two-sum: `low` gains exactly what rounding took from `high`. */
static float_total add_float(float_total total, double x) {
    const double high = total.high + x;
    const double x_part = high - total.high;
    return (float_total){high, total.low + ((total.high - (high - x_part)) + (x - x_part))};
}

static double float_sum(float_total total) {
    return isfinite(total.high) ? total.high + total.low : total.high;
}

/* The frames that a mean at `position` covers. The flush's frame of padding is not one of them. */
static int64_t frames_covered(const pp_time_axis *axis, int64_t position) {
    return position + axis->total.is_running;
}

static void run_float_sum(const pp_time_axis *axis, char *state, const pp_time_call *call) {
    enum { FRAMES_BETWEEN_CARRIES = 1 << 12 };
    const size_t cells = call->piece.bytes / sizeof(double);
    float_total *totals = (float_total *)(state + axis->total.values + 2 * call->piece.offset);
    const double *divisors = (const double *)(state + axis->total.divisors + call->piece.offset);
    for (size_t frame = 0; frame < call->piece.frames; frame++) {
        const double *src = (const double *)call->src + frame * cells;
        const int64_t position = call->position.arrived + (int64_t)frame;
        for (size_t i = 0; i < cells; i++)
            totals[i] = add_float(totals[i], src[i]);
        /* `low` is a plain sum, so it is emptied into `high` before its own errors can count. */
        for (size_t i = 0; position % FRAMES_BETWEEN_CARRIES == 0 && i < cells; i++) {
            if (isfinite(totals[i].high))
                totals[i] = add_float((float_total){totals[i].high, 0}, totals[i].low);
        }
        if (call->results == 0) continue;
        double *dst = (double *)call->dst + frame * cells;
        for (size_t i = 0; i < cells; i++)
            dst[i] = float_sum(totals[i]);
        for (size_t i = 0; axis->total.divides && i < cells; i++) {
            const int64_t uniform = axis->total.frame_divisor;
            const double divisor =
                (double)frames_covered(axis, position) * (uniform ? (double)uniform : divisors[i]);
            dst[i] = axis->total.whole ? pp_round_div_whole(dst[i], divisor) : dst[i] / divisor;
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

static void run_integer_sum(const pp_time_axis *axis, char *state, const pp_time_call *call) {
    const size_t cells = call->piece.bytes / sizeof(int64_t);
    integer_total *totals = (integer_total *)(state + axis->total.values + 2 * call->piece.offset);
    const int64_t *divisors = (const int64_t *)(state + axis->total.divisors + call->piece.offset);
    for (size_t frame = 0; frame < call->piece.frames; frame++) {
        const int64_t *src = (const int64_t *)call->src + frame * cells;
        for (size_t i = 0; i < cells; i++)
            totals[i] = add_integer(totals[i], src[i]);
        if (call->results == 0) continue;
        const int64_t covered =
            pp_max(frames_covered(axis, call->position.arrived + (int64_t)frame), 1);
        const int64_t uniform = axis->total.frame_divisor;
        int64_t *dst = (int64_t *)call->dst + frame * cells;
        for (size_t i = 0; i < cells; i++) {
            if (axis->total.divides) {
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

void pp_time_total_plan(pp_time_axis *axis, const pp_time_needs *needs) {
    static const pp_time_method best = {"total", false, reset_best, run_best, NULL};
    static const pp_time_method floats = {"total", false, reset_sum, run_float_sum, NULL};
    static const pp_time_method integers = {"total", false, reset_sum, run_integer_sum, NULL};
    enum { FRAMES_REDUCED_AT_ONCE = 4096 };
    const pp_accumulator *lanes = axis->lanes;
    axis->method = !lanes->sums ? &best : lanes->rounds ? &floats : &integers;
    axis->total.values = pp_reserve(needs->layout, lanes->sums ? 2 : 1, axis->frame_bytes);
    if (!lanes->sums && needs->tile_frames) {
        axis->scratch_frames = FRAMES_REDUCED_AT_ONCE;
        axis->scratch = pp_reserve(needs->layout, 1, axis->frame_bytes);
        axis->total.reduce =
            pp_pairwise_plan(needs->layout, lanes, FRAMES_REDUCED_AT_ONCE, axis->frame_bytes, true);
    }
}
