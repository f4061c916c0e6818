#include "filter/fir_line.h"

#include "core/copy.h"
#include "pulse/lower.h"

static const char *row_at(const pp_fir_line *self, const pp_line *line, int64_t position) {
    return position < line->wrap
               ? line->rows + (size_t)(position - line->first) * self->row_bytes
               : line->wrapped + (size_t)(position - line->wrap) * self->row_bytes;
}

static int64_t start_of(const pp_window *window, int64_t index) {
    return index * window->stride - window->before;
}

/* Wide rows */

static void sum_window(const pp_fir_line *self, char *dst, const pp_line *line, int64_t index,
                       ptrdiff_t *offsets) {
    const pp_window *window = self->window;
    const pp_taps real = pp_window_taps(window, index, 0, line->length);
    const int64_t skipped = real.first - start_of(window, index);
    pp_terms terms = {
        .count = (size_t)real.count, .weights = self->terms.weights, .offsets = offsets};
    if (skipped && real.count) {
        terms.weights =
            (const char *)terms.weights + (size_t)(skipped / window->dilation) * self->cell_bytes;
    }
    for (int64_t tap = 0; tap < real.count; tap++)
        offsets[tap] = row_at(self, line, real.first + tap * window->dilation) - line->rows;
    self->kernel(dst, line->rows, self->row_bytes, &terms);
}

/* Narrow rows */

/* How many of `count` positions, from `position` on and a stride apart, come before `limit`. */
static size_t rows_before(int64_t limit, int64_t position, int64_t stride, size_t count) {
    if (limit <= position) return 0;
    if (limit > position + ((int64_t)count - 1) * stride) return count;
    return (size_t)(stride == 1 ? limit - position : pp_ceil_div(limit - position, stride));
}

/* Copies `count` rows, from `position` on and a stride apart, with zeros for padding. */
static void fill_plane(const pp_fir_line *self, char *plane, const pp_line *line, int64_t position,
                       size_t count) {
    const int64_t stride = self->window->stride;
    const size_t row_bytes = self->row_bytes;
    const int64_t ends[] = {pp_min(line->wrap, line->length), line->length};
    size_t done = rows_before(0, position, stride, count);
    if (done) memset(plane, 0, done * row_bytes);
    for (size_t part = 0; part < 2; part++) {
        const size_t end = rows_before(ends[part], position, stride, count);
        if (end <= done) continue;
        const char *rows = row_at(self, line, position + (int64_t)done * stride);
        if (stride == 1 || end - done == 1) {
            memcpy(plane + done * row_bytes, rows, (end - done) * row_bytes);
        } else {
            pp_copy_rows(plane + done * row_bytes, (ptrdiff_t)row_bytes, rows,
                         (ptrdiff_t)stride * (ptrdiff_t)row_bytes, end - done, row_bytes);
        }
        done = end;
    }
    if (done < count) memset(plane + done * row_bytes, 0, (count - done) * row_bytes);
}

/* The planes for `count` windows from position `start` on. The line itself may serve as one. */
static const char *planes_for(const pp_fir_line *self, const pp_line *line, int64_t start,
                              size_t count, char *scratch) {
    const pp_window *window = self->window;
    const int64_t end = start + (int64_t)count - 1 + window->span;
    if (self->planes == 1 && window->stride == 1 && start >= 0 && end <= line->length &&
        (end <= line->wrap || start >= line->wrap))
        return row_at(self, line, start);

    const size_t last_tap = self->terms.count - 1;
    const size_t rounds = last_tap / self->planes, last_plane = last_tap % self->planes;
    for (size_t plane = 0; plane < self->planes; plane++) {
        fill_plane(self, scratch + plane * self->plane_bytes, line,
                   start + (int64_t)plane * window->dilation,
                   count + (rounds - (plane > last_plane)) * self->tap_rows);
    }
    return scratch;
}

void pp_fir_line_run(const pp_fir_line *self, char *dst, const pp_line *line, int64_t first,
                     size_t count, char *scratch) {
    scratch += self->scratch;
    for (size_t some; count; count -= some, first += (int64_t)some, dst += some * self->row_bytes) {
        some = pp_min_size(count, self->most_windows);
        if (self->planes) {
            const char *planes =
                planes_for(self, line, start_of(self->window, first), some, scratch);
            self->kernel(dst, planes, some * self->row_bytes, &self->terms);
        } else {
            sum_window(self, dst, line, first, (ptrdiff_t *)scratch);
        }
    }
}

/* Planning */

static int64_t greatest_common_divisor(int64_t a, int64_t b) {
    while (b) {
        const int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static bool plan_planes(pp_builder *builder, pp_fir_line *self, int64_t windows,
                        pp_state_layout *scratch) {
    const pp_window *window = self->window;
    const int64_t common = greatest_common_divisor(window->stride, window->dilation);
    const int64_t phases = pp_min(window->stride / common, window->kernel);
    const int64_t tap_rows = window->dilation / common;
    /* The planes together should fit the cache, but each must still fill a tile of vectors. */
    const int64_t new_bytes = pp_max(PP_BLOCK_BYTES / phases, 2 * (int64_t)PP_FIR_WIDE_ROW_BYTES);
    windows = pp_min(windows, new_bytes / (int64_t)self->row_bytes);
    /* Taps so far apart that they share no rows get a plane each, without the rows between. */
    const int64_t planes = tap_rows > windows ? window->kernel : phases;
    const int64_t plane_rows = windows + (window->kernel - 1) / planes * tap_rows;

    ptrdiff_t *offsets = pp_builder_allocate(builder, self->terms.count * sizeof *offsets);
    if (!offsets) return false;
    self->terms.offsets = offsets;
    self->planes = (size_t)planes;
    self->tap_rows = (size_t)tap_rows;
    self->plane_bytes = (size_t)pp_align(plane_rows * (int64_t)self->row_bytes);
    self->most_windows = (size_t)windows;
    self->scratch = pp_reserve(scratch, planes, self->plane_bytes);
    for (size_t tap = 0; tap < self->terms.count; tap++) {
        offsets[tap] = (ptrdiff_t)(tap % self->planes * self->plane_bytes +
                                   tap / self->planes * self->tap_rows * self->row_bytes);
    }
    return true;
}

bool pp_fir_line_plan(pp_builder *builder, pp_fir_line *self, const pp_fir_design *design,
                      size_t row_bytes, int64_t windows, pp_state_layout *scratch) {
    *self = (pp_fir_line){
        .window = design->window,
        .kernel = pp_weighted_sum_for(design->dtype, builder->plan.info.isa),
        .terms = {.count = (size_t)design->window->kernel, .weights = design->weights},
        .cell_bytes = pp_dtype_bytes(design->dtype),
        .row_bytes = row_bytes,
        .most_windows = 1};
    if (design->is_finite && row_bytes < PP_FIR_WIDE_ROW_BYTES)
        return plan_planes(builder, self, windows, scratch);
    self->scratch = pp_reserve(scratch, design->window->kernel, sizeof(ptrdiff_t));
    return true;
}
