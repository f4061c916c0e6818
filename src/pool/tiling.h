/** Chooses how much of a pool's input goes through its parts at once. */
#ifndef PP_POOL_TILING_H
#define PP_POOL_TILING_H

#include "pool/step.h"

/** Two buffers of this size and the history in use should stay in the first-level cache. */
enum { PP_TILE_BYTES = 12288 };

/** The pool's lifts and the geometry of its frame axes are set. `rereads_overlap` says that the
 *  first axis pays again for the rows that two bands share. */
void pp_pool_plan_tiling(const pp_builder *builder, const pp_node *source, pp_pool_step *pool,
                         bool rereads_overlap);

#endif
