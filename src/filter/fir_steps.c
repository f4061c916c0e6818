#include "filter/fir_steps.h"

#include "delay/windows.h"
#include "pulse/lower.h"

/* In time */

typedef struct time_step {
    pp_window_reader reader;
    pp_fir_line fir;
} time_step;

static void process_time(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const time_step *self = (const time_step *)step;
    const pp_window *window = self->reader.window;
    const pp_windows *windows = pp_windows_of(step, pulses);
    pp_pulse *out = pp_output_of(step, pulses);
    const int64_t first = windows->first * window->stride - window->before;
    const pp_line_rows line = {.first = first,
                               .length = windows->length,
                               .rows = windows->frames,
                               .wrap = first + (int64_t)windows->wrap,
                               .wrapped = windows->wrapped};
    (void)history;
    out->frames = windows->count;
    pp_fir_line_run(&self->fir, out->buffer, &line, windows->first, windows->count, scratch);
}

static pp_step *lower_in_time(pp_builder *builder, const pp_node *node,
                              const pp_fir_design *design) {
    time_step *self = pp_step_create(builder, sizeof *self, node);
    if (!self ||
        !pp_fir_line_plan(builder, &self->fir, design, node->facts->frame_bytes,
                          pp_pulse_frames(builder, node), &self->reader.step.scratch_layout))
        return NULL;
    pp_window_reader_plan(&self->reader, design->window);
    self->reader.step.process = process_time;
    return &self->reader.step;
}

/* On a frame's axis */

/* A line that gives fewer bytes than this is short, and costs more to set up than to transpose. */
enum { SHORT_LINE_BYTES = 64, MOST_BUNDLE_ROW_BYTES = 2048 };

typedef struct frame_step {
    pp_step step;
    pp_fir_line fir;
    size_t frame_lines, row_bytes;
    size_t length, windows; /* the rows of a line, before and after */
    /* Short lines are transposed a bundle at a time, into one line of wide rows. */
    size_t bundle_lines;
    size_t bundle_in, bundle_out; /* offsets in the scratch */
} frame_step;

static pp_line_rows line_at(const frame_step *self, const char *rows) {
    return (pp_line_rows){.length = (int64_t)self->length, .rows = rows, .wrap = INT64_MAX};
}

static void process_lines(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const frame_step *self = (const frame_step *)step;
    const pp_pulse *in = pp_input_of(step, pulses, 0);
    pp_pulse *out = pp_output_of(step, pulses);
    (void)history;
    out->frames = in->frames;
    for (size_t i = 0; i < in->frames * self->frame_lines; i++) {
        const pp_line_rows line = line_at(self, in->data + i * self->length * self->row_bytes);
        pp_fir_line_run(&self->fir, out->buffer + i * self->windows * self->row_bytes, &line, 0,
                        self->windows, scratch);
    }
}

static void process_rows(const pp_step *step, char *history, char *scratch, pp_pulse *pulses,
                         size_t first, size_t rows) {
    const frame_step *self = (const frame_step *)step;
    const pp_window *window = self->fir.window;
    const pp_pulse *in = pp_input_of(step, pulses, 0);
    pp_pulse *out = pp_output_of(step, pulses);
    pp_line_rows line = line_at(self, in->data);
    (void)history;
    line.first = pp_max((int64_t)first * window->stride - window->before, 0);
    out->frames = in->frames;
    if (in->frames) pp_fir_line_run(&self->fir, out->buffer, &line, (int64_t)first, rows, scratch);
}

static void filter_bundle(const frame_step *self, char *dst, const char *src, size_t lines,
                          char *scratch) {
    char *in = scratch + self->bundle_in, *out = scratch + self->bundle_out;
    const size_t row = self->row_bytes, wide_row = lines * row;
    pp_fir_line fir = self->fir;
    fir.row_bytes = wide_row;
    for (size_t i = 0; i < self->length; i++) {
        pp_copy_rows(in + i * wide_row, (ptrdiff_t)row, src + i * row,
                     (ptrdiff_t)(self->length * row), lines, row);
    }
    const pp_line_rows line = line_at(self, in);
    pp_fir_line_run(&fir, out, &line, 0, self->windows, scratch);
    for (size_t i = 0; i < self->windows; i++) {
        pp_copy_rows(dst + i * row, (ptrdiff_t)(self->windows * row), out + i * wide_row,
                     (ptrdiff_t)row, lines, row);
    }
}

static void process_bundles(const pp_step *step, char *history, char *scratch, pp_pulse *pulses) {
    const frame_step *self = (const frame_step *)step;
    const pp_pulse *in = pp_input_of(step, pulses, 0);
    pp_pulse *out = pp_output_of(step, pulses);
    const size_t lines = in->frames * self->frame_lines;
    (void)history;
    out->frames = in->frames;
    for (size_t i = 0; i < lines; i += self->bundle_lines) {
        filter_bundle(self, out->buffer + i * self->windows * self->row_bytes,
                      in->data + i * self->length * self->row_bytes,
                      pp_min_size(self->bundle_lines, lines - i), scratch);
    }
}

static bool plan_bundles(pp_builder *builder, frame_step *self, const pp_fir_design *design) {
    pp_state_layout *scratch = &self->step.scratch_layout;
    const size_t row_bytes = pp_max_size(
        pp_min_size(PP_BLOCK_BYTES / self->length, MOST_BUNDLE_ROW_BYTES), PP_FIR_WIDE_ROW_BYTES);
    self->step.process = process_bundles;
    self->bundle_lines = row_bytes / self->row_bytes;
    self->bundle_in = pp_reserve(scratch, (int64_t)self->length, row_bytes);
    self->bundle_out = pp_reserve(scratch, (int64_t)self->windows, row_bytes);
    return pp_fir_line_plan(builder, &self->fir, design, row_bytes, 1, scratch);
}

static pp_step *lower_on_frame_axis(pp_builder *builder, const pp_node *node,
                                    const pp_fir_design *design, int axis) {
    static const pp_step_kind over_rows = {.process_rows = process_rows};
    const pp_facts *facts = node->facts;
    frame_step *self = pp_step_create(builder, sizeof *self, node);
    if (!self) return NULL;
    self->row_bytes = pp_dtype_bytes(facts->dtype);
    for (int inner = axis; inner < facts->rank; inner++)
        self->row_bytes *= (size_t)facts->shape[inner];
    self->length = (size_t)node->inputs[0]->facts->shape[axis - 1];
    self->windows = (size_t)facts->shape[axis - 1];
    self->frame_lines = facts->frame_bytes / (self->windows * self->row_bytes);
    if (self->windows * self->row_bytes < SHORT_LINE_BYTES && self->length <= SHORT_LINE_BYTES)
        return plan_bundles(builder, self, design) ? &self->step : NULL;

    self->step.process = process_lines;
    if (axis == 1) self->step.kind = &over_rows;
    return pp_fir_line_plan(builder, &self->fir, design, self->row_bytes, (int64_t)self->windows,
                            &self->step.scratch_layout)
               ? &self->step
               : NULL;
}

pp_step *pp_fir_lower(pp_builder *builder, const pp_node *node, const pp_fir_design *design,
                      int axis) {
    return axis ? lower_on_frame_axis(builder, node, design, axis)
                : lower_in_time(builder, node, design);
}
