/** Hands out offsets into a block of state that does not exist yet. */
#ifndef PP_CORE_LAYOUT_H
#define PP_CORE_LAYOUT_H

#include "core/arithmetic.h"

/** The widest vector, and a cache line. It is the same for every instruction set. */
enum { PP_ALIGNMENT = 64 };

/** Saturates, so that a plan which is far too large is still refused for its size. */
typedef struct pp_state_layout {
    int64_t bytes;
} pp_state_layout;

static inline int64_t pp_align(int64_t bytes) {
    return pp_plus(bytes, PP_ALIGNMENT - 1) / PP_ALIGNMENT * PP_ALIGNMENT;
}

/** The aligned offset of `count` new items of `item_bytes` each. */
size_t pp_reserve(pp_state_layout *layout, int64_t count, size_t item_bytes);

#endif
