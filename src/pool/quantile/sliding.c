#include "pool/quantile/sliding.h"

#include "core/arithmetic.h"

/* Most windows have no stride or dilation, and a small push would notice the divisions. */
static int64_t steps_in(int64_t positions, int64_t step) {
    return step == 1 ? positions : pp_ceil_div(positions, step);
}

static int64_t phase_bytes(const pp_slider *slider, int64_t cells) {
    return pp_times(steps_in(cells, (int64_t)slider->block_cells), slider->block_bytes);
}

int64_t pp_sliding_state_bytes(const pp_slider *slider, const pp_window *window, int64_t cells) {
    return pp_times(phase_bytes(slider, cells), window->dilation);
}

void pp_sliding_reset(const pp_slider *slider, const pp_window *window, char *state, size_t cells) {
    for (int64_t phase = 0; phase < window->dilation; phase++)
        slider->reset(slider, state + phase * phase_bytes(slider, (int64_t)cells), cells);
}

static int64_t windows_ended_before(const pp_window *window, int64_t position) {
    return pp_window_complete(window, position - window->before);
}

/* The row at `position`, or NULL for padding. Lowers `alike` to how far that holds, in a line. */
static const char *row_at(const pp_stretch *stretch, int64_t position, int64_t *alike) {
    const int64_t start = stretch->window->before, end = start + stretch->length;
    if (position < start) *alike = pp_min(*alike, start - position);
    if (position < start || position >= end) return NULL;
    const bool is_wrapped = position >= stretch->wrap;
    *alike = pp_min(*alike, (is_wrapped ? end : pp_min(end, stretch->wrap)) - position);
    return is_wrapped ? stretch->wrapped + (size_t)(position - stretch->wrap) * stretch->row_bytes
                      : stretch->rows + (size_t)(position - stretch->first) * stretch->row_bytes;
}

/* Of the window of this phase that ends just before `position`. */
static size_t real_taps_before(const pp_stretch *stretch, int64_t position) {
    const pp_window *window = stretch->window;
    const int64_t reach = window->kernel * window->dilation;
    const int64_t first = position - window->before - reach;
    const int64_t from = pp_min(pp_max(-first, 0), reach);
    const int64_t to = pp_min(pp_max(stretch->length - first, 0), reach);
    return (size_t)(steps_in(to, window->dilation) - steps_in(from, window->dilation));
}

static int64_t common_divisor(int64_t a, int64_t b) {
    while (a > 1 && b) {
        const int64_t rest = a % b;
        a = b, b = rest;
    }
    return a;
}

/* Sets out which of the moves from `position` on end a window. None does in a window's first span.
 */
static void find_results(pp_moves *moves, char *dst, const pp_stretch *stretch, int64_t position) {
    const pp_window *window = stretch->window;
    const int64_t stride = window->stride, dilation = window->dilation;
    moves->wait = moves->count;
    if (position < window->span - 1) return;
    const int64_t shared = common_divisor(stride, dilation);
    int64_t wait = 0, past = stride == 1 ? 0 : (position - window->span + 1) % stride;
    if (dilation == 1 && past) wait = stride - past, past = 0;
    for (; past && wait < (int64_t)moves->count; wait++)
        past = (past + dilation) % stride;
    if (wait >= (int64_t)moves->count) return;
    const int64_t earlier = windows_ended_before(window, position + wait * dilation) -
                            windows_ended_before(window, stretch->from);
    moves->wait = (size_t)wait;
    moves->stride = (size_t)steps_in(stride, shared);
    moves->dst = dst + (size_t)earlier * stretch->row_bytes;
    moves->dst_step = (size_t)steps_in(dilation, shared) * stretch->row_bytes;
}

static void slide_phase(const pp_slider *slider, char *state, char *dst, const pp_stretch *stretch,
                        int64_t position) {
    const pp_window *window = stretch->window;
    const int64_t dilation = window->dilation;
    while (position < stretch->to) {
        int64_t alike = stretch->to - position;
        if (position < window->span - 1) alike = pp_min(alike, window->span - 1 - position);
        pp_moves moves = {.cells = stretch->cells,
                          .src_step = (size_t)dilation * stretch->row_bytes,
                          .real_taps = real_taps_before(stretch, position),
                          .slot = (size_t)(steps_in(position, dilation) % window->kernel)};
        moves.entering = row_at(stretch, position, &alike);
        moves.leaving = row_at(stretch, position - window->kernel * dilation, &alike);
        moves.count = (size_t)steps_in(alike, dilation);
        find_results(&moves, dst, stretch, position);
        if (moves.entering || moves.leaving || moves.dst) slider->move(slider, state, &moves);
        position += (int64_t)moves.count * dilation;
    }
}

size_t pp_slide_quantile(const pp_slider *slider, char *state, char *dst,
                         const pp_stretch *stretch) {
    const pp_window *window = stretch->window;
    const int64_t end = pp_min(stretch->to, stretch->from + window->dilation);
    for (int64_t position = stretch->from; position < end; position++) {
        const int64_t phase = window->dilation == 1 ? 0 : position % window->dilation;
        const int64_t offset = phase ? phase * phase_bytes(slider, (int64_t)stretch->cells) : 0;
        slide_phase(slider, state + offset, dst, stretch, position);
    }
    return (size_t)(windows_ended_before(window, stretch->to) -
                    windows_ended_before(window, stretch->from));
}
