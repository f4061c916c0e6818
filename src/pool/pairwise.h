/** Collapses a block of consecutive rows into one, by pairwise summation, whether it arrives whole
 *  or bit by bit.
 *
 *  Narrow rows are taken several at a time, as one round of lanes that are combined only at the
 *  end. The rounds are cut into leaves at fixed places, and the leaves are combined pairwise on a
 *  stack. So a sum's order depends on the block's shape alone. */
#ifndef PP_POOL_PAIRWISE_H
#define PP_POOL_PAIRWISE_H

#include "pool/accumulator.h"
#include "pool/piece.h"

typedef struct pp_pairwise {
    size_t row_bytes;
    unsigned spread_bits; /**< a round has 2^spread_bits rows */
    unsigned leaf_bits;   /**< a leaf has 2^leaf_bits rounds */
    size_t lanes;         /**< the offset of a round for the result; the stack follows it */
    size_t bytes;         /**< from there on */
} pp_pairwise;

/** Its `memory` is history if blocks arrive bit by bit, and may be scratch otherwise.
 *  For blocks of up to `rows` rows. `whole_rows` promises that no row will arrive in parts. */
pp_pairwise pp_pairwise_plan(pp_state_layout *layout, const pp_accumulator *accumulator,
                             int64_t rows, size_t row_bytes, bool whole_rows);

/** Whole blocks of `blocks->taps` rows. No block may be under way in pp_pairwise_add. */
void pp_pairwise_blocks(const pp_pairwise *pairwise, const pp_accumulator *accumulator,
                        char *memory, char *dst, const char *src, const pp_direct_rows *blocks);

/** Adds rows from `at` on to a block of `length`. If they end it, writes its result to `dst`. */
void pp_pairwise_add(const pp_pairwise *pairwise, const pp_accumulator *accumulator, char *memory,
                     char *dst, const char *src, pp_piece piece, size_t at, size_t length);

/** The furthest row that pp_pairwise_skip can go to in a block of `length`. */
static inline size_t pp_pairwise_skip_limit(const pp_pairwise *pairwise, size_t length) {
    return length - ((size_t)1 << pairwise->spread_bits);
}

/** Has the effect of padding from row `at` on, up to any later row within the limit, at the cost of
 *  a few rows. The results are the same bits. */
void pp_pairwise_skip(const pp_pairwise *pairwise, const pp_accumulator *accumulator, char *memory,
                      size_t at);

#endif
