#include "delay/windows.h"

#include <assert.h>

typedef struct window_history {
    pp_ring_counts ring;
    size_t spent; /* frames before the next window's first. They go once the reader is done. */
    int64_t windows, length;
} window_history;

static void reset(const pp_step *step, char *history) {
    (void)step;
    *(window_history *)history = (window_history){.spent = 0};
}

static void process(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const pp_window_delay *delay = (const pp_window_delay *)step;
    const pp_ring *ring = &delay->ring;
    window_history *now = (window_history *)history;
    const pp_pulse *in = pp_input_of(step, pulses, 0);
    pp_pulse *out = pp_output_of(step, pulses);
    (void)scratch;

    /* With a stride longer than the span, some frames are spent before they arrive. */
    const size_t dropped = pp_min_size(now->spent, now->ring.held);
    const size_t skipped = pp_min_size(now->spent - dropped, in->frames);
    pp_ring_drop(ring, history, dropped);
    assert(now->ring.held + in->frames - skipped <= ring->capacity);
    pp_ring_append(ring, history, in->data + skipped * ring->frame_bytes, in->frames - skipped);
    now->length += (int64_t)(in->frames - in->padding);

    const size_t held = now->ring.held;
    pp_windows *windows = (pp_windows *)out->buffer;
    *windows =
        (pp_windows){.count = held < delay->span ? 0 : (held - delay->span) / delay->stride + 1,
                     .first = now->windows,
                     .length = now->length,
                     .wrapped = history + ring->offset,
                     .frame_bytes = ring->frame_bytes};
    windows->frames = pp_ring_at(ring, history, 0, &windows->wrap);
    now->spent += windows->count * delay->stride - dropped - skipped;
    now->windows += (int64_t)windows->count;
    out->frames = in->frames;
}

void pp_window_delay_plan(pp_window_delay *delay, int64_t span, int64_t stride, int64_t block) {
    static const pp_step_kind kind = {.reset = reset};
    delay->step.kind = &kind;
    delay->step.process = process;
    delay->step.buffer_bytes = sizeof(pp_windows);
    delay->span = (size_t)span;
    delay->stride = (size_t)stride;
    /* Narrow frames fill whole cache lines, so that windows keep their alignment round the ring. */
    const int64_t unit = pp_max(PP_ALIGNMENT / (int64_t)delay->step.frame_bytes, 1);
    delay->ring = pp_ring_plan(&delay->step.history_layout, sizeof(window_history),
                               pp_ceil_div(span - 1 + block, unit) * unit, delay->step.frame_bytes);
}

/* A tap leaves as the one a whole kernel later enters. So this Delay is that of a window one tap
 * longer, at a stride of 1. */
static void process_sliding(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const window_history *now = (const window_history *)history;
    process(step, history, scratch, pulses);
    pp_pulse *out = pp_output_of(step, pulses);
    const pp_windows windows = *(const pp_windows *)out->buffer;
    const int64_t end = windows.first + (int64_t)now->ring.held;
    *(pp_recent_frames *)out->buffer =
        (pp_recent_frames){.first = windows.first,
                           .first_new = end - (int64_t)out->frames,
                           .end = end,
                           .length = windows.length,
                           .frames = windows.frames,
                           .wrapped = windows.wrapped,
                           .wrap = windows.first + (int64_t)windows.wrap};
}

void pp_sliding_delay_plan(pp_window_delay *delay, const pp_window *window, int64_t block) {
    pp_window_delay_plan(delay, window->span + window->dilation, 1, block);
    delay->step.process = process_sliding;
    delay->step.buffer_bytes = (int64_t)pp_max_size(sizeof(pp_windows), sizeof(pp_recent_frames));
}

/* The frames that arrive include the padding, which a window's positions leave out. */
int64_t pp_count_windows(const pp_step *step, const int64_t *arrived, bool ended) {
    const pp_window *window = ((const pp_window_reader *)step)->window;
    (void)ended;
    return pp_window_complete(window, arrived[step->inputs[0]] - window->before);
}

void pp_window_reader_plan(pp_window_reader *reader, const pp_window *window) {
    static const pp_step_kind kind = {.count = pp_count_windows};
    reader->step.kind = &kind;
    reader->window = window;
}
