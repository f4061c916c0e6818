/** The geometry of a window on one axis. Window j has taps at j stride - before + i dilation. */
#ifndef PP_CORE_WINDOW_H
#define PP_CORE_WINDOW_H

#include "pulsepool/pool.h"

typedef struct pp_window {
    int64_t kernel, stride, dilation;
    int64_t span;          /**< from the first tap to the last, both included */
    int64_t before, after; /**< each below the span */
    bool ceil;
} pp_window;

/** Some of one window's taps. */
typedef struct pp_taps {
    int64_t first; /**< the position of the first of them */
    int64_t count;
} pp_taps;

/** Sets the padding to what `padding` means on an axis of `length`. */
void pp_window_pad(pp_window *window, pp_padding padding, int64_t length);

/** How many windows an axis of `length` has. */
int64_t pp_window_count(const pp_window *window, int64_t length);

/** How many windows end within the first `arrived` real cells, whatever follows them. */
int64_t pp_window_complete(const pp_window *window, int64_t arrived);

/** The taps of window `index` at positions from `low` up to, not including, `high`. */
pp_taps pp_window_taps(const pp_window *window, int64_t index, int64_t low, int64_t high);

/** What a mean divides window `index` by; never less than 1. */
int64_t pp_window_divisor(const pp_window *window, int64_t index, int64_t length, bool include_pad);

#endif
