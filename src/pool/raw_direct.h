/** The pool in time that absorbs nothing: it combines each window's taps where they lie in its
 *  Delay, from the oldest to the newest. That pays for a few taps that are dilated and strided. */
#ifndef PP_POOL_RAW_DIRECT_H
#define PP_POOL_RAW_DIRECT_H

#include "pool/spec.h"

pp_step *pp_raw_direct_lower(pp_builder *builder, const pp_pool_node *pool);

#endif
