/** Plans the doubling: a window of any length at a cost that grows with its logarithm.
 *  Each level makes windows 2 or 4 times as long. Together they keep one window of history. */
#ifndef PP_POOL_DOUBLING_H
#define PP_POOL_DOUBLING_H

#include "pool/accumulator.h"

/** The most levels that a window of `taps` takes. */
size_t pp_doubling_levels(int64_t taps);

/** A doubling that gives, at each byte of a stream, the window that ends there.
 *  `levels` has room for pp_doubling_levels(taps), and must live as long as the doubling. */
pp_doubling pp_doubling_plan(pp_level *levels, pp_state_layout *layout, const pp_accumulator *lanes,
                             int64_t taps, int64_t tap_step_bytes);

/** Makes the history all padding. */
void pp_doubling_reset(const pp_doubling *doubling, const pp_accumulator *lanes, char *state);

#endif
