/** `median` and `quantile` in the graph. They have no accumulator, so their axes cannot be pooled
 *  one after another, and they read raw frames from a Delay that runs as a step. */
#ifndef PP_POOL_QUANTILE_NODE_H
#define PP_POOL_QUANTILE_NODE_H

#include "pool/spec.h"

const pp_node *pp_add_quantile(pp_builder *builder, const pp_node *source, const pp_pool *pool);

#endif
