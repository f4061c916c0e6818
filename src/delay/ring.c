#include "delay/ring.h"

#include <string.h>

/* It stands at the ring's offset, and the frames follow it at the next aligned one. */
typedef struct counts {
    size_t oldest, held;
} counts;

static size_t slot_of(const pp_ring *ring, const counts *now, size_t age) {
    const size_t slot = now->oldest + age;
    return slot >= ring->capacity ? slot - ring->capacity : slot;
}

static size_t offset_of(const pp_ring *ring, size_t slot) {
    return ring->offset + PP_ALIGNMENT + slot * ring->frame_bytes;
}

pp_ring pp_ring_plan(pp_state_layout *layout, int64_t capacity, size_t frame_bytes) {
    const pp_ring ring = {pp_reserve(layout, capacity > 0, sizeof(counts)), frame_bytes,
                          (size_t)capacity};
    pp_reserve(layout, capacity, frame_bytes);
    return ring;
}

size_t pp_ring_bytes(const pp_ring *ring) {
    return ring->capacity ? offset_of(ring, ring->capacity) - ring->offset : 0;
}

void pp_ring_clear(const pp_ring *ring, char *state) {
    if (ring->capacity) *(counts *)(state + ring->offset) = (counts){0};
}

size_t pp_ring_held(const pp_ring *ring, const char *state) {
    return ring->capacity ? ((const counts *)(state + ring->offset))->held : 0;
}

const char *pp_ring_at(const pp_ring *ring, const char *state, size_t age, size_t *run) {
    const counts *now = (const counts *)(state + ring->offset);
    const size_t slot = slot_of(ring, now, age);
    if (run) *run = pp_min_size(now->held - age, ring->capacity - slot);
    return state + offset_of(ring, slot);
}

size_t pp_ring_append(const pp_ring *ring, char *state, const char *frames, size_t count) {
    count = pp_min_size(count, ring->capacity - pp_ring_held(ring, state));
    if (count == 0) return 0;
    counts *now = (counts *)(state + ring->offset);
    const size_t slot = slot_of(ring, now, now->held);
    const size_t first = pp_min_size(count, ring->capacity - slot);
    memcpy(state + offset_of(ring, slot), frames, first * ring->frame_bytes);
    if (first < count) {
        memcpy(state + offset_of(ring, 0), frames + first * ring->frame_bytes,
               (count - first) * ring->frame_bytes);
    }
    now->held += count;
    return count;
}

void pp_ring_remember(const pp_ring *ring, char *state, const char *frames, size_t count) {
    const size_t kept = pp_min_size(count, ring->capacity);
    if (kept == 0) return;
    const size_t vacant = ring->capacity - pp_ring_held(ring, state);
    if (kept > vacant) pp_ring_drop(ring, state, kept - vacant);
    pp_ring_append(ring, state, frames + (count - kept) * ring->frame_bytes, kept);
}

void pp_ring_drop(const pp_ring *ring, char *state, size_t count) {
    counts *now = (counts *)(state + ring->offset);
    now->oldest = slot_of(ring, now, count);
    now->held -= count;
}
