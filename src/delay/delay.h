/** The Delay that aligns a stream: it holds frames back in a ring until they are called for, by
 *  the frames of a partner or by a clock. Its inputs are the stream, and then what calls. */
#ifndef PP_DELAY_DELAY_H
#define PP_DELAY_DELAY_H

#include "core/step.h"
#include "delay/ring.h"

typedef struct pp_delay {
    pp_step step;
    pp_ring ring;
    int64_t stride, lookahead; /**< a clock calls for frame j with input j stride + lookahead */
} pp_delay;

/** Frame j leaves with the partner's frame j. `lead` is the most frames that wait between pushes,
 *  and `block` the most in a pulse. */
void pp_delay_plan_for_partner(pp_delay *delay, int64_t lead, int64_t block);

/** Likewise for the clock that `delay` has. Once the input has ended, the rest is drained. */
void pp_delay_plan_for_clock(pp_delay *delay, int64_t lead, int64_t block);

#endif
