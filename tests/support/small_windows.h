/* Every small window, for holding closed forms to a count of taps. */
#ifndef TESTS_SUPPORT_SMALL_WINDOWS_H
#define TESTS_SUPPORT_SMALL_WINDOWS_H

#include "core/window.h"

/* The test fails, and names the window and the length, unless `holds` is true of them all. */
void assert_for_small_windows(bool (*holds)(const pp_window *window, int64_t length));

/* The taps of window `index` at positions from `low` up to, not including, `high`. */
pp_taps count_taps(const pp_window *window, int64_t index, int64_t low, int64_t high);

/* Slides the window along until it no longer belongs on an axis of `length`. */
int64_t count_windows(const pp_window *window, int64_t length);

static inline int64_t last_tap(const pp_window *window, int64_t index) {
    return index * window->stride - window->before + (window->kernel - 1) * window->dilation;
}

#endif
