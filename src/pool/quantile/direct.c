#include "pool/quantile/direct.h"

#include "core/copy.h"
#include "pool/quantile/selection.h"

/* The bytes of windows whose taps are gathered at once, if they do not lie side by side. */
enum { GATHERED_BYTES = PP_NETWORK_BYTES };

typedef struct box {
    const pp_direct_quantile *plan;
    char *scratch;
    const pp_time_taps *time;
    int64_t first_row, end_row; /* the windows that are wanted, on the first frame axis */
    size_t windows[PP_MAX_RANK], taps[PP_MAX_RANK];

    /* Of the whole box. Rows of it, along one axis, are taken together. */
    pp_tap_grid grid;
    pp_copy_shape cells;
    int along;
    bool has_network;
} box;

/* Rows of a box */

static void gather_rows(const box *self, char *dst, const char *src, const pp_network_rows *rows) {
    const pp_direct_quantile *plan = self->plan;
    const ptrdiff_t row = (ptrdiff_t)rows->row_bytes;
    const size_t at_once = GATHERED_BYTES / rows->row_bytes;
    char *results = self->scratch + plan->gathered, *gathered = results + GATHERED_BYTES;
    pp_network_rows dense = *rows;
    dense.tap_offsets = (const ptrdiff_t *)(self->scratch + plan->gathered_offsets);
    dense.rows = 1;
    for (ptrdiff_t first = 0; first < (ptrdiff_t)rows->rows; first += (ptrdiff_t)at_once) {
        const size_t count = pp_min_size(at_once, rows->rows - (size_t)first);
        for (size_t tap = 0; tap < rows->taps; tap++) {
            pp_copy_rows(gathered + tap * GATHERED_BYTES, row,
                         src + first * rows->src_step + rows->tap_offsets[tap], rows->src_step,
                         count, rows->row_bytes);
        }
        dense.row_bytes = count * rows->row_bytes;
        plan->kernels->network(results, gathered, &dense);
        pp_copy_rows(dst + first * rows->dst_step, rows->dst_step, results, row, count,
                     rows->row_bytes);
    }
}

static void run_rows(const box *self, char *dst, const char *src) {
    const pp_direct_quantile *plan = self->plan;
    const pp_network_rows rows = {.tap_offsets =
                                      (const ptrdiff_t *)(self->scratch + plan->tap_offsets),
                                  .taps = self->grid.taps,
                                  .row_bytes = self->cells.row_bytes,
                                  .rows = self->cells.axis[self->along].count,
                                  .src_step = self->cells.axis[self->along].src_step,
                                  .dst_step = self->cells.axis[self->along].dst_step,
                                  .work = self->scratch + plan->work,
                                  .rule = &plan->rule};
    if (self->has_network) {
        if (rows.rows > 1 && 2 * rows.row_bytes <= GATHERED_BYTES) {
            gather_rows(self, dst, src, &rows);
        } else {
            plan->kernels->network(dst, src, &rows);
        }
        return;
    }
    for (ptrdiff_t row = 0; row < (ptrdiff_t)rows.rows; row++) {
        for (size_t at = 0; at < rows.row_bytes; at += plan->format.cell_bytes) {
            pp_select_quantile(dst + row * rows.dst_step + at, src + row * rows.src_step + at,
                               &self->grid, &plan->rule, &plan->format, rows.work);
        }
    }
}

static void run_axes(const box *self, char *dst, const char *src, int axis) {
    if (axis == self->along) axis--;
    if (axis < 0) {
        run_rows(self, dst, src);
        return;
    }
    for (ptrdiff_t i = 0; i < (ptrdiff_t)self->cells.axis[axis].count; i++) {
        run_axes(self, dst + i * self->cells.axis[axis].dst_step,
                 src + i * self->cells.axis[axis].src_step, axis - 1);
    }
}

/* One box */

/* An axis that carries on where the one inside it ends is merged with that. Returns how many of the
 * grid's outermost taps each of its own then stands for. */
