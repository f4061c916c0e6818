/** The Delay of a sliding window: a ring of bytes that a kernel writes a tile at a time, and reads
 *  back at a lag. The ring's first tile is mirrored past its end, so neither ever has to wrap.
 *
 *      | spill | mirrored |  ...  | mirror | spill |
 *      -tile   0          tile    capacity +tile   +2 tiles
 *
 *  The cursor stays in [tile, capacity + tile). A write that passes `capacity` is repeated one
 *  capacity lower; whatever of either falls into a spill is never read. */
#ifndef PP_DELAY_OVERLAP_H
#define PP_DELAY_OVERLAP_H

#include <stdbool.h>

#include "core/layout.h"

typedef struct pp_overlap {
    size_t origin; /**< the offset in the state of the ring's byte 0 */
    size_t capacity;
} pp_overlap;

/** Reserves a ring for lags up to `lag_bytes`. `tile_bytes` is a divisor or a multiple of
 *  PP_ALIGNMENT. */
static inline pp_overlap pp_overlap_plan(pp_state_layout *layout, int64_t lag_bytes,
                                         size_t tile_bytes) {
    /* A few tiles at least, so that most writes need no mirroring. */
    const int64_t tile = (int64_t)tile_bytes;
    const int64_t capacity = pp_align(pp_max(pp_plus(lag_bytes, tile), 4 * tile));
    pp_reserve(layout, 1, tile_bytes);
    const size_t origin = pp_reserve(layout, pp_plus(capacity, 2 * tile), 1);
    return (pp_overlap){.origin = origin, .capacity = (size_t)capacity};
}

/** Whether a write of `bytes` at the cursor must be repeated one capacity lower. */
static inline bool pp_overlap_mirrors(const pp_overlap *ring, size_t cursor, size_t bytes) {
    return cursor + bytes > ring->capacity;
}

/** Where the bytes are that were written `lag_bytes` before the cursor. */
static inline size_t pp_overlap_back(const pp_overlap *ring, size_t cursor, size_t lag_bytes) {
    return cursor - lag_bytes + (cursor < lag_bytes ? ring->capacity : 0);
}

/** The cursor after a write of `bytes`, which is a tile at most. */
static inline size_t pp_overlap_advance(const pp_overlap *ring, size_t cursor, size_t bytes,
                                        size_t tile_bytes) {
    cursor += bytes;
    return cursor >= ring->capacity + tile_bytes ? cursor - ring->capacity : cursor;
}

#endif
