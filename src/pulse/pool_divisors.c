/** What a mean divides by, and which part of the pool does the dividing. */
#include <string.h>

#include "core/copy.h"
#include "pulse/pool_stage.h"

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
static pp_divide_kernel *integer_mean(const pp_pool_stage *pool, int64_t taps) {
    const pp_accumulator *lanes = &pool->lanes;
    const pp_dtype dtype = pool->wire.facts.dtype;
    const pp_type_kernels *cells = pp_type_kernels_for(dtype, lanes->isa);
    if (lanes->op == PP_SUM_I16) return cells->mean_of_i16;
    if (lanes->op == PP_SUM_I32) return cells->mean_of_i32;
    const bool is_exact = lanes->op == PP_SUM_F64 && pp_is_exact_in_f64(dtype, taps);
    return is_exact ? cells->mean_of_f64 : NULL;
}

static void choose_divide(pp_pool_stage *pool, int64_t taps, bool whole) {
    const pp_accumulator *lanes = &pool->lanes;
    pool->divide = PP_WITH_I32_LANES || PP_WITH_U32 ? integer_mean(pool, taps) : NULL;
    if (pool->divide) {
        pool->mean_bytes = pool->out_cell_bytes;
        pool->finish_count = 0;
        return;
    }
    pool->divide = PP_WITH_F64_LANES && whole
                       ? divide_whole
                       : pp_type_kernels_for(lanes->dtype, lanes->isa)->divide;
    pool->mean_bytes = lanes->bytes;
}

void pp_pool_plan_division(pp_pool_stage *pool, const pp_pool_shape *shape) {
    const pp_pool *spec = &shape->spec;
    pool->frame_divisor = pool->input_taps = pp_max(shape->summed_taps, 1);
    if (shape->gives_sums || (spec->op != PP_POOL_AVG && spec->op != PP_POOL_RMS)) return;
    for (int i = 0; PP_WITH_FRAME_POOLS && i < pool->pass_count; i++) {
        pool->frame_divisor = pp_times(
            pool->frame_divisor, shared_divisor(&pool->passes[i].axis.line, spec->include_pad));
    }
    if (pool->frame_divisor == 0) {
        pool->divisors =
            pp_reserve(&pool->wire.layout, pool->wire.facts.frame_cells, pool->lanes.bytes);
    }
    const bool whole =
        PP_WITH_F64_LANES && pool->lanes.rounds && !pp_is_float(pool->wire.facts.dtype);
    if (pool->reach == PP_REACH_WINDOW) {
        pool->full_divisor = pp_times(pool->pad.window.kernel, pp_max(pool->frame_divisor, 1));
        choose_divide(pool, shape->taps, whole);
    } else {
        pool->time.total.divides = true;
        pool->time.total.whole = whole;
        pool->time.total.divisors = pool->divisors;
        pool->time.total.frame_divisor = pool->frame_divisor;
    }
}

void pp_pool_plan_scale(pp_pool_stage *pool) {
    const int64_t divisor = pool->full_divisor;
    const bool has_exact_reciprocal = (divisor & (divisor - 1)) == 0;
    if (!pool->divide || !pool->frame_divisor || !pool->time.method || !pool->time.method->scales ||
        !pp_is_float(pool->wire.facts.dtype))
        return;
    pool->time_scale = &pool->scale;
    pool->scale.divides = !has_exact_reciprocal;
    pp_store_number(&pool->scale.factor, pool->lanes.dtype,
                    has_exact_reciprocal ? 1 / (double)divisor : (double)divisor);
}

/* Fills the divisors of pass `index` and those inside it, and returns where they end. */
static char *fill_divisors(const pp_pool_stage *pool, char *at, int index, double outer) {
    const pp_frame_pass *pass = &pool->passes[index];
    const pp_line *line = &pass->axis.line;
    char *start = at;
    size_t row_bytes = 0;
    for (int64_t i = 0, previous = 0; i < (int64_t)line->windows; i++, at += row_bytes) {
        const int64_t divisor =
            pp_window_divisor(&line->window, i, (int64_t)line->length, pool->pad.include_pad);
        if (divisor == previous) {
            memcpy(at, at - row_bytes, row_bytes);
        } else if (index + 1 < pool->pass_count) {
            row_bytes = (size_t)(fill_divisors(pool, at, index + 1, outer * (double)divisor) - at);
        } else {
            double cell;
            pp_store_number(&cell, pool->lanes.dtype, outer * (double)divisor);
            row_bytes = pass->axis.row_bytes;
            pp_fill(at, row_bytes, &cell, pool->lanes.bytes);
        }
        previous = divisor;
    }
    const size_t line_bytes = (size_t)(at - start);
    pp_fill(at, (pass->lines - 1) * line_bytes, start, line_bytes);
    return start + pass->lines * line_bytes;
}

void pp_pool_fill_divisors(const pp_pool_stage *pool, char *state) {
    fill_divisors(pool, state + pool->divisors, 0, (double)pool->input_taps);
}
