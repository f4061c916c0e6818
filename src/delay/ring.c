#include "delay/ring.h"

#include <string.h>

extern inline size_t pp_ring_slot(const pp_ring *ring, const char *state, size_t age);
extern inline size_t pp_ring_held(const pp_ring *ring, const char *state);
extern inline const char *pp_ring_at(const pp_ring *ring, const char *state, size_t age,
                                     size_t *run);
extern inline void pp_ring_drop(const pp_ring *ring, char *state, size_t count);
extern inline size_t pp_ring_offset(const pp_ring *ring, size_t slot);

pp_ring pp_ring_plan(pp_state_layout *layout, int64_t capacity, size_t frame_bytes) {
    const pp_ring ring = {pp_reserve(layout, capacity > 0, sizeof(pp_ring_counts)), frame_bytes,
                          (size_t)capacity};
    pp_reserve(layout, capacity, frame_bytes);
    return ring;
}

size_t pp_ring_bytes(const pp_ring *ring) {
    return ring->capacity ? pp_ring_offset(ring, ring->capacity) - ring->offset : 0;
}

void pp_ring_clear(const pp_ring *ring, char *state) {
    if (ring->capacity) *(pp_ring_counts *)(state + ring->offset) = (pp_ring_counts){0};
}

size_t pp_ring_append(const pp_ring *ring, char *state, const char *frames, size_t count) {
    count = pp_min_size(count, ring->capacity - pp_ring_held(ring, state));
    if (count == 0) return 0;
    pp_ring_counts *now = (pp_ring_counts *)(state + ring->offset);
    const size_t slot = pp_ring_slot(ring, state, now->held);
    const size_t first = pp_min_size(count, ring->capacity - slot);
    now->held += count;
    if (first < count) {
        memcpy(state + pp_ring_offset(ring, 0), frames + first * ring->frame_bytes,
               (count - first) * ring->frame_bytes);
    }
    memcpy(state + pp_ring_offset(ring, slot), frames, first * ring->frame_bytes);
    return count;
}

void pp_ring_remember(const pp_ring *ring, char *state, const char *frames, size_t count) {
    const size_t kept = pp_min_size(count, ring->capacity);
    if (kept == 0) return;
    const size_t vacant = ring->capacity - pp_ring_held(ring, state);
    if (kept > vacant) pp_ring_drop(ring, state, kept - vacant);
    pp_ring_append(ring, state, frames + (count - kept) * ring->frame_bytes, kept);
}
