#include "pool/frame_axis.h"

#include "core/compiler.h"
#include "core/copy.h"

enum {
    FEW_TAPS = 6,     /* up to here a fold beats a doubling */
    MOST_FOLDED = 16, /* the error bound allows no longer run of additions */
    SPARING_TAPS = 4, /* nor than this, on each of many axes */
    NARROW_BYTES = 32,
    LONG_LINE_BYTES = 2048
};

static pp_line line_of(const pp_window *window, int64_t length, int64_t windows) {
    const int64_t from = pp_min(pp_ceil_div(window->before, window->stride), windows);
    const int64_t to = pp_max(pp_min(pp_window_complete(window, length), windows), from);
    return (pp_line){*window, (size_t)length, (size_t)windows, (size_t)from, (size_t)to, 0, 0};
}

static pp_axis_method method_for(const pp_line *line, size_t row_bytes, bool sparing) {
    const pp_window *window = &line->window;
    if (sparing && window->kernel > SPARING_TAPS) return PP_AXIS_DOUBLING;
    const bool overlaps_little = window->kernel <= 4 * window->stride || line->windows <= 4;
    if (window->kernel > MOST_FOLDED) {
        return overlaps_little && window->dilation == 1 ? PP_AXIS_REDUCE : PP_AXIS_DOUBLING;
    }
    if (window->kernel > FEW_TAPS && !overlaps_little) return PP_AXIS_DOUBLING;

    /* A fold's vectors run along the row, or at a stride of 1 along the line's inner windows. */
    const size_t inner = line->inner_to - line->inner_from;
    const size_t run = window->stride == 1 ? inner : 1;
    const bool wasteful = row_bytes < NARROW_BYTES && run < NARROW_BYTES / row_bytes;
    return wasteful && inner && line->length / inner <= NARROW_BYTES / row_bytes ? PP_AXIS_FLAT
                                                                                 : PP_AXIS_FOLD;
}

pp_frame_axis pp_frame_axis_choose(int axis, const pp_window *window, int64_t length,
                                   size_t row_bytes, bool sparing) {
    const pp_line line = line_of(window, length, pp_window_count(window, length));
    return (pp_frame_axis){.axis = axis,
                           .method = method_for(&line, row_bytes, sparing),
                           .line = line,
                           .row_bytes = row_bytes,
                           .src_row_bytes = row_bytes};
}

bool pp_frame_axis_take_cells(pp_frame_axis *axis, const pp_accumulator *lanes) {
    const size_t row_cells = axis->row_bytes / lanes->bytes;
    if (!lanes->widening.direct || axis->method != PP_AXIS_FOLD || row_cells < PP_WIDENING_CELLS)
        return false;
    axis->src_row_bytes = row_cells * lanes->cell_bytes;
    return true;
}

size_t pp_frame_axis_levels(const pp_frame_axis *axis) {
    return axis->method == PP_AXIS_DOUBLING ? pp_doubling_levels(axis->line.window.kernel) : 0;
}

/* Rows from the first tap of the first window to the last of the last, padding included. */
static int64_t reach(const pp_window *window, int64_t windows) {
    return (windows - 1) * window->stride + window->span;
}

/* Whether a doubling's lines are worth a few calls each, to save copying them twice. */
static bool is_long(const pp_frame_axis *axis) {
    return axis->line.window.stride == 1 && axis->line.length * axis->row_bytes >= LONG_LINE_BYTES;
}

/* It folds a line at a time, unless one line's windows lead straight to the next one's. */
static void plan_picked_fold(pp_frame_axis *axis, const pp_accumulator_kernels *kernels,
                             int64_t step) {
    enum { LEAST_WINDOWS = 4 };
    const pp_line *line = &axis->line;
    const size_t inner = line->inner_to - line->inner_from;
    const bool tiles = (int64_t)inner * step == (int64_t)line->length && inner == line->windows;
    if (!kernels->direct_permuted || axis->method > PP_AXIS_FLAT || line->window.kernel == 1 ||
        axis->row_bytes > NARROW_BYTES || step == 1 || (!tiles && inner < LEAST_WINDOWS) ||
        line->window.span > 2 * PP_ALIGNMENT || step > 2 * PP_ALIGNMENT)
        return;
    axis->windows = pp_shuffle_windows(
        axis->row_bytes, (size_t)step * axis->row_bytes,
        (size_t)line->window.span * axis->row_bytes,
        &(pp_permute){.unit_bytes = kernels->permute_unit, .vector_bytes = kernels->vector_bytes});
    if (axis->windows.vector_rows == 0) return;
    axis->method = PP_AXIS_PICKED;
    axis->tiles = tiles;
}

