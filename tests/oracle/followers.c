/* Followers and timers: the stages in which each cell carries something from frame to frame. */
#include "oracle/oracle.h"

#include <float.h>
#include <stdlib.h>

static bool holds_seconds(const struct chain *chain, const struct operand *operand) {
    return operand->kind == OPERAND_PARAM && chain->param_kinds[operand->index] == PARAM_SECONDS;
}

/* The operand for one frame of `form`. Seconds become frames. */
static double value_at(const struct example *example, const struct operand *operand,
                       const wire_form *form, int64_t frame) {
    const double value = operand_at(example, *operand, frame * form->stride).number;
    return holds_seconds(&example->chain, operand)
               ? value * (double)CHAIN_RATE / (double)form->stride
               : value;
}

static double factor_at(const struct example *example, const struct operand *operand,
                        const wire_form *form, int64_t frame) {
    const double value = value_at(example, operand, form, frame);
    if (!holds_seconds(&example->chain, operand)) return fmin(fmax(value, 0), 1);
    return value > 0 ? -expm1(-1 / value) : 1;
}

/* The bounds of the exact recurrence, which is monotonic in x and in y. */
typedef struct level {
    range y;        /* NaN before the first finite x, if it starts there */
    double largest; /* of the magnitudes that went into it */
} level;

static double flushed(pp_dtype dtype, double y) {
    return fabs(y) < precision_of(dtype).least_normal ? 0 : y;
}

static double smoothed(double y, double x, double up, double down) {
    return isnan(y) ? x : y + (x > y ? up : down) * (x - y);
}

/* The stated bound, or less while there have been too few roundings to reach it. */
static range smooth_once(level *now, pp_dtype dtype, range x, double up, double down,
                         int64_t frame) {
    const struct precision precision = precision_of(dtype);
    now->largest = fmax(now->largest, fmax(fabs(x.low), fabs(x.high)));
    if (now->largest > precision.largest / 2) return ANY_FLOAT; /* x - y may have overflowed */
    now->y = (range){flushed(dtype, smoothed(now->y.low, x.low, up, down)),
                     flushed(dtype, smoothed(now->y.high, x.high, up, down))};
    const double roundings = 4 * (double)(frame + 1);
    const double share =
        dtype == PP_F32 ? fmin(1e-4, roundings * FLT_EPSILON) : fmin(1e-7, roundings * DBL_EPSILON);
    const double slack = now->largest > 0 ? share * now->largest + 2 * precision.least_normal : 0;
    return range_between(dtype, now->y.low - slack, now->y.high + slack);
}

/* As written, in the stream's type. fmax passes over a NaN, so it starts from its first input. */
static range decay_once(level *now, pp_dtype dtype, range x, double factor) {
    const double by = round_to(dtype, factor);
    if (is_any(x) || is_any(now->y)) return now->y = ANY_FLOAT;
    now->y = (range){flushed(dtype, fmax(x.low, round_to(dtype, by * now->y.low))),
                     flushed(dtype, fmax(x.high, round_to(dtype, by * now->y.high)))};
    return now->y;
}

void oracle_follow(const struct example *example, const struct step *step, const struct series *in,
                   struct series *out) {
    const pp_dtype dtype = in->form.dtype;
    const int64_t cells = frame_cells(&in->form);
    const struct operand *up_operand = &step->operands[0];
    const struct operand *down_operand = &step->operands[step->operands[1].kind != OPERAND_NONE];
    const double init = step->kind == STEP_SMOOTH ? round_to(dtype, step->number) : NAN;
    level *levels = allocate(cells, sizeof *levels);
    for (int64_t i = 0; i < cells; i++)
        levels[i] = (level){.y = exactly(init), .largest = fmax(fabs(init), 0)};
    for (int64_t frame = 0; frame < in->form.extent[0]; frame++) {
        const double up = factor_at(example, up_operand, &in->form, frame);
        const double down = factor_at(example, down_operand, &in->form, frame);
        for (int64_t i = 0, at = frame * cells; i < cells; i++, at++) {
            const range x = in->cells[at].range;
            const bool passes_through = is_exact(x) && !isfinite(x.low);
            out->cells[at].range = passes_through ? x
                                   : step->kind == STEP_DECAY
                                       ? decay_once(&levels[i], dtype, x, up)
                                       : smooth_once(&levels[i], dtype, x, up, down, frame);
        }
    }
    free(levels);
}

/* The frames at which a timer may last have started: the earliest and the latest. */
typedef struct starts {
    double earliest, latest;
} starts;

static cell time_once(step_kind kind, starts *last, pp_dtype dtype, cell x, double frame,
                      double count) {
    const cell_truth is_true = truth_of(dtype, x);
    const bool holds = kind == STEP_HOLD;
    const bool may_start = is_true != IS_FALSE && (holds || frame - last->earliest > count);
    const bool must_start = is_true == IS_TRUE && (holds || frame - last->latest > count);
    if (may_start) last->latest = frame;
    if (must_start) last->earliest = frame;
    if (!holds) return must_start ? x : may_start ? cell_any(dtype) : cell_from_double(dtype, 0);
    const bool is_on = frame - last->earliest < count;
    return is_on == (frame - last->latest < count) ? cell_from_double(dtype, is_on)
                                                   : cell_any(dtype);
}

void oracle_time(const struct example *example, const struct step *step, const struct series *in,
                 struct series *out) {
    const int64_t cells = frame_cells(&in->form);
    starts *timers = allocate(cells, sizeof *timers);
    for (int64_t i = 0; i < cells; i++)
        timers[i] = (starts){-INFINITY, -INFINITY};
    for (int64_t frame = 0; frame < in->form.extent[0]; frame++) {
        const double frames = value_at(example, &step->operands[0], &in->form, frame);
        const double count = fmin(round_size(fmax(frames, 0)), PP_MAX_COUNT);
        for (int64_t i = 0, at = frame * cells; i < cells; i++, at++)
            out->cells[at] = time_once(step->kind, &timers[i], in->form.dtype, in->cells[at],
                                       (double)frame, count);
    }
    free(timers);
}
