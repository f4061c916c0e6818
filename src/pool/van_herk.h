/** The scan: a long window over wide rows, at a cost that hardly grows with it.
 *
 *  Rows are cut into blocks. A window is a suffix of one block, some whole ones, and a prefix of
 *  the newest (van Herk; Gil and Werman). Each row that arrives turns one row of the block before
 *  into a suffix, in place, so no block is paid for at once. A doubling over the blocks' totals
 * gives the whole ones. Nothing is subtracted, and blocks are short enough for the error bound. */
#ifndef PP_POOL_VAN_HERK_H
#define PP_POOL_VAN_HERK_H

#include "pool/doubling.h"

typedef struct pp_van_herk {
    pp_van_herk_kernel *kernel;
    size_t row_bytes, block_rows, ring_rows;
    size_t ring_step;
    size_t reach;       /**< rows from a window's oldest to its newest */
    size_t longer_rows; /**< so many of a block's first rows have one more whole block in view */
    size_t position, ring, prefix, middles; /**< offsets in the state */
    pp_doubling totals;
} pp_van_herk;

enum { PP_VAN_HERK_LARGE_BYTES = 1 << 16 };

/** `levels` is as for pp_doubling_plan. Float sums add `serial_rows` in a row at most. */
pp_van_herk pp_van_herk_plan(pp_level *levels, pp_state_layout *layout, const pp_accumulator *lanes,
                             int64_t taps, int64_t row_bytes, int64_t serial_rows);

void pp_van_herk_reset(const pp_van_herk *scan, const pp_accumulator *lanes, char *state);

/** As a pp_doubling_kernel. */
void pp_van_herk_run(const pp_van_herk *scan, const pp_accumulator *lanes, char *state, char *dst,
                     const char *src, size_t bytes, const pp_scale *scale);

#endif
