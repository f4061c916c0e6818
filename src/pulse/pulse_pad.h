/** PulsePad: a window's padding in time. Padding is the pool's identity, so none is ever stored or
 *  sent in front: a history that starts as the identity is the same thing. What is left is to say
 *  when the first window ends, how much padding the flush must feed, and what a mean divides by. */
#ifndef PP_PULSE_PULSE_PAD_H
#define PP_PULSE_PULSE_PAD_H

#include "core/window.h"

typedef struct pp_pulse_pad {
    pp_window window;
    bool include_pad;
    int64_t first_full; /**< from this window on, the padding in front leaves the divisor alone */
} pp_pulse_pad;

pp_pulse_pad pp_pulse_pad_plan(const pp_window *window, bool include_pad);

/** Frames that arrive before the one that ends the first window. */
int64_t pp_pulse_pad_wait(const pp_pulse_pad *pad);

/** Frames of padding after the end, for a stream of `length`. */
int64_t pp_pulse_pad_tail(const pp_pulse_pad *pad, int64_t length);

/** The divisor of window `index`. `length` is INT64_MAX while the stream has not ended. */
int64_t pp_pulse_pad_divisor(const pp_pulse_pad *pad, int64_t index, int64_t length);

#endif
