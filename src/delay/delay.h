/** Delay: holds frames back until their reader wants them.
 *
 *  The reader sees one queue: the frames in the ring, then those on offer in this pulse. Only what
 *  it leaves is copied, so frames that are wanted at once pass straight through. */
#ifndef PP_DELAY_DELAY_H
#define PP_DELAY_DELAY_H

#include "delay/ring.h"

/** Frames on offer to a stage. It advances past the ones that it takes. */
typedef struct pp_offer {
    const char *frames;
    size_t count;
} pp_offer;

static inline void pp_offer_take(pp_offer *offer, size_t count, size_t frame_bytes) {
    offer->frames += count * frame_bytes;
    offer->count -= count;
}

/** The unbroken run of frames at the front of the queue. It is empty only if the queue is. */
static inline pp_offer pp_delay_front(const pp_ring *ring, const char *state,
                                      const pp_offer *offer) {
    if (ring->capacity == 0 || pp_ring_held(ring, state) == 0) return *offer;
    pp_offer front;
    front.frames = pp_ring_at(ring, state, 0, &front.count);
    return front;
}

/** Removes `count` frames, all of them from the front run. */
static inline void pp_delay_advance(const pp_ring *ring, char *state, pp_offer *offer,
                                    size_t count) {
    if (ring->capacity == 0 || pp_ring_held(ring, state) == 0) {
        pp_offer_take(offer, count, ring->frame_bytes);
    } else {
        pp_ring_drop(ring, state, count);
    }
}

/** Ends the pulse by moving what is still on offer into the ring, as far as it fits. */
static inline void pp_delay_hold(const pp_ring *ring, char *state, pp_offer *offer) {
    if (ring->capacity == 0 || offer->count == 0) return;
    pp_offer_take(offer, pp_ring_append(ring, state, offer->frames, offer->count),
                  ring->frame_bytes);
}

#endif