static size_t add_tap_axis(pp_tap_grid *grid, size_t count, ptrdiff_t step) {
    const int inner = grid->axes - 1;
    grid->taps *= count;
    if (inner >= 0 && step == (ptrdiff_t)grid->axis[inner].count * grid->axis[inner].step) {
        const size_t merged = grid->axis[inner].count;
        grid->axis[inner].count *= count;
        return merged;
    }
    grid->axis[grid->axes].count = count;
    grid->axis[grid->axes++].step = step;
    return 1;
}

static void list_tap_offsets(const box *self) {
    const pp_tap_grid *grid = &self->grid;
    ptrdiff_t *offsets = (ptrdiff_t *)(self->scratch + self->plan->tap_offsets);
    size_t listed = 1;
    offsets[0] = 0;
    for (int axis = 0; axis < grid->axes; listed *= grid->axis[axis++].count) {
        for (size_t i = 1; i < grid->axis[axis].count; i++) {
            for (size_t inner = 0; inner < listed; inner++)
                offsets[i * listed + inner] = offsets[inner] + pp_tap_offset(grid, axis, i);
        }
    }
    ptrdiff_t *gathered = (ptrdiff_t *)(self->scratch + self->plan->gathered_offsets);
    for (size_t tap = 0; tap < listed; tap++)
        gathered[tap] = (ptrdiff_t)tap * GATHERED_BYTES;
}

static void lay_out_box(box *self) {
    const pp_direct_quantile *plan = self->plan;
    const pp_time_taps *time = self->time;
    pp_tap_grid *grid = &self->grid;
    grid->axes = self->cells.axes = 0;
    grid->taps = 1;
    self->cells.row_bytes = plan->format.cell_bytes;
    for (int i = plan->rank; i--;) {
        const pp_direct_axis *axis = &plan->axes[i];
        const ptrdiff_t stride = self->windows[i] > 1 ? (ptrdiff_t)axis->window->stride : 0;
        pp_copy_shape_wrap(&self->cells, self->windows[i], axis->dst_step, stride * axis->src_step);
        if (self->taps[i] > 1)
            add_tap_axis(grid, self->taps[i], (ptrdiff_t)axis->window->dilation * axis->src_step);
    }
    pp_copy_shape_wrap(&self->cells, time->windows, (ptrdiff_t)plan->out_frame_bytes,
                       time->window_step);
    const size_t merged =
        time->taps > 1 || grid->axes == 0 ? add_tap_axis(grid, time->taps, time->tap_step) : 1;
    grid->wrap = time->wrap < time->taps ? time->wrap * merged : SIZE_MAX;
    grid->wrap_offset = time->wrap_offset;

    self->along = 0;
    if (self->cells.axes == 0) {
        self->cells.axis[0].count = 1;
        self->cells.axis[0].src_step = self->cells.axis[0].dst_step = 0;
    }
    /* The innermost axis is kindest to the cache, unless it is too short to fill the lanes. */
    for (int axis = 1; axis < self->cells.axes; axis++) {
        const size_t count = self->cells.axis[self->along].count;
        if (count * self->cells.row_bytes < GATHERED_BYTES && self->cells.axis[axis].count > count)
            self->along = axis;
    }
}

static void run_box(box *self, char *dst, const char *src) {
    const pp_direct_quantile *plan = self->plan;
    lay_out_box(self);
    const size_t bytes = self->cells.row_bytes * self->cells.axis[self->along].count;
    self->has_network = plan->kernels && self->grid.taps <= PP_MOST_NETWORK_TAPS &&
                        bytes >= PP_LEAST_NETWORK_WINDOWS * plan->format.cell_bytes;
    if (self->has_network) list_tap_offsets(self);
    run_axes(self, dst, src, self->cells.axes - 1);
}

/* Cutting into boxes */

static void fill_without_taps(const pp_direct_quantile *plan, char *dst, size_t bytes) {
    uint64_t cell;
    pp_store_unranked((char *)&cell, &plan->rule, 0, 0);
    pp_fill(dst, bytes, &cell, plan->format.cell_bytes);
}

/* Fills the part of the box that `axis` and those inside it pick, which is all of theirs from
 * `empty_axis` on. */
