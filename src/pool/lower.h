/** Lowers the axes of a pool that run together to a step. */
#ifndef PP_POOL_LOWER_H
#define PP_POOL_LOWER_H

#include "pool/spec.h"

/** Whether the node's method reads raw frames from a Delay that runs as a step of its own. */
bool pp_pool_reads_raw_history(const pp_builder *builder, const pp_pool_node *pool);

pp_step *pp_pool_lower(pp_builder *builder, pp_node *node);

#endif
