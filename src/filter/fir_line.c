#include "filter/fir_line.h"

#include "core/copy.h"
#include "pulse/lower.h"

/* Fewer bytes than this cost less to copy than another call of the kernel does. */
enum { LEAST_CUT_BYTES = 1024 };

static const char *row_at(const pp_fir_line *self, const pp_line_rows *line, int64_t position) {
    return position < line->wrap
               ? line->rows + (size_t)(position - line->first) * self->row_bytes
               : line->wrapped + (size_t)(position - line->wrap) * self->row_bytes;
}

static int64_t start_of(const pp_window *window, int64_t index) {
    return index * window->stride - window->before;
}

/* Wide rows */

static void sum_window(const pp_fir_line *self, char *dst, const pp_line_rows *line, int64_t index,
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
static void fill_plane(const pp_fir_line *self, char *plane, const pp_line_rows *line,
                       int64_t position, size_t count) {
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

static void fill_planes(const pp_fir_line *self, char *planes, const pp_line_rows *line,
                        int64_t start, size_t count) {
    const size_t last_tap = self->terms.count - 1;
    const size_t rounds = last_tap / self->planes, last_plane = last_tap % self->planes;
    for (size_t plane = 0; plane < self->planes; plane++) {
        fill_plane(self, planes + plane * self->plane_bytes, line,
                   start + (int64_t)plane * self->window->dilation,
                   count + (rounds - (plane > last_plane)) * self->tap_rows);
    }
}

/* With no stride, the line itself serves as the plane, except across its ends and its wrap. Of
 * `*count` windows from position `start` on, this says whether the first ones can be read so, and
 * cuts `*count` where that changes, if a cut is worth the call. */
static bool can_read_in_place(const pp_fir_line *self, const pp_line_rows *line, int64_t start,
                              size_t *count) {
    if (self->planes > 1 || self->window->stride > 1) return false;
    const int64_t seam = start < 0            ? 0
                         : start < line->wrap ? pp_min(line->wrap, line->length)
                                              : line->length;
    const int64_t clear = seam - start - self->window->span + 1;
    if (clear >= (int64_t)*count) return true;
    if (*count * self->row_bytes < LEAST_CUT_BYTES) return false;
    const int64_t tile = (int64_t)self->tile_rows;
    if (clear >= tile) {
        *count = (size_t)(clear / tile * tile);
        return true;
    }
    if (seam < line->length) *count = pp_at_most(*count, pp_ceil_div(seam - start, tile) * tile);
    return false;
}

/* Does some of the `count` windows from position `start` on, and returns how many. */
static size_t sum_planes(const pp_fir_line *self, char *dst, const pp_line_rows *line,
                         int64_t start, size_t count, char *planes) {
    const bool is_in_place = can_read_in_place(self, line, start, &count);
    if (!is_in_place) {
        count = pp_min_size(count, self->most_windows);
        fill_planes(self, planes, line, start, count);
    }
    self->kernel(dst, is_in_place ? row_at(self, line, start) : planes, count * self->row_bytes,
                 &self->terms);
    return count;
}

void pp_fir_line_run(const pp_fir_line *self, char *dst, const pp_line_rows *line, int64_t first,
                     size_t count, char *scratch) {
    scratch += self->scratch;
    for (size_t done = 0; done < count;) {
        char *rows = dst + done * self->row_bytes;
        const int64_t index = first + (int64_t)done;
        if (self->planes) {
            done +=
                sum_planes(self, rows, line, start_of(self->window, index), count - done, scratch);
        } else {
            sum_window(self, rows, line, index, (ptrdiff_t *)scratch);
            done++;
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

/* How many taps apart two are whose rows make a pair in a plane of `phases`; 0 if none are. */
static size_t pair_distance(const pp_fir_line *self, int64_t phases) {
    if (self->tap_rows > PP_PAIR_BYTES) return 0;
    const size_t tap_bytes = self->tap_rows * self->row_bytes;
    return tap_bytes && PP_PAIR_BYTES % tap_bytes == 0 ? PP_PAIR_BYTES / tap_bytes * (size_t)phases
                                                       : 0;
}

/* Puts the taps that have a partner `distance` later first, each with that partner. The order of
 * the sum thus rests on the window and the row's size alone. */
static bool order_terms(pp_builder *builder, pp_fir_line *self, size_t distance) {
    const size_t count = self->terms.count, cell = self->cell_bytes;
    ptrdiff_t *offsets = pp_builder_allocate(builder, count * sizeof *offsets);
    char *weights = pp_builder_allocate(builder, count * cell);
    if (!offsets || !weights) return false;
    size_t singles = 0;
    for (size_t tap = 0; tap < count; tap++) {
        const bool is_second = distance && tap / distance % 2;
        const size_t first = is_second ? tap - distance : tap;
        const size_t term = distance && first + distance < count
                                ? first / distance * distance + 2 * (first % distance) + is_second
                                : count - ++singles;
        memcpy(weights + term * cell, (const char *)self->terms.weights + tap * cell, cell);
        offsets[term] = (ptrdiff_t)(tap % self->planes * self->plane_bytes +
                                    tap / self->planes * self->tap_rows * self->row_bytes);
    }
    self->terms = (pp_terms){
        .count = count, .paired = count - singles, .weights = weights, .offsets = offsets};
    return true;
}

static bool plan_planes(pp_builder *builder, pp_fir_line *self, int64_t windows,
                        pp_state_layout *scratch) {
    const pp_window *window = self->window;
    const int64_t common = greatest_common_divisor(window->stride, window->dilation);
    const int64_t phases = pp_min(window->stride / common, window->kernel);
    const int64_t tap_rows = window->dilation / common;
    /* The planes together should fit the cache, but each must still fill whole tiles of vectors. */
    const int64_t new_bytes = pp_max(PP_BLOCK_BYTES / phases, 2 * (int64_t)PP_FIR_WIDE_ROW_BYTES);
    windows = pp_min(windows, new_bytes / (int64_t)self->row_bytes);
    /* Taps so far apart that they share no rows get a plane each, without the rows between. */
    const int64_t planes = tap_rows > pp_max(windows, PP_PAIR_BYTES) ? window->kernel : phases;
    const int64_t plane_rows = windows + (window->kernel - 1) / planes * tap_rows;

    self->planes = (size_t)planes;
    self->tap_rows = (size_t)tap_rows;
    self->plane_bytes = (size_t)pp_align(plane_rows * (int64_t)self->row_bytes);
    self->tile_rows = PP_FIR_WIDE_ROW_BYTES / self->row_bytes;
    self->most_windows = (size_t)windows;
    self->scratch = pp_reserve(scratch, planes, self->plane_bytes);
    return order_terms(builder, self, pair_distance(self, phases));
}

bool pp_fir_line_plan(pp_builder *builder, pp_fir_line *self, const pp_fir_design *design,
                      size_t row_bytes, int64_t windows, pp_state_layout *scratch) {
    *self = (pp_fir_line){
        .window = design->window,
        .kernel = pp_weighted_sum_for(design->dtype, builder->plan.info.isa),
        .terms = {.count = (size_t)design->window->kernel, .weights = design->weights},
        .cell_bytes = pp_dtype_bytes(design->dtype),
        .row_bytes = row_bytes};
    if (design->is_finite && row_bytes < PP_FIR_WIDE_ROW_BYTES)
        return plan_planes(builder, self, windows, scratch);
    self->scratch = pp_reserve(scratch, design->window->kernel, sizeof(ptrdiff_t));
    return true;
}
