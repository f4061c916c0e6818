#include "pool/quantile_steps.h"

#include "delay/windows.h"
#include "pool/frame_axis.h"
#include "pool/quantile/direct.h"
#include "pool/quantile/sliding.h"
#include "pulse/lower.h"

/* Straight from the taps */

typedef struct direct_step {
    pp_window_reader reader;
    size_t in_frame_bytes;
    size_t stored; /* for k=all, the offset of the frames in the history, after their count */
    pp_direct_quantile direct;
} direct_step;

static pp_time_taps frames_as_windows(const direct_step *self, const pp_pulse *in) {
    return (pp_time_taps){.first = in->data,
                          .windows = in->frames,
                          .taps = 1,
                          .window_step = (ptrdiff_t)self->in_frame_bytes,
                          .wrap = SIZE_MAX};
}

static void process_frames(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const direct_step *self = (const direct_step *)step;
    const pp_time_taps time = frames_as_windows(self, pp_input_of(step, pulses, 0));
    pp_pulse *out = pp_output_of(step, pulses);
    (void)history;
    out->frames = time.windows;
    pp_direct_quantiles(&self->direct, scratch, out->buffer, &time);
}

static void process_rows(const pp_step *step, char *history, char *scratch, pp_pulse *pulses,
                         size_t first, size_t rows) {
    const pp_pulse *in = pp_input_of(step, pulses, 0);
    pp_pulse *out = pp_output_of(step, pulses);
    (void)history;
    out->frames = in->frames;
    if (in->frames == 0) return;
    pp_direct_quantile_rows(&((const direct_step *)step)->direct, scratch, out->buffer, in->data,
                            first, rows);
}

/* Window `index` of the pulse, and those after it up to where a tap enters or leaves the padding,
 * or crosses the end of the ring. */
static pp_time_taps windows_alike(const pp_window *window, const pp_windows *windows,
                                  size_t index) {
    const pp_taps real =
        pp_window_taps(window, windows->first + (int64_t)index, 0, windows->length);
    pp_time_taps time = {.windows = 1, .taps = (size_t)real.count, .wrap = SIZE_MAX};
    if (real.count == 0) return time;
    const int64_t dilation = window->dilation, last = (real.count - 1) * dilation;
    const size_t frame = (size_t)(real.first + window->before - windows->first * window->stride);
    size_t unbroken;
    time.first = pp_windows_frame(windows, frame, &unbroken);
    time.tap_step = (ptrdiff_t)((size_t)dilation * windows->frame_bytes);
    if (unbroken <= (size_t)last) {
        time.wrap = (unbroken - 1) / (size_t)dilation + 1;
        time.wrap_offset = windows->wrapped - (time.first + unbroken * windows->frame_bytes);
    }
    if (index + 1 == windows->count) return time;

    size_t leeway = unbroken - (pp_min_size(time.wrap, time.taps) - 1) * (size_t)dilation;
    leeway = pp_at_most(leeway, windows->length - real.first - last);
    if (frame > index * (size_t)window->stride) leeway = pp_at_most(leeway, dilation - real.first);
    time.windows = pp_min_size(windows->count - index, (leeway - 1) / (size_t)window->stride + 1);
    time.window_step = (ptrdiff_t)((size_t)window->stride * windows->frame_bytes);
    return time;
}

static void process_windows(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const direct_step *self = (const direct_step *)step;
    const pp_windows *windows = pp_windows_of(step, pulses);
    pp_pulse *out = pp_output_of(step, pulses);
    (void)history;
    for (out->frames = 0; out->frames < windows->count;) {
        const pp_time_taps time = windows_alike(self->reader.window, windows, out->frames);
        pp_direct_quantiles(&self->direct, scratch, pp_output_end(step, pulses), &time);
        out->frames += time.windows;
    }
}

/* All of time is stored, and ranked in the drain. */

static int64_t count_global(const pp_step *step, const int64_t *arrived, bool ended) {
    return ended && arrived[step->inputs[0]] > 0;
}

