/** A param on its way to a reader. Frame j must use the value that was in force when input
 *  j stride arrived, so a reader that lags behind the input gets its param through a Delay. That
 *  Delay holds changes, not a value for each frame, and costs nothing while the param rests. */
#ifndef PP_DELAY_PARAM_H
#define PP_DELAY_PARAM_H

#include "core/step.h"
#include "delay/ring.h"

/** The `buffer` of a param's wire, with or without a Delay. */
typedef struct pp_param_value {
    pp_ring_counts counts;
    double value;
    int64_t next_change; /**< the reader's frame from which `value` is outdated */
    pp_ring changes;
} pp_param_value;

/** Takes up the change that is due at the reader's frame `next_change`. */
void pp_param_advance(pp_param_value *param);

/** The value on a param's wire for its reader's frame `frame`. The reader counts its own frames,
 *  and asks again no later than at `*until`, which this lowers to the frame of the next change. */
static inline double pp_param_at(const pp_pulse *wire, int64_t frame, int64_t *until) {
    pp_param_value *param = (pp_param_value *)wire->buffer;
    if (param->next_change == frame) pp_param_advance(param);
    *until = pp_min(*until, param->next_change);
    return param->value;
}

static inline bool pp_param_will_change(const pp_pulse *wire) {
    return ((const pp_param_value *)wire->buffer)->next_change != INT64_MAX;
}

/** A step whose value changes as soon as it is set. */
void pp_param_plan(pp_step *step);

typedef struct pp_param_delay {
    pp_step step;
    pp_ring changes;
    int64_t stride;
} pp_param_delay;

/** For one reader, whose frames come every `stride` inputs, and at most `lag` frames late. */
void pp_param_delay_plan(pp_param_delay *delay, int64_t stride, int64_t lag);

#endif