void pp_frame_axis_plan(pp_frame_axis *axis, pp_level *levels, pp_state_layout *layout,
                        const pp_accumulator *lanes, int64_t lines, int64_t windows) {
    const pp_window *window = &axis->line.window;
    const int64_t length = (int64_t)axis->line.length;
    const int64_t step = axis->line.windows > 1 ? window->stride : length;
    axis->pick = pp_shuffle_decimate(axis->row_bytes,
                                     (size_t)pp_times(step, (int64_t)axis->row_bytes), lanes->isa);
    plan_picked_fold(axis, lanes->kernels, step);
    if (axis->method == PP_AXIS_FLAT) {
        const int64_t rows = lines > 1 ? length : pp_min(length, reach(window, windows));
        axis->scratch = pp_reserve(layout, pp_times(lines, rows), axis->row_bytes);
    } else if (axis->method == PP_AXIS_REDUCE) {
        axis->reduce =
            pp_pairwise_plan(layout, lanes, pp_min(window->kernel, length), axis->row_bytes, true);
    } else if (axis->method == PP_AXIS_DOUBLING) {
        const int64_t rows = is_long(axis) ? pp_max(window->before, window->after)
                                           : pp_times(lines, reach(window, windows));
        axis->scratch = pp_reserve(layout, rows, axis->row_bytes);
        axis->doubling = pp_doubling_plan(levels, layout, lanes, window->kernel,
                                          pp_times(window->dilation, (int64_t)axis->row_bytes));
    }
}

void pp_frame_axis_reset(const pp_frame_axis *axis, const pp_accumulator *lanes, char *state) {
    const pp_window *window = &axis->line.window;
    if (axis->method != PP_AXIS_DOUBLING) return;
    pp_doubling_reset(&axis->doubling, lanes, state);
    if (is_long(axis)) {
        pp_accumulator_fill(lanes, state + axis->scratch,
                            (size_t)pp_max(window->before, window->after) * axis->row_bytes);
    }
}

pp_line pp_frame_axis_band(const pp_frame_axis *axis, size_t first, size_t windows,
                           size_t *first_row) {
    pp_window window = axis->line.window;
    const int64_t count = (int64_t)pp_min_size(windows, axis->line.windows - first);
    const int64_t start = (int64_t)first * window.stride - window.before;
    const int64_t from = pp_max(start, 0);
    const int64_t to = pp_min(start + reach(&window, count), (int64_t)axis->line.length);
    window.before = from - start;
    *first_row = (size_t)from;
    if (from == start && to - from == reach(&window, count))
        return (pp_line){window, (size_t)(to - from), (size_t)count, 0, (size_t)count, 0, 0};
    return line_of(&window, to - from, count);
}

/* One call's work: windows of each line, which read and write at even steps. */
typedef struct line_job {
    const pp_frame_axis *axis;
    const pp_accumulator *lanes;
    char *state;
    const pp_line *line;
    size_t lines;
    ptrdiff_t src_line_step, dst_line_step;
} line_job;

PP_HOT bool picks(const pp_frame_axis *axis, const pp_direct_rows *rows) {
    return rows->row_bytes == axis->row_bytes && (size_t)rows->dst_step == axis->row_bytes &&
           (size_t)rows->src_step == axis->pick.src_step;
}

static PP_NOINLINE void run_other_rows(const line_job *job, char *dst, const char *src,
                                       const pp_direct_rows *rows) {
    if (rows->taps == 0) {
        for (ptrdiff_t row = 0; row < (ptrdiff_t)rows->rows; row++) {
            pp_accumulator_fill(job->lanes, dst + row * rows->dst_step, rows->row_bytes);
        }
    } else if (pp_frame_axis_lifts(job->axis)) {
        const pp_line *line = job->line;
        const size_t cells = rows->row_bytes / job->lanes->bytes;
        const pp_cell_taps window = {rows->taps, (size_t)rows->tap_step, 1 + line->more_frames,
                                     line->frame_bytes,
                                     (size_t)line->window.stride * job->axis->src_row_bytes};
        for (ptrdiff_t row = 0; row < (ptrdiff_t)rows->rows; row++)
            job->lanes->widening.direct(dst + row * rows->dst_step, src + row * rows->src_step,
                                        cells, &window);
    } else if (rows->taps == 1 && picks(job->axis, rows)) {
        pp_shuffle_rows(&job->axis->pick, dst, src, rows->rows);
    } else if (rows->taps == 1) {
        pp_copy_rows(dst, rows->dst_step, src, rows->src_step, rows->rows, rows->row_bytes);
    } else {
        pp_pairwise_blocks(&job->axis->reduce, job->lanes, job->state, dst, src, rows);
    }
}

