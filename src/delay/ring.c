#include "delay/ring.h"

pp_ring pp_ring_plan(pp_state_layout *history, size_t head_bytes, int64_t capacity,
                     size_t frame_bytes) {
    assert(history->bytes == 0 && head_bytes >= sizeof(pp_ring_counts));
    pp_reserve(history, 1, head_bytes);
    return (pp_ring){.offset = pp_reserve(history, capacity, frame_bytes),
                     .frame_bytes = frame_bytes,
                     .capacity = (size_t)capacity};
}

void pp_ring_remember(const pp_ring *ring, char *history, const char *frames, size_t count) {
    const size_t kept = pp_min_size(count, ring->capacity);
    if (kept == 0) return;
    const size_t vacant = ring->capacity - pp_ring_held(history);
    if (kept > vacant) pp_ring_drop(ring, history, kept - vacant);
    pp_ring_append(ring, history, frames + (count - kept) * ring->frame_bytes, kept);
}
