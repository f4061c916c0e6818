/** A ring of frames in a step's history. Frames are read where they lie, and never shifted. */
#ifndef PP_DELAY_RING_H
#define PP_DELAY_RING_H

#include <assert.h>

#include "core/copy.h"
#include "core/layout.h"

/** The ring's shape, which belongs to the plan. */
typedef struct pp_ring {
    size_t offset; /**< of its frames, in the history */
    size_t frame_bytes;
    size_t capacity; /**< frames */
} pp_ring;

/** The history of a step with a ring starts with this. All zeros is an empty ring. */
typedef struct pp_ring_counts {
    size_t oldest, held;
} pp_ring_counts;

/** Lays out a history: a head of `head_bytes`, which starts with the counts, and then the
 *  frames. */
pp_ring pp_ring_plan(pp_state_layout *history, size_t head_bytes, int64_t capacity,
                     size_t frame_bytes);

static inline size_t pp_ring_held(const char *history) {
    return ((const pp_ring_counts *)history)->held;
}

/** Which of the ring's places is `age` after the oldest frame's. */
static inline size_t pp_ring_slot(const pp_ring *ring, const char *history, size_t age) {
    const size_t slot = ((const pp_ring_counts *)history)->oldest + age;
    return slot >= ring->capacity ? slot - ring->capacity : slot;
}

/** The frame `age` places after the oldest. `unbroken`, if given, gets how many frames lie in a row
 *  from there. */
static inline char *pp_ring_at(const pp_ring *ring, char *history, size_t age, size_t *unbroken) {
    const size_t slot = pp_ring_slot(ring, history, age);
    if (unbroken) *unbroken = pp_min_size(pp_ring_held(history) - age, ring->capacity - slot);
    return history + ring->offset + slot * ring->frame_bytes;
}

/** Copies the oldest `count` frames to `out`. */
PP_HOT void pp_ring_copy(const pp_ring *ring, char *history, char *out, size_t count) {
    assert(count <= pp_ring_held(history));
    size_t unbroken;
    const char *oldest = pp_ring_at(ring, history, 0, &unbroken);
    if (unbroken < count) {
        memcpy(out + unbroken * ring->frame_bytes, history + ring->offset,
               (count - unbroken) * ring->frame_bytes);
    }
    pp_copy_bytes(out, oldest, pp_min_size(count, unbroken) * ring->frame_bytes);
}

/** Appends as many of `count` frames as fit. */
PP_HOT void pp_ring_append(const pp_ring *ring, char *history, const char *frames, size_t count) {
    pp_ring_counts *now = (pp_ring_counts *)history;
    count = pp_min_size(count, ring->capacity - now->held);
    if (count == 0) return;
    const size_t slot = pp_ring_slot(ring, history, now->held);
    const size_t unbroken = pp_min_size(count, ring->capacity - slot);
    now->held += count;
    if (unbroken < count) {
        memcpy(history + ring->offset, frames + unbroken * ring->frame_bytes,
               (count - unbroken) * ring->frame_bytes);
    }
    pp_copy_bytes(history + ring->offset + slot * ring->frame_bytes, frames,
                  unbroken * ring->frame_bytes);
}

/** Appends all `count` frames, forgetting the oldest ones to make room. */
void pp_ring_remember(const pp_ring *ring, char *history, const char *frames, size_t count);

/** Forgets the oldest `count` frames. They stay where they are until the next append. */
static inline void pp_ring_drop(const pp_ring *ring, char *history, size_t count) {
    pp_ring_counts *now = (pp_ring_counts *)history;
    now->oldest = pp_ring_slot(ring, history, count);
    now->held -= count;
}

#endif
