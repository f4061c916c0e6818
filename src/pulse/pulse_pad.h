/** PulsePad: a window's padding in time.
 *
 *  As a step, it passes its input on untouched, and is drained of filler frames at both ends. A
 *  pool whose history starts as filler needs none sent, and absorbs the step. What is left then is
 *  this arithmetic: when the first window ends, and what a mean divides by. */
#ifndef PP_PULSE_PULSE_PAD_H
#define PP_PULSE_PULSE_PAD_H

#include "pulse/builder.h"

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

/** A node that pads `source` for a window. It is not in the graph yet. */
pp_node *pp_pulse_pad_create(pp_builder *builder, const pp_node *source,
                             const pp_window_request *request);

#endif