PP_HOT void run_rows(const line_job *job, char *dst, const char *src, const pp_direct_rows *rows) {
    const pp_frame_axis *axis = job->axis;
    if (rows->taps > 1 && axis->method != PP_AXIS_REDUCE && !pp_frame_axis_lifts(axis)) {
        job->lanes->kernels->direct(dst, NULL, src, rows);
    } else {
        run_other_rows(job, dst, src, rows);
    }
}

/* Pools `windows` windows of every line, in as few and as long calls as their steps allow. */
PP_HOT void run_windows(const line_job *job, char *dst, const char *src, const pp_window *window,
                        size_t windows, size_t taps) {
    const ptrdiff_t row = (ptrdiff_t)job->axis->row_bytes;
    const ptrdiff_t src_row = (ptrdiff_t)job->axis->src_row_bytes;
    pp_direct_rows rows = {.row_bytes = (size_t)row,
                           .taps = taps,
                           .tap_step = taps > 1 ? (ptrdiff_t)window->dilation * src_row : 0,
                           .rows = windows,
                           .src_step = windows > 1 ? (ptrdiff_t)window->stride * src_row : 0,
                           .dst_step = row};
    if (window->stride == 1 && job->axis->method != PP_AXIS_REDUCE) {
        rows.row_bytes *= windows;
        rows.rows = 1;
    }
    const ptrdiff_t count = (ptrdiff_t)rows.rows;
    if (count > 1 && count * rows.src_step == job->src_line_step &&
        count * rows.dst_step == job->dst_line_step) {
        rows.rows *= job->lines;
        run_rows(job, dst, src, &rows);
    } else if (rows.rows >= job->lines) {
        for (ptrdiff_t i = 0; i < (ptrdiff_t)job->lines; i++) {
            run_rows(job, dst + i * job->dst_line_step, src + i * job->src_line_step, &rows);
        }
    } else {
        const pp_direct_rows across = {rows.row_bytes,     taps,
                                       rows.tap_step,      job->lines,
                                       job->src_line_step, job->dst_line_step};
        for (ptrdiff_t i = 0; i < count; i++) {
            run_rows(job, dst + i * rows.dst_step, src + i * rows.src_step, &across);
        }
    }
}

PP_HOT void run_edges(const line_job *job, char *dst, const char *src, const pp_line *line,
                      size_t from, size_t to) {
    const size_t row = job->axis->row_bytes;
    for (size_t i = from; i < to; i++) {
        const pp_taps taps = pp_window_taps(&line->window, (int64_t)i, 0, (int64_t)line->length);
        const size_t first = taps.count ? (size_t)taps.first : 0;
        run_windows(job, dst + i * row, src + first * job->axis->src_row_bytes, &line->window, 1,
                    (size_t)taps.count);
    }
}

/* Sends `bytes` of a line, or of padding if `src` is NULL, up the doubling. The first `*unwanted`
 * results are dropped; returns where the next one goes. */
static char *climb(const line_job *job, char *dst, const char *src, size_t bytes,
                   size_t *unwanted) {
    pp_doubling_kernel *doubling = job->lanes->kernels->doubling;
    const size_t dropped = pp_min_size(*unwanted, bytes);
    if (!src) src = job->state + job->axis->scratch;
    if (dropped) doubling(NULL, src, dropped, &job->axis->doubling, job->state, NULL);
    doubling(dst, src + dropped, bytes - dropped, &job->axis->doubling, job->state, NULL);
    *unwanted -= dropped;
    return dst + (bytes - dropped);
}

/* Long lines at a stride of 1 climb from where they lie to where they go. */
static PP_NOINLINE void run_long_doubling(const line_job *job, char *dst, const char *src,
                                          const pp_line *line) {
    const size_t row = job->axis->row_bytes;
    const size_t before = (size_t)line->window.before * row;
    const size_t real = line->length * row;
    const size_t after = (size_t)reach(&line->window, (int64_t)line->windows) * row - before - real;
    for (size_t i = 0; i < job->lines; i++, src += real) {
        size_t unwanted = (size_t)(line->window.span - 1) * row;
        if (before) dst = climb(job, dst, NULL, before, &unwanted);
        dst = climb(job, dst, src, real, &unwanted);
        if (after) dst = climb(job, dst, NULL, after, &unwanted);
    }
}