static void fill_box(const box *self, char *dst, int axis, int empty_axis) {
    const pp_direct_quantile *plan = self->plan;
    const size_t count = axis < 0 ? self->time->windows : self->windows[axis];
    const size_t step = axis < 0 ? plan->out_frame_bytes : (size_t)plan->axes[axis].dst_step;
    if (axis == empty_axis) fill_without_taps(plan, dst, count * step);
    for (size_t i = 0; axis < empty_axis && i < count; i++)
        fill_box(self, dst + i * step, axis + 1, empty_axis);
}

static void cut_axis(box *self, char *dst, const char *src, int index) {
    if (index == self->plan->rank) {
        run_box(self, dst, src);
        return;
    }
    const pp_direct_axis *axis = &self->plan->axes[index];
    const pp_window *window = axis->window;
    const int64_t first = index ? 0 : self->first_row, end = index ? axis->windows : self->end_row;
    const int64_t origin = pp_max(first * window->stride - window->before, 0);
    const int64_t inner_end = pp_min(pp_window_complete(window, axis->length), end);
    for (int64_t at = first; at < end; at += (int64_t)self->windows[index]) {
        const pp_taps taps = pp_window_taps(window, at, 0, axis->length);
        char *to = dst + (at - first) * axis->dst_step;
        self->windows[index] = taps.count == window->kernel ? (size_t)(inner_end - at) : 1;
        self->taps[index] = (size_t)taps.count;
        if (taps.count) {
            cut_axis(self, to, src + (taps.first - origin) * axis->src_step, index + 1);
        } else {
            fill_box(self, to, -1, index);
        }
    }
}

static void run(const pp_direct_quantile *plan, char *scratch, char *dst, const pp_time_taps *time,
                int64_t first_row, int64_t end_row) {
    box self; /* the rest is set as it is cut */
    self.plan = plan;
    self.scratch = scratch;
    self.time = time;
    self.first_row = first_row;
    self.end_row = end_row;
    if (time->taps == 0) {
        fill_box(&self, dst, -1, -1);
    } else if (time->windows) {
        cut_axis(&self, dst, time->first, 0);
    }
}

void pp_direct_quantiles(const pp_direct_quantile *self, char *scratch, char *dst,
                         const pp_time_taps *time) {
    run(self, scratch, dst, time, 0, self->axes[0].windows);
}

void pp_direct_quantile_rows(const pp_direct_quantile *self, char *scratch, char *dst,
                             const char *src, size_t first, size_t rows) {
    const pp_time_taps frame = {.first = src, .windows = 1, .taps = 1, .wrap = SIZE_MAX};
    run(self, scratch, dst, &frame, (int64_t)first, (int64_t)(first + rows));
}

void pp_direct_quantile_plan(pp_direct_quantile *self, const pp_window *windows, const pp_facts *in,
                             int64_t taps, pp_state_layout *scratch) {
    self->format = pp_key_format_of(in->dtype);
    self->rank = in->rank;
    int64_t src_step = (int64_t)self->format.cell_bytes, dst_step = src_step;
    for (int i = in->rank; i--;) {
        self->axes[i] = (pp_direct_axis){.window = &windows[i],
                                         .length = in->shape[i],
                                         .windows = pp_window_count(&windows[i], in->shape[i]),
                                         .src_step = (ptrdiff_t)src_step,
                                         .dst_step = (ptrdiff_t)dst_step};
        src_step *= self->axes[i].length;
        dst_step *= self->axes[i].windows;
    }
    self->out_frame_bytes = (size_t)dst_step;
    const int64_t sorted = self->kernels ? pp_max(pp_min(taps, PP_MOST_NETWORK_TAPS), 1) : 0;
    self->tap_offsets = pp_reserve(scratch, sorted, sizeof(ptrdiff_t));
    self->gathered_offsets = pp_reserve(scratch, sorted, sizeof(ptrdiff_t));
    self->gathered = pp_reserve(scratch, sorted + 1, GATHERED_BYTES);
    self->work =
        pp_reserve(scratch, pp_max(sorted * PP_NETWORK_BYTES, pp_selection_scratch_bytes(taps)), 1);
}
