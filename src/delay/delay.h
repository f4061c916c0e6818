/** The Delay that aligns a stream: it holds frames back in a ring until they are called for, by
 *  the frames of a partner or by a clock. Its inputs are the stream, and then what calls. */
#ifndef PP_DELAY_DELAY_H
#define PP_DELAY_DELAY_H

#include "core/shuffle.h"
#include "core/step.h"
#include "delay/ring.h"

typedef struct pp_delay {
    pp_step step;
    pp_ring ring;
    int64_t stride, lookahead; /**< a clock calls for frame j with input j stride + lookahead */
    pp_exchange_kernel *exchange;
} pp_delay;

/** Frame j leaves with the partner's frame j. `lead` is the most frames that wait between pushes,
 *  and `block` the most in a pulse. */
void pp_delay_plan_for_partner(pp_delay *delay, int64_t lead, int64_t block);

/** For such a Delay on a band, whose buffer is in the cache. While it holds one frame, it exchanges
 *  that for the new one where it lies, which halves its traffic with memory. */
void pp_delay_plan_for_band(pp_delay *delay, pp_isa isa);

/** As for a partner, but for the clock that `delay` has. Once the input has ended, the rest is
 *  drained. */
void pp_delay_plan_for_clock(pp_delay *delay, int64_t lead, int64_t block);

#endif
