#include "pool/frame_axis.h"

static pp_line line_with(const pp_window *window, int64_t length, int64_t windows) {
    const int64_t from = pp_min(pp_ceil_div(window->before, window->stride), windows);
    const int64_t to = pp_max(pp_min(pp_window_complete(window, length), windows), from);
    return (pp_line){.window = *window,
                     .length = (size_t)length,
                     .windows = (size_t)windows,
                     .inner_from = (size_t)from,
                     .inner_to = (size_t)to};
}

pp_line pp_line_of(const pp_window *window, int64_t length) {
    return line_with(window, length, pp_window_count(window, length));
}

pp_line pp_line_band(const pp_line *line, size_t first, size_t windows, size_t *first_row) {
    pp_window window = line->window;
    const int64_t count = (int64_t)pp_min_size(windows, line->windows - first);
    const int64_t start = (int64_t)first * window.stride - window.before;
    const int64_t from = pp_max(start, 0);
    const int64_t to = pp_min(start + pp_rows_under(&window, count), (int64_t)line->length);
    window.before = from - start;
    *first_row = (size_t)from;
    if (from != start || to - from != pp_rows_under(&window, count))
        return line_with(&window, to - from, count);
    /* Most bands touch no padding, and are spared the divisions. */
    return (pp_line){.window = window,
                     .length = (size_t)(to - from),
                     .windows = (size_t)count,
                     .inner_to = (size_t)count};
}
