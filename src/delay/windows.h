/** The Delay of a window: it keeps the raw frames that windows still need, and shows its reader
 *  the windows that each pulse completes, where they lie in its ring.
 *
 *      window 0   |-----span-----|
 *      window 1   |stride|-----span-----|
 *                        |overlap|         kept for window 1 once window 0 has been read */
#ifndef PP_DELAY_WINDOWS_H
#define PP_DELAY_WINDOWS_H

#include "core/step.h"
#include "delay/ring.h"

/** What the `data` of such a Delay's pulse points to. Frame 0 is the first window's oldest. */
typedef struct pp_windows {
    size_t count;  /**< windows in this pulse, each a stride after the one before */
    int64_t first; /**< the first one's number in the stream */
    int64_t
        length; /**< frames so far that were not padding; with `first`, it tells the real taps */
    const char *frames, *wrapped;
    size_t unbroken; /**< frames at `frames`; the others are at `wrapped` */
    size_t frame_bytes;
} pp_windows;

/** Frame `index`. `unbroken` gets how many frames a reader may take in a row from there. */
static inline const char *pp_windows_frame(const pp_windows *windows, size_t index,
                                           size_t *unbroken) {
    const bool is_wrapped = index >= windows->unbroken;
    *unbroken = is_wrapped ? SIZE_MAX : windows->unbroken - index;
    return is_wrapped ? windows->wrapped + (index - windows->unbroken) * windows->frame_bytes
                      : windows->frames + index * windows->frame_bytes;
}

typedef struct pp_window_delay {
    pp_step step;
    pp_ring ring;
    size_t span, stride;
} pp_window_delay;

/** `block` is the most frames in a pulse. */
void pp_window_delay_plan(pp_window_delay *delay, int64_t span, int64_t stride, int64_t block);

#endif
