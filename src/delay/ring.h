/** A ring of frames inside a stage's state. Frames are read where they lie, and never shifted. */
#ifndef PP_DELAY_RING_H
#define PP_DELAY_RING_H

#include "core/layout.h"

/** The ring's place in the state. It belongs to the plan; the counts live in the state. */
typedef struct pp_ring {
    size_t offset;
    size_t frame_bytes;
    size_t capacity; /**< frames; a ring of 0 takes no state and is always both empty and full */
} pp_ring;

/** It stands at the ring's offset, and the frames follow it at the next aligned one. */
typedef struct pp_ring_counts {
    size_t oldest, held;
} pp_ring_counts;

pp_ring pp_ring_plan(pp_state_layout *layout, int64_t capacity, size_t frame_bytes);

inline size_t pp_ring_offset(const pp_ring *ring, size_t slot) {
    return ring->offset + PP_ALIGNMENT + slot * ring->frame_bytes;
}

/** The state that the ring takes. */
size_t pp_ring_bytes(const pp_ring *ring);

void pp_ring_clear(const pp_ring *ring, char *state);

/** How many frames it holds. */
inline size_t pp_ring_held(const pp_ring *ring, const char *state) {
    return ring->capacity ? ((const pp_ring_counts *)(state + ring->offset))->held : 0;
}

/** Which of the ring's places is `age` after the oldest frame's. */
inline size_t pp_ring_slot(const pp_ring *ring, const char *state, size_t age) {
    const size_t slot = ((const pp_ring_counts *)(state + ring->offset))->oldest + age;
    return slot >= ring->capacity ? slot - ring->capacity : slot;
}

/** The frame `age` places after the oldest. `run`, if given, gets how many follow it unbroken,
 *  itself included. */
inline const char *pp_ring_at(const pp_ring *ring, const char *state, size_t age, size_t *run) {
    const size_t slot = pp_ring_slot(ring, state, age);
    const size_t held = pp_ring_held(ring, state) - age;
    if (run) *run = held < ring->capacity - slot ? held : ring->capacity - slot;
    return state + pp_ring_offset(ring, slot);
}

/** Appends as many of `count` frames as fit, and says how many that was. */
size_t pp_ring_append(const pp_ring *ring, char *state, const char *frames, size_t count);

/** Appends all `count` frames, forgetting the oldest ones to make room. */
void pp_ring_remember(const pp_ring *ring, char *state, const char *frames, size_t count);

/** Forgets the oldest `count` frames. */
inline void pp_ring_drop(const pp_ring *ring, char *state, size_t count) {
    pp_ring_counts *now = (pp_ring_counts *)(state + ring->offset);
    now->oldest = pp_ring_slot(ring, state, count);
    now->held -= count;
}

#endif
