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
static inline size_t pp_reserve(pp_state_layout *layout, int64_t count, size_t item_bytes) {
    const int64_t offset = layout->bytes;
    layout->bytes = pp_align(pp_plus(offset, pp_times(count, (int64_t)item_bytes)));
    return (size_t)offset;
}

#endif
