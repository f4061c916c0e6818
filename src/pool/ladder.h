/** Plans the ladder: a window of any length at a cost that grows with its logarithm.
 *  Each rung makes windows 2 or 4 times as long. Together they keep one window of history. */
#ifndef PP_POOL_LADDER_H
#define PP_POOL_LADDER_H

#include "pool/lanes.h"

/** The most rungs that a window of `taps` takes. */
size_t pp_ladder_rungs(int64_t taps);

/** A ladder that gives, at each byte of a stream, the window that ends there.
 *  `rungs` has room for pp_ladder_rungs(taps), and must live as long as the ladder. */
pp_ladder pp_ladder_plan(pp_rung *rungs, pp_state_layout *layout, const pp_lanes *lanes,
                         int64_t taps, int64_t tap_step_bytes);

/** Makes the history all padding. */
void pp_ladder_reset(const pp_ladder *ladder, const pp_lanes *lanes, char *state);

#endif
