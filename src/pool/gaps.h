/** Missing values, for the pools that have an accumulator. They become two ordinary pools, so every
 *  method serves them, and a NaN costs what a number does:
 *
 *      x ─┬─► NaN becomes the identity ─► the pool ─┬─► divide by the count; NaN if it is too low
 *         └─► 1 for each real tap ──────► sum ──────┘
 *
 *  Where it only matters whether a window has a tap, a max stands in for that sum. */
#ifndef PP_POOL_GAPS_H
#define PP_POOL_GAPS_H

#include "pool/spec.h"

const pp_node *pp_add_pool_with_gaps(pp_builder *builder, const pp_node *source,
                                     const pp_pool *pool);

#endif