static void reset_global(const pp_step *step, char *history) {
    (void)step;
    *(size_t *)history = 0;
}

static void store_frames(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const direct_step *self = (const direct_step *)step;
    const pp_pulse *in = pp_input_of(step, pulses, 0);
    const size_t end = self->stored + *(size_t *)history * self->in_frame_bytes;
    (void)scratch;
    pp_output_of(step, pulses)->frames = 0;
    if (in->frames == 0) return;
    assert(end + in->frames * self->in_frame_bytes <= (size_t)step->history_layout.bytes);
    memcpy(history + end, in->data, in->frames * self->in_frame_bytes);
    *(size_t *)history += in->frames;
}

static void drain_global(const pp_step *step, char *history, char *scratch, pp_pulse *pulses,
                         size_t frames) {
    const direct_step *self = (const direct_step *)step;
    const pp_time_taps time = {.first = history + self->stored,
                               .windows = frames,
                               .taps = *(size_t *)history,
                               .tap_step = (ptrdiff_t)self->in_frame_bytes,
                               .wrap = SIZE_MAX};
    pp_direct_quantiles(&self->direct, scratch, pp_output_end(step, pulses), &time);
}

static pp_step *lower_direct(pp_builder *builder, const pp_node *node,
                             const pp_quantile_plan *plan) {
    static const pp_step_kind on_frames = {.process_rows = process_rows};
    static const pp_step_kind global = {
        .count = count_global, .reset = reset_global, .drain = drain_global};
    const pp_facts *in = node->inputs[0]->facts;
    direct_step *self = pp_step_create(builder, sizeof *self, node);
    if (!self) return NULL;
    pp_step *step = &self->reader.step;
    self->in_frame_bytes = in->frame_bytes;
    self->direct.rule = plan->rule;
    self->direct.kernels = plan->method == PP_QUANTILE_NETWORK ? plan->work.kernels : NULL;
    pp_direct_quantile_plan(&self->direct, plan->spec->windows + 1, in, plan->work.real_taps,
                            &step->scratch_layout);
    if (plan->spec->extent == PP_TIME_GLOBAL) {
        step->kind = &global;
        step->process = store_frames;
        pp_reserve(&step->history_layout, 1, sizeof(size_t));
        self->stored = pp_reserve(&step->history_layout, in->length, in->frame_bytes);
    } else if (plan->spec->windows[0].kernel > 1) {
        pp_window_reader_plan(&self->reader, &plan->spec->windows[0]);
        step->process = process_windows;
    } else {
        step->kind = &on_frames;
        step->process = process_frames;
    }
    return step;
}

/* Sliding */

typedef struct sliding_step {
    pp_window_reader reader;
    pp_slider slider;
    size_t row_cells, row_bytes;
    const pp_window *window; /* counted in rows */
    int64_t frame_rows;      /* in time */
    /* On a frame axis */
    size_t frame_lines, length, windows, abreast;
    size_t lines_in, lines_out; /* offsets in the scratch, which starts with the slider's state */
} sliding_step;

static void reset_time(const pp_step *step, char *history) {
    const sliding_step *self = (const sliding_step *)step;
    pp_sliding_reset(&self->slider, self->window, history, self->row_cells);
}

static void slide_in_time(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const sliding_step *self = (const sliding_step *)step;
    const pp_recent_frames *recent = pp_recent_frames_of(step, pulses);
    pp_pulse *out = pp_output_of(step, pulses);
    const int64_t rows = self->frame_rows;
    const pp_stretch stretch = {.window = self->window,
                                .from = recent->first_new * rows,
                                .to = recent->end * rows,
                                .length = recent->length * rows,
                                .cells = self->row_cells,
                                .row_bytes = self->row_bytes,
                                .rows = recent->frames,
                                .wrapped = recent->wrapped,
                                .first = recent->first * rows,
                                .wrap = recent->wrap * rows};
    (void)scratch;
    out->frames = pp_slide_quantile(&self->slider, history, out->buffer, &stretch);
}

