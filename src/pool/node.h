/** A pool that has an accumulator, in the graph: the order of its axes, and what it absorbs. */
#ifndef PP_POOL_NODE_H
#define PP_POOL_NODE_H

#include "pool/spec.h"

/** Not counted as a stage, and passes a NULL source on. It leaves missing values to gaps.h, but for
 *  the `skipnan` of var and std. */
const pp_node *pp_add_accumulating_pool(pp_builder *builder, const pp_node *source,
                                        const pp_pool *pool);

#endif