/* Other lines climb as one stream. What a line inherits from the one before reaches only the
 * windows that start ahead of its padding, and those are not picked. */
static PP_NOINLINE void run_doubling(line_job *job, char *dst, const char *src,
                                     const pp_line *line) {
    const pp_frame_axis *axis = job->axis;
    const size_t row = axis->row_bytes;
    const size_t padded = (size_t)reach(&line->window, (int64_t)line->windows) * row;
    const size_t before = (size_t)line->window.before * row;
    const size_t real = pp_min_size(line->length * row, padded - before);
    char *scratch = job->state + axis->scratch;
    if (before || padded != line->length * row) {
        for (size_t i = 0; i < job->lines; i++) {
            pp_accumulator_fill(job->lanes, scratch + i * padded, before);
            pp_accumulator_fill(job->lanes, scratch + i * padded + before + real,
                                padded - before - real);
        }
        pp_copy_rows(scratch + before, (ptrdiff_t)padded, src, job->src_line_step, job->lines,
                     real);
        src = scratch;
    }
    job->lanes->kernels->doubling(scratch, src, job->lines * padded, &axis->doubling, job->state,
                                  NULL);
    job->src_line_step = (ptrdiff_t)padded;
    run_windows(job, dst, scratch + (size_t)(line->window.span - 1) * row, &line->window,
                line->windows, 1);
}

PP_HOT void run_inner(const line_job *job, char *dst, const char *src, const pp_line *line) {
    const pp_window *window = &line->window;
    const size_t row = job->axis->row_bytes;
    const size_t windows = line->inner_to - line->inner_from;
    size_t taps = (size_t)window->kernel;
    src += (line->inner_from * (size_t)window->stride - (size_t)window->before) *
           job->axis->src_row_bytes;
    if (job->axis->method == PP_AXIS_PICKED) {
        for (ptrdiff_t i = 0; i < (ptrdiff_t)job->lines; i++) {
            job->lanes->kernels->direct_permuted(
                dst + line->inner_from * row + i * job->dst_line_step, src + i * job->src_line_step,
                &job->axis->windows, windows, taps, (size_t)window->dilation * row);
        }
        return;
    }
    if (job->axis->method == PP_AXIS_FLAT && taps > 1) {
        const size_t last =
            (job->lines - 1) * line->length + (windows - 1) * (size_t)window->stride;
        const pp_direct_rows flat = {
            (last + 1) * row, taps, (ptrdiff_t)((size_t)window->dilation * row), 1, 0, 0};
        job->lanes->kernels->direct(job->state + job->axis->scratch, NULL, src, &flat);
        src = job->state + job->axis->scratch;
        taps = 1;
    }
    run_windows(job, dst + line->inner_from * row, src, window, windows, taps);
}

static PP_NOINLINE void run_lines(const pp_frame_axis *axis, const pp_accumulator *lanes,
                                  char *state, char *dst, const char *src, const pp_line *line,
                                  size_t lines) {
    line_job job = {axis,
                    lanes,
                    state,
                    line,
                    lines,
                    (ptrdiff_t)(line->length * axis->src_row_bytes),
                    (ptrdiff_t)(line->windows * axis->row_bytes)};
    if (axis->method == PP_AXIS_DOUBLING) {
        if (is_long(axis)) {
            run_long_doubling(&job, dst, src, line);
        } else {
            run_doubling(&job, dst, src, line);
        }
        return;
    }
    run_edges(&job, dst, src, line, 0, line->inner_from);
    if (line->inner_from < line->inner_to) run_inner(&job, dst, src, line);
    run_edges(&job, dst, src, line, line->inner_to, line->windows);
}

void pp_frame_axis_run(const pp_frame_axis *axis, const pp_accumulator *lanes, char *state,
                       char *dst, const char *src, const pp_line *line, size_t lines) {
    if (axis->tiles) {
        lanes->kernels->direct_permuted(dst, src, &axis->windows, lines * line->windows,
                                        (size_t)line->window.kernel,
                                        (size_t)line->window.dilation * axis->row_bytes);
    } else {
        run_lines(axis, lanes, state, dst, src, line, lines);
    }
}

const char *pp_axis_method_name(pp_axis_method method) {
    static const char *const names[] = {"fold", "fold, pick", "pick, fold", "reduce", "doubling"};
    return names[method];
}
