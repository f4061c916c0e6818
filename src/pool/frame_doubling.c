/** Doubling along a frame axis. The padded lines go through the kernel as one stream, and its rings
 *  are scratch: what they hold at the start of a line reaches only the first span - 1 results, and
 *  those are dropped. */
#include "core/copy.h"
#include "pool/doubling.h"
#include "pool/frame_axis.h"

/* Lines this long are worth a few calls each, to save copying them twice. */
enum { LONG_LINE_BYTES = 2048 };

/* Feeds `bytes` to the kernel, and drops its first `*unwanted` bytes of results. Returns where the
 * next one goes. */
static char *feed(const pp_frame_axis *axis, char *scratch, char *dst, const char *src,
                  size_t bytes, size_t *unwanted) {
    pp_sliding_kernel *kernel = axis->accumulator->kernels->doubling;
    const size_t dropped = pp_min_size(*unwanted, bytes);
    if (dropped) kernel(NULL, src, dropped, &axis->doubling, scratch, NULL);
    if (dropped < bytes)
        kernel(dst, src + dropped, bytes - dropped, &axis->doubling, scratch, NULL);
    *unwanted -= dropped;
    return dst + (bytes - dropped);
}

/* At a stride of 1, each line is read where it lies, and its results go straight to `dst`. */
static void run_long_lines(const pp_frame_axis *axis, char *scratch, char *dst, const char *src,
                           const pp_line *line, size_t lines) {
    const size_t row = axis->row_bytes;
    const size_t before = (size_t)line->window.before * row;
    const size_t real = line->length * row;
    const size_t after =
        (size_t)pp_rows_under(&line->window, (int64_t)line->windows) * row - before - real;
    const char *padding = (const char *)axis->accumulator->identity.bytes;
    if (before > PP_ALIGNMENT || after > PP_ALIGNMENT) {
        pp_accumulator_fill(axis->accumulator, scratch + axis->scratch,
                            before > after ? before : after);
        padding = scratch + axis->scratch;
    }
    pp_doubling_rewind(&axis->doubling, axis->accumulator, scratch);
    for (size_t i = 0; i < lines; i++, src += real) {
        size_t unwanted = (size_t)(line->window.span - 1) * row;
        dst = feed(axis, scratch, dst, padding, before, &unwanted);
        dst = feed(axis, scratch, dst, src, real, &unwanted);
        dst = feed(axis, scratch, dst, padding, after, &unwanted);
    }
}

/* Other lines are padded in scratch, pooled there in one call, and decimated. */
static void run_short_lines(const pp_frame_axis *axis, char *scratch, char *dst, const char *src,
                            const pp_line *line, size_t lines) {
    const size_t row = axis->row_bytes;
    const size_t line_bytes = line->length * row;
    const size_t padded = (size_t)pp_rows_under(&line->window, (int64_t)line->windows) * row;
    const size_t before = (size_t)line->window.before * row;
    const size_t real = pp_min_size(line_bytes, padded - before);
    char *work = scratch + axis->scratch;
    if (before || padded != line_bytes) {
        for (char *at = work; at < work + lines * padded; at += padded) {
            pp_accumulator_fill(axis->accumulator, at, before);
            pp_accumulator_fill(axis->accumulator, at + before + real, padded - before - real);
        }
        pp_copy_rows(work + before, (ptrdiff_t)padded, src, (ptrdiff_t)line_bytes, lines, real);
        src = work;
    }
    pp_doubling_rewind(&axis->doubling, axis->accumulator, scratch);
    axis->accumulator->kernels->doubling(work, src, lines * padded, &axis->doubling, scratch, NULL);
    pp_frame_axis_decimate(axis, dst, work + (size_t)(line->window.span - 1) * row, padded, line,
                           lines);
}

void pp_plan_frame_doubling(pp_frame_axis *axis, const pp_frame_needs *needs) {
    const pp_window *window = &axis->line.window;
    const bool is_long =
        window->stride == 1 && axis->line.length * axis->row_bytes >= LONG_LINE_BYTES;
    const int64_t rows = is_long ? pp_max(window->before, window->after)
                                 : pp_times(needs->lines, pp_rows_under(window, needs->windows));
    pp_plan_direct(axis, needs);
    axis->run = is_long ? run_long_lines : run_short_lines;
    axis->scratch = pp_reserve(needs->scratch, rows, axis->row_bytes);
    const size_t cursors =
        pp_reserve(needs->scratch, (int64_t)pp_doubling_levels(window->kernel), sizeof(size_t));
    axis->doubling =
        pp_doubling_plan(needs->levels, needs->scratch, cursors, axis->accumulator, window->kernel,
                         pp_times(window->dilation, (int64_t)axis->row_bytes));
}