/* One line, whose rows are `abreast` times as wide as the frame's. */
static void slide_along_line(const sliding_step *self, char *scratch, char *dst, const char *src,
                             size_t abreast) {
    const pp_window *window = self->window;
    const pp_stretch stretch = {.window = window,
                                .to = pp_rows_under(window, (int64_t)self->windows),
                                .length = (int64_t)self->length,
                                .cells = abreast * self->row_cells,
                                .row_bytes = abreast * self->row_bytes,
                                .rows = src,
                                .first = window->before,
                                .wrap = INT64_MAX};
    pp_sliding_reset(&self->slider, window, scratch, stretch.cells);
    pp_slide_quantile(&self->slider, scratch, dst, &stretch);
}

static void slide_on_frames(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const sliding_step *self = (const sliding_step *)step;
    const pp_pulse *in = pp_input_of(step, pulses, 0);
    pp_pulse *out = pp_output_of(step, pulses);
    const size_t row = self->row_bytes, lines = in->frames * self->frame_lines;
    (void)history;
    out->frames = in->frames;
    for (size_t line = 0; line < lines; line += self->abreast) {
        const size_t abreast = pp_min_size(self->abreast, lines - line);
        const char *src = in->data + line * self->length * row;
        char *dst = out->buffer + line * self->windows * row;
        if (abreast == 1) {
            slide_along_line(self, scratch, dst, src, 1);
            continue;
        }
        char *lines_in = scratch + self->lines_in, *lines_out = scratch + self->lines_out;
        for (size_t i = 0; i < abreast; i++) {
            pp_copy_rows(lines_in + i * row, (ptrdiff_t)(abreast * row),
                         src + i * self->length * row, (ptrdiff_t)row, self->length, row);
        }
        slide_along_line(self, scratch, lines_out, lines_in, abreast);
        for (size_t i = 0; i < abreast; i++) {
            pp_copy_rows(dst + i * self->windows * row, (ptrdiff_t)row, lines_out + i * row,
                         (ptrdiff_t)(abreast * row), self->windows, row);
        }
    }
}

static pp_step *lower_sliding(pp_builder *builder, const pp_node *node,
                              const pp_quantile_plan *plan) {
    static const pp_step_kind in_time = {.count = pp_count_windows, .reset = reset_time};
    const pp_facts *in = node->inputs[0]->facts;
    const pp_window *window = plan->work.window;
    sliding_step *self = pp_step_create(builder, sizeof *self, node);
    if (!self) return NULL;
    pp_step *step = &self->reader.step;
    self->reader.window = &plan->spec->windows[0];
    self->window = window;
    self->frame_rows = plan->frame_rows;
    self->slider = pp_slider_for(plan->method, &plan->work);
    self->row_cells = (size_t)plan->row_cells;
    self->row_bytes = self->row_cells * pp_dtype_bytes(in->dtype);
    const int64_t state_bytes =
        pp_sliding_state_bytes(&self->slider, window, plan->abreast * (int64_t)self->row_cells);
    if (plan->axis == 0) {
        step->kind = &in_time;
        step->process = slide_in_time;
        pp_reserve(&step->history_layout, state_bytes, 1);
        return step;
    }
    step->process = slide_on_frames;
    self->length = (size_t)in->shape[plan->axis - 1];
    self->windows = (size_t)node->facts->shape[plan->axis - 1];
    self->frame_lines = (size_t)in->frame_cells / self->length / self->row_cells;
    self->abreast = (size_t)plan->abreast;
    const size_t wide_row = self->abreast > 1 ? self->abreast * self->row_bytes : 0;
    pp_reserve(&step->scratch_layout, state_bytes, 1);
    self->lines_in = pp_reserve(&step->scratch_layout, (int64_t)self->length, wide_row);
    self->lines_out = pp_reserve(&step->scratch_layout, (int64_t)self->windows, wide_row);
    return step;
}

pp_step *pp_quantile_lower(pp_builder *builder, const pp_node *node, const pp_quantile_plan *plan) {
    return (pp_quantile_slides(plan->method) ? lower_sliding : lower_direct)(builder, node, plan);
}
