#include "pool/divisors.h"

#include <string.h>

#include "core/copy.h"

/* For f64 lanes that hold sums of integers. */
static void divide_whole(void *dst, const void *sums, size_t cells, int64_t count,
                         const void *divisors) {
    for (size_t i = 0; i < cells; i++) {
        const double by = (double)count * (divisors ? ((const double *)divisors)[i] : 1);
        ((double *)dst)[i] = pp_round_div_whole(((const double *)sums)[i], by);
    }
}

/* The divisor that all of a line's windows share, or 0. */
static int64_t shared_divisor(const pp_line *line, bool include_pad) {
    const int64_t length = (int64_t)line->length;
    const int64_t first = pp_window_divisor(&line->window, 0, length, include_pad);
    const int64_t last =
        pp_window_divisor(&line->window, (int64_t)line->windows - 1, length, include_pad);
    return line->windows == 1 || (first == line->window.kernel && last == first) ? first : 0;
}

/* The kernel that makes cells straight from sums of integers, if there is one. */
static pp_divide_kernel *integer_mean(const pp_accumulator *sums, const pp_pool_node *node) {
    const pp_pool_spec *spec = node->spec;
    const pp_type_kernels *cells = pp_type_kernels_for(node->node.facts->dtype, sums->isa);
    if (pp_is_float(spec->dtype)) return NULL;
    if (sums->id == PP_SUM_I16) return cells->mean_of_i16;
    if (sums->id == PP_SUM_I32) return cells->mean_of_i32;
    const bool is_exact = sums->id == PP_SUM_F64 && pp_is_exact_in_f64(spec->dtype, spec->taps);
    return is_exact ? cells->mean_of_f64 : NULL;
}

static void choose_kernel(pp_pool_step *pool, const pp_pool_node *node, bool rounds_means) {
    const pp_accumulator *sums = &pool->accumulator;
    pp_division *division = &pool->division;
    division->kernel = PP_WITH_I32_LANES || PP_WITH_U32 ? integer_mean(sums, node) : NULL;
    if (division->kernel) {
        division->mean_bytes = pool->out_cell_bytes;
        pool->finish_count = 0;
        return;
    }
    division->kernel = PP_WITH_F64_LANES && rounds_means
                           ? divide_whole
                           : pp_type_kernels_for(sums->dtype, sums->isa)->divide;
    division->mean_bytes = sums->bytes;
}

void pp_pool_plan_division(pp_pool_step *pool, const pp_pool_node *node) {
    const pp_pool_spec *spec = node->spec;
    pp_division *division = &pool->division;
    division->input_taps =
        node->takes_sums ? spec->windows[0].kernel : pp_max(node->summed_rows, 1);
    division->frame_divisor = division->input_taps;
    division->first_counted_axis = node->summed_rows > 0;
    if (node->gives_sums || (spec->op != PP_POOL_AVG && spec->op != PP_POOL_RMS)) return;
    for (int i = division->first_counted_axis; PP_WITH_FRAME_POOLS && i < pool->axis_count; i++) {
        division->frame_divisor = pp_times(division->frame_divisor,
                                           shared_divisor(&pool->axes[i].line, spec->include_pad));
    }
    /* The table never changes. It is in the stream so that a plan's size is not that of a frame. */
    if (division->frame_divisor == 0) {
        division->divisors = pp_reserve(&pool->step.history_layout, (int64_t)pool->out_cells,
                                        pool->accumulator.bytes);
    }
    const bool rounds_means =
        PP_WITH_F64_LANES && pool->accumulator.order_matters && !pp_is_float(spec->dtype);
    if (pool->extent == PP_TIME_WINDOW) {
        division->full_divisor =
            pp_times(pool->pad.window.kernel, pp_max(division->frame_divisor, 1));
        choose_kernel(pool, node, rounds_means);
    } else {
        pool->time.cumulative.divides = true;
        pool->time.cumulative.rounds_means = rounds_means;
        pool->time.cumulative.divisors = division->divisors;
        pool->time.cumulative.frame_divisor = division->frame_divisor;
    }
}

void pp_pool_plan_scale(pp_pool_step *pool, const pp_pool_node *node) {
    pp_division *division = &pool->division;
    const int64_t divisor = division->full_divisor;
    const bool has_exact_reciprocal = (divisor & (divisor - 1)) == 0;
    if (!division->kernel || !division->frame_divisor || !pool->time.scales ||
        !pp_is_float(node->spec->dtype))
        return;
    division->time_scale = &division->scale;
    division->scale.divides = !has_exact_reciprocal;
    pp_store_number(&division->scale.factor, pool->accumulator.dtype,
                    has_exact_reciprocal ? 1 / (double)divisor : (double)divisor);
}

/* Fills the divisors of frame axis `index` and those inside it, and returns where they end. */
static char *fill_divisors(const pp_pool_step *pool, char *at, int index, double outer) {
    const pp_frame_axis *axis = &pool->axes[index];
    const pp_line *line = &axis->line;
    char *start = at;
    size_t row_bytes = 0;
    for (int64_t i = 0, previous = 0; i < (int64_t)line->windows; i++, at += row_bytes) {
        const int64_t divisor =
            index < pool->division.first_counted_axis
                ? 1
                : pp_window_divisor(&line->window, i, (int64_t)line->length, pool->pad.include_pad);
        if (divisor == previous) {
            memcpy(at, at - row_bytes, row_bytes);
        } else if (index + 1 < pool->axis_count) {
            row_bytes = (size_t)(fill_divisors(pool, at, index + 1, outer * (double)divisor) - at);
        } else {
            double cell;
            pp_store_number(&cell, pool->accumulator.dtype, outer * (double)divisor);
            row_bytes = axis->row_bytes;
            pp_fill(at, row_bytes, &cell, pool->accumulator.bytes);
        }
        previous = divisor;
    }
    const size_t line_bytes = (size_t)(at - start);
    pp_fill(at, (axis->lines - 1) * line_bytes, start, line_bytes);
    return start + axis->lines * line_bytes;
}

void pp_pool_fill_divisors(const pp_pool_step *pool, char *history) {
    fill_divisors(pool, history + pool->division.divisors, 0, (double)pool->division.input_taps);
}
