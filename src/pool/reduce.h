/** Collapses a block of consecutive rows into one, whether it arrives whole or bit by bit.
 *
 *  Narrow rows are taken several at a time, as one round of lanes that are joined only at the end.
 *  The rounds are cut into leaves at fixed places, and the leaves are joined pairwise on a stack.
 *  So a sum's order depends on the block's shape alone. */
#ifndef PP_POOL_REDUCE_H
#define PP_POOL_REDUCE_H

#include "pool/lanes.h"
#include "pool/piece.h"

typedef struct pp_reduce {
    size_t row_bytes;
    unsigned spread_bits; /**< a round has 2^spread_bits rows */
    unsigned leaf_bits;   /**< a leaf has 2^leaf_bits rounds */
    size_t lanes;         /**< the offset of a round for the result; the stack follows it */
    size_t state_bytes;
} pp_reduce;

/** For blocks of up to `rows` rows. `whole_rows` promises that no row will arrive in parts. */
pp_reduce pp_reduce_plan(pp_state_layout *layout, const pp_lanes *lanes, int64_t rows,
                         size_t row_bytes, bool whole_rows);

/** Lets a block be joined part of the way in, as if padding had come before. */
void pp_reduce_reset(const pp_reduce *reduce, const pp_lanes *lanes, char *state);

/** Whole blocks of `blocks->taps` rows. No block may be under way in pp_reduce_add. */
void pp_reduce_blocks(const pp_reduce *reduce, const pp_lanes *lanes, char *state, char *dst,
                      const char *src, const pp_fold *blocks);

/** Adds rows from `at` on to a block of `length`. If they end it, writes its result to `dst`. */
void pp_reduce_add(const pp_reduce *reduce, const pp_lanes *lanes, char *state, char *dst,
                   const char *src, pp_piece piece, size_t at, size_t length);

/** The furthest row that pp_reduce_skip can go to in a block of `length`. */
static inline size_t pp_reduce_skip_limit(const pp_reduce *reduce, size_t length) {
    return length - ((size_t)1 << reduce->spread_bits);
}

/** Has the effect of padding from row `at` on, up to any later row within the limit, at the cost of
 *  a few rows. The results are the same bits. */
void pp_reduce_skip(const pp_reduce *reduce, const pp_lanes *lanes, char *state, size_t at);

#endif
