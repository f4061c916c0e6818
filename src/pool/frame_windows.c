/** The methods on a frame axis that work out each window from its own taps. */
#include "pool/frame_axis.h"

#include "core/compiler.h"
#include "core/copy.h"

/* One call's work. */
typedef struct line_job {
    const pp_frame_axis *axis;
    char *scratch;
    const pp_line *line;
    size_t lines;
    ptrdiff_t src_line_step, dst_line_step;
} line_job;

PP_HOT bool is_decimation(const pp_frame_axis *axis, const pp_direct_rows *rows) {
    return rows->row_bytes == axis->row_bytes && (size_t)rows->dst_step == axis->row_bytes &&
           (size_t)rows->src_step == axis->decimate.src_step;
}

static PP_NOINLINE void run_other_rows(const line_job *job, char *dst, const char *src,
                                       const pp_direct_rows *rows) {
    const pp_frame_axis *axis = job->axis;
    if (rows->taps == 0) {
        for (ptrdiff_t row = 0; row < (ptrdiff_t)rows->rows; row++)
            pp_accumulator_fill(axis->accumulator, dst + row * rows->dst_step, rows->row_bytes);
    } else if (axis->taps == PP_TAPS_WIDENING) {
        const pp_line *line = job->line;
        const size_t cells = rows->row_bytes / axis->accumulator->bytes;
        const pp_cell_taps window = {.taps = rows->taps,
                                     .tap_step = (size_t)rows->tap_step,
                                     .frames = 1 + line->more_frames,
                                     .frame_step = line->frame_bytes,
                                     .next_step =
                                         (size_t)line->window.stride * axis->src_row_bytes};
        for (ptrdiff_t row = 0; row < (ptrdiff_t)rows->rows; row++) {
            axis->accumulator->widening.direct(dst + row * rows->dst_step,
                                               src + row * rows->src_step, cells, &window);
        }
    } else if (rows->taps == 1 && is_decimation(axis, rows)) {
        pp_shuffle_rows(&axis->decimate, dst, src, rows->rows);
    } else if (rows->taps == 1) {
        pp_copy_rows(dst, rows->dst_step, src, rows->src_step, rows->rows, rows->row_bytes);
    } else {
        pp_pairwise_blocks(&axis->pairwise, axis->accumulator, job->scratch, dst, src, rows);
    }
}

PP_HOT void run_rows(const line_job *job, char *dst, const char *src, const pp_direct_rows *rows) {
    if (rows->taps > 1 && job->axis->taps <= PP_TAPS_PERMUTED) {
        job->axis->accumulator->kernels->direct(dst, NULL, src, rows);
    } else {
        run_other_rows(job, dst, src, rows);
    }
}

/* Pools `windows` windows of every line, in as few and as long calls as their steps allow. */
PP_HOT void run_windows(const line_job *job, char *dst, const char *src, size_t windows,
                        size_t taps) {
    const pp_window *window = &job->line->window;
    const ptrdiff_t row = (ptrdiff_t)job->axis->row_bytes;
    const ptrdiff_t src_row = (ptrdiff_t)job->axis->src_row_bytes;
    pp_direct_rows rows = {.row_bytes = (size_t)row,
                           .taps = taps,
                           .tap_step = taps > 1 ? (ptrdiff_t)window->dilation * src_row : 0,
                           .rows = windows,
                           .src_step = windows > 1 ? (ptrdiff_t)window->stride * src_row : 0,
                           .dst_step = row};
    if (window->stride == 1 && job->axis->taps != PP_TAPS_PAIRWISE) {
        rows.row_bytes *= windows;
        rows.rows = 1;
    }
    const ptrdiff_t count = (ptrdiff_t)rows.rows;
    if (count > 1 && count * rows.src_step == job->src_line_step &&
        count * rows.dst_step == job->dst_line_step) {
        rows.rows *= job->lines;
        run_rows(job, dst, src, &rows);
    } else if (rows.rows >= job->lines) {
        for (ptrdiff_t i = 0; i < (ptrdiff_t)job->lines; i++)
            run_rows(job, dst + i * job->dst_line_step, src + i * job->src_line_step, &rows);
    } else {
        const pp_direct_rows across_lines = {.row_bytes = rows.row_bytes,
                                             .taps = taps,
                                             .tap_step = rows.tap_step,
                                             .rows = job->lines,
                                             .src_step = job->src_line_step,
                                             .dst_step = job->dst_line_step};
        for (ptrdiff_t i = 0; i < count; i++)
            run_rows(job, dst + i * rows.dst_step, src + i * rows.src_step, &across_lines);
    }
}

/* Windows that touch padding: each has its own number of real taps. */
PP_HOT void run_edges(const line_job *job, char *dst, const char *src, size_t from, size_t to) {
    const pp_line *line = job->line;
    for (size_t i = from; i < to; i++) {
        const pp_taps taps = pp_window_taps(&line->window, (int64_t)i, 0, (int64_t)line->length);
        const size_t first = taps.count ? (size_t)taps.first : 0;
        run_windows(job, dst + i * job->axis->row_bytes, src + first * job->axis->src_row_bytes, 1,
                    (size_t)taps.count);
    }
}

