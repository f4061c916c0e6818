/** Rewrites of a pool that spare large temporaries. They can change a float's rounding, so they
 *  rest on the pool and its source alone. */
#ifndef PP_POOL_FOLD_H
#define PP_POOL_FOLD_H

#include "pool/spec.h"

/** Makes a sum or a mean after `cast to=f32` add the small integers themselves, which is exact. */
void pp_pool_fold_cast(pp_node *pool, pp_pool_spec *spec);

/** Splits a tall window of a large frame's rows in two: a pool before it collapses a few rows at a
 *  time, and so can run in bands. Returns that pool, yet to be expanded, or NULL. */
pp_pool_node *pp_pool_split_rows(pp_builder *builder, pp_pool_node *pool, pp_pool_spec *spec);

#endif
