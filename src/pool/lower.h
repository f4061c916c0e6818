/** Lowers the axes of a pool that run together to a step. */
#ifndef PP_POOL_LOWER_H
#define PP_POOL_LOWER_H

#include "pool/methods.h"
#include "pool/spec.h"

/** The node's method, if it reads raw frames from a Delay that runs as a step of its own; else
 *  0. */
pp_method_id pp_pool_raw_method(const pp_builder *builder, const pp_pool_node *pool);

pp_step *pp_pool_lower(pp_builder *builder, pp_node *node);

#endif