PP_HOT void run_inner(const line_job *job, char *dst, const char *src) {
    const pp_frame_axis *axis = job->axis;
    const pp_line *line = job->line;
    const size_t windows = line->inner_to - line->inner_from;
    const size_t tap_step = (size_t)line->window.dilation * axis->row_bytes;
    size_t taps = (size_t)line->window.kernel;
    src += (line->inner_from * (size_t)line->window.stride - (size_t)line->window.before) *
           axis->src_row_bytes;
    dst += line->inner_from * axis->row_bytes;
    if (axis->taps == PP_TAPS_PERMUTED) {
        for (ptrdiff_t i = 0; i < (ptrdiff_t)job->lines; i++) {
            axis->accumulator->kernels->direct_permuted(
                dst + i * job->dst_line_step, src + i * job->src_line_step, &axis->permuted_windows,
                windows, taps, tap_step);
        }
        return;
    }
    if (axis->taps == PP_TAPS_FLAT && taps > 1) {
        const size_t last =
            (job->lines - 1) * line->length + (windows - 1) * (size_t)line->window.stride;
        const pp_direct_rows every_position = {.row_bytes = (last + 1) * axis->row_bytes,
                                               .taps = taps,
                                               .tap_step = (ptrdiff_t)tap_step,
                                               .rows = 1};
        axis->accumulator->kernels->direct(job->scratch + axis->scratch, NULL, src,
                                           &every_position);
        src = job->scratch + axis->scratch;
        taps = 1;
    }
    run_windows(job, dst, src, windows, taps);
}

static void run_lines(const pp_frame_axis *axis, char *scratch, char *dst, const char *src,
                      const pp_line *line, size_t lines) {
    const line_job job = {.axis = axis,
                          .scratch = scratch,
                          .line = line,
                          .lines = lines,
                          .src_line_step = (ptrdiff_t)(line->length * axis->src_row_bytes),
                          .dst_line_step = (ptrdiff_t)(line->windows * axis->row_bytes)};
    run_edges(&job, dst, src, 0, line->inner_from);
    if (line->inner_from < line->inner_to) run_inner(&job, dst, src);
    run_edges(&job, dst, src, line->inner_to, line->windows);
}

static void run_seamless_lines(const pp_frame_axis *axis, char *scratch, char *dst, const char *src,
                               const pp_line *line, size_t lines) {
    (void)scratch;
    axis->accumulator->kernels->direct_permuted(dst, src, &axis->permuted_windows,
                                                lines * line->windows, (size_t)line->window.kernel,
                                                (size_t)line->window.dilation * axis->row_bytes);
}

void pp_frame_axis_decimate(const pp_frame_axis *axis, char *dst, const char *src,
                            size_t src_line_bytes, const pp_line *line, size_t lines) {
    const line_job job = {.axis = axis,
                          .line = line,
                          .lines = lines,
                          .src_line_step = (ptrdiff_t)src_line_bytes,
                          .dst_line_step = (ptrdiff_t)(line->windows * axis->row_bytes)};
    run_windows(&job, dst, src, line->windows, 1);
}

/* Planning */

static void plan(pp_frame_axis *axis, pp_tap_kernel taps) {
    const int64_t step_bytes = pp_times(pp_line_step(&axis->line), (int64_t)axis->row_bytes);
    axis->run = run_lines;
    axis->taps = taps;
    axis->decimate =
        pp_shuffle_decimate(axis->row_bytes, (size_t)step_bytes, axis->accumulator->isa);
}

void pp_plan_direct(pp_frame_axis *axis, const pp_frame_needs *needs) {
    (void)needs;
    plan(axis, PP_TAPS_DIRECT);
}

void pp_plan_flat_direct(pp_frame_axis *axis, const pp_frame_needs *needs) {
    const int64_t length = (int64_t)axis->line.length;
    const int64_t rows = needs->lines > 1
                             ? length
                             : pp_min(length, pp_rows_under(&axis->line.window, needs->windows));
    plan(axis, PP_TAPS_FLAT);
    axis->scratch = pp_reserve(needs->scratch, pp_times(needs->lines, rows), axis->row_bytes);
}

pp_shuffle pp_permute_windows(const pp_line *line, size_t row_bytes,
                              const pp_accumulator *accumulator) {
    const pp_accumulator_kernels *kernels = accumulator->kernels;
    /* A permute reads two vectors. This also keeps the sizes below from overflowing. */
    const int64_t most_rows = 2 * PP_ALIGNMENT;
    if (!kernels->direct_permuted || line->window.kernel == 1 || line->window.span > most_rows ||
        pp_line_step(line) > most_rows)
        return (pp_shuffle){.vector_rows = 0};
    return pp_shuffle_windows(
        row_bytes, (size_t)pp_line_step(line) * row_bytes, (size_t)line->window.span * row_bytes,
        &(pp_permute){.unit_bytes = kernels->permute_unit, .vector_bytes = kernels->vector_bytes});
}

void pp_plan_permuted_direct(pp_frame_axis *axis, const pp_frame_needs *needs) {
    (void)needs;
    plan(axis, PP_TAPS_PERMUTED);
    axis->permuted_windows = pp_permute_windows(&axis->line, axis->row_bytes, axis->accumulator);
    if (pp_lines_are_seamless(&axis->line)) axis->run = run_seamless_lines;
}

void pp_plan_widening_direct(pp_frame_axis *axis, const pp_frame_needs *needs) {
    (void)needs;
    plan(axis, PP_TAPS_WIDENING);
    axis->src_row_bytes =
        axis->row_bytes / axis->accumulator->bytes * axis->accumulator->cell_bytes;
}

void pp_plan_frame_pairwise(pp_frame_axis *axis, const pp_frame_needs *needs) {
    const int64_t rows = pp_min(axis->line.window.kernel, (int64_t)axis->line.length);
    plan(axis, PP_TAPS_PAIRWISE);
    axis->pairwise =
        pp_pairwise_plan(needs->scratch, axis->accumulator, rows, axis->row_bytes, true);
}
