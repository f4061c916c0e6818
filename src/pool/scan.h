/** The scan: a long window over wide rows, at a cost that hardly grows with it.
 *
 *  Rows are cut into blocks. A window is a suffix of one block, some whole ones, and a prefix of
 *  the newest (van Herk; Gil and Werman). Each row that arrives turns one row of the block before
 *  into a suffix, in place, so no block is paid for at once. A ladder over the blocks' totals gives
 *  the whole ones. Nothing is subtracted, and blocks are short enough for the error bound. */
#ifndef PP_POOL_SCAN_H
#define PP_POOL_SCAN_H

#include "pool/ladder.h"

typedef struct pp_scan {
    pp_scan_kernel *kernel;
    size_t row_bytes, block_rows, ring_rows;
    size_t ring_step;
    size_t reach;       /**< rows from a window's oldest to its newest */
    size_t longer_rows; /**< so many of a block's first rows have one more whole block in view */
    size_t position, ring, prefix, middles; /**< offsets in the state */
    pp_ladder totals;
} pp_scan;

enum { PP_SCAN_LARGE_BYTES = 1 << 16 };

/** `rungs` is as for pp_ladder_plan. Float sums add `serial_rows` in a row at most. */
pp_scan pp_scan_plan(pp_rung *rungs, pp_state_layout *layout, const pp_lanes *lanes, int64_t taps,
                     int64_t row_bytes, int64_t serial_rows);

void pp_scan_reset(const pp_scan *scan, const pp_lanes *lanes, char *state);

/** As a pp_ladder_kernel. */
void pp_scan_run(const pp_scan *scan, const pp_lanes *lanes, char *state, char *dst,
                 const char *src, size_t bytes, const pp_scale *scale);

#endif
