/** Doubling: a window of any length, at a cost that grows with its logarithm. Each level combines
 *  windows of the level below into ones 2 or 4 times as long. Together the levels keep one window
 *  of history. */
#ifndef PP_POOL_DOUBLING_H
#define PP_POOL_DOUBLING_H

#include "pool/accumulator.h"

/** The most levels that a window of `taps` takes. */
size_t pp_doubling_levels(int64_t taps);

/** Plans the window that ends at each byte of a stream. `levels` has room for that many, and must
 *  live as long as the result. `cursors` is the offset of a size_t for each of them. */
pp_doubling pp_doubling_plan(pp_level *levels, pp_state_layout *rings, size_t cursors,
                             const pp_accumulator *accumulator, int64_t taps,
                             int64_t tap_step_bytes);

/** Puts the cursors at their start. The rings keep what they hold. */
static inline void pp_doubling_rewind(const pp_doubling *doubling,
                                      const pp_accumulator *accumulator, char *memory) {
    for (const pp_level *level = doubling->ringed; level != doubling->end; level++)
        *(size_t *)(memory + level->cursor) = accumulator->kernels->tile_bytes;
}

#endif
