/* Pools: list a window's taps over all axes at once, then combine them. */
#include "oracle/statistics.h"

#include <stdlib.h>

struct window {
    const cell *cells;
    int64_t *offsets; /* of the real taps, ascending */
    int64_t real_taps, padded_taps;
    cell *copies; /* room for the taps */
};

/* How many of a window's taps lie before `position`. */
static int64_t taps_before(const axis_windows *windows, int64_t start, int64_t position) {
    if (position <= start) return 0;
    return smaller((position - start - 1) / windows->dilation + 1, windows->taps);
}

/* Replaces each offset so far by those of the taps that it leads to on the next axis. */
static void extend_window(struct window *window, const axis_windows *windows, int64_t index,
                          int64_t length) {
    int64_t start = index * windows->stride - windows->before;
    int64_t first = taps_before(windows, start, 0);
    int64_t real = taps_before(windows, start, length) - first;
    for (int64_t old = window->real_taps - 1; old >= 0; old--) {
        int64_t base = window->offsets[old] * length + start;
        for (int64_t i = 0; i < real; i++)
            window->offsets[old * real + i] = base + (first + i) * windows->dilation;
    }
    window->real_taps *= real;
    window->padded_taps *= taps_before(windows, start, length + windows->after);
}

static void list_taps(struct window *window, const axis_windows *axes, const wire_form *in,
                      int64_t at) {
    int64_t index[PP_MAX_AXES] = {0};
    for (int axis = in->axes - 1; axis >= 0; axis--) {
        int64_t windows = larger(axes[axis].count, 1);
        index[axis] = at % windows;
        at /= windows;
    }
    window->offsets[0] = 0;
    window->real_taps = window->padded_taps = 1;
    for (int axis = 0; axis < in->axes; axis++)
        extend_window(window, &axes[axis], index[axis], in->extent[axis]);
}

static range float_extreme(const struct window *window, pp_dtype dtype, bool is_max,
                           int64_t *index) {
    range best = exactly(is_max ? -INFINITY : INFINITY);
    bool all_exact = true, any = false;
    *index = window->real_taps ? window->offsets[0] : -1;
    for (int64_t i = 0; i < window->real_taps; i++) {
        range x = window->cells[window->offsets[i]].range;
        if (isnan(x.low)) {
            *index = any ? ANY_INDEX : window->offsets[i];
            return x;
        }
        all_exact &= is_exact(x);
        any |= is_any(x);
        if (is_max ? x.high > best.high : x.high < best.high) best.high = x.high;
        if (is_max ? x.low > best.low : x.low < best.low) {
            best.low = x.low;
            *index = window->offsets[i];
        }
    }
    if (!all_exact) *index = ANY_INDEX;
    return any ? ANY_FLOAT : range_between(dtype, best.low, best.high);
}

static whole whole_extreme(const struct window *window, pp_dtype dtype, bool is_max,
                           int64_t *index) {
    whole best = is_max ? whole_lowest(dtype) : whole_highest(dtype);
    *index = window->real_taps ? window->offsets[0] : -1;
    for (int64_t i = 0; i < window->real_taps; i++) {
        whole x = window->cells[window->offsets[i]].whole;
        if (x.any) {
            *index = ANY_INDEX;
            return x;
        }
        if (whole_compare(x, best) == (is_max ? 1 : -1)) {
            best = x;
            *index = window->offsets[i];
        }
    }
    return best;
}

static whole whole_sum(const struct window *window, pp_dtype dtype, int64_t divisor) {
    whole sum = {0};
    double magnitudes = 0;
    for (int64_t i = 0; i < window->real_taps; i++) {
        whole x = window->cells[window->offsets[i]].whole;
        sum = whole_add(sum, x);
        magnitudes += fabs(whole_to_double(x));
    }
    if (cell_bytes(dtype) == 8 && magnitudes >= 0x1p53) return ANY_WHOLE;
    return whole_saturate(dtype, whole_divide(sum, divisor));
}

static range magnitude_to_the(range x, double power) {
    double near = x.low > 0 ? x.low : x.high < 0 ? -x.high : 0, far = fmax(-x.low, x.high);
    if (power == 2) return (range){near * near, far * far};
    double high = pow(far, power);
    return (range){near == far ? high : pow(near, power), high};
}

/* Bounds on the sum of the taps or, with a `power`, of their magnitudes raised to it. */
static range sum_bounds(const struct window *window, struct precision precision, double power) {
    careful_sum low = {0}, high = {0};
    double magnitudes = 0, infinities = 0, underflow = 0;
    bool any = false;
    for (int64_t i = 0; i < window->real_taps; i++) {
        range x = window->cells[window->offsets[i]].range;
        if (isnan(x.low)) return x;
        if (is_any(x)) {
            any = true;
        } else if (isinf(x.low)) {
            infinities += power > 0 ? INFINITY : x.low;
        } else if (x.low != 0 || x.high != 0) {
            if (power > 0) x = magnitude_to_the(x, power);
            add_carefully(&low, x.low);
            add_carefully(&high, x.high);
            magnitudes += -x.low > x.high ? -x.low : x.high;
            if (power > 0 && x.low < precision.least_normal) underflow += precision.least;
        }
    }
    if (any || magnitudes > precision.largest / 2) return ANY_FLOAT;
    if (infinities != 0) return exactly(infinities);
    double error = precision.tolerance * magnitudes + underflow;
    return (range){low.total + low.lost - error, high.total + high.lost + error};
}

static range float_sum(const struct window *window, pp_dtype dtype, double power, int64_t divisor) {
    struct precision precision = precision_of(dtype);
    range sum = sum_bounds(window, precision, power);
    if (is_any(sum) || !isfinite(sum.low) || (sum.low == 0 && sum.high == 0)) return sum;
    range mean = {sum.low / (double)divisor, sum.high / (double)divisor};
    if (divisor > 1) { /* the quotient may underflow, but not past zero */
        mean.low = fmax(mean.low - precision.least, sum.low >= 0 ? 0 : -INFINITY);
        mean.high += precision.least;
    }
    if (power == 0) return range_between(dtype, mean.low, mean.high);
    return range_between(dtype, pow(fmax(mean.low, 0), 1 / power) * (1 - precision.tolerance),
                         pow(mean.high, 1 / power) * (1 + precision.tolerance));
}

static cell statistic(const pp_pool *pool, const struct window *window, pp_dtype dtype) {
    for (int64_t i = 0; i < window->real_taps; i++)
        window->copies[i] = window->cells[window->offsets[i]];
    if (pool_ranks(pool)) {
        return oracle_quantile(dtype, window->copies, window->real_taps,
                               pool->op == PP_POOL_MEDIAN ? 0.5 : pool->q);
    }
    return (cell){.range = oracle_spread(dtype, window->copies, window->real_taps, pool->ddof,
                                         pool->op == PP_POOL_STD)};
}

static cell combine(const pp_pool *pool, const struct window *window, pp_dtype dtype,
                    int64_t *index) {
    if (pool->op >= PP_POOL_MEDIAN) return statistic(pool, window, dtype);
    if (pool->op == PP_POOL_MAX || pool->op == PP_POOL_MIN) {
        bool is_max = pool->op == PP_POOL_MAX;
        return is_float(dtype) ? (cell){.range = float_extreme(window, dtype, is_max, index)}
                               : (cell){.whole = whole_extreme(window, dtype, is_max, index)};
    }
    int64_t divisor = 1;
    if (pool->op == PP_POOL_AVG || pool->op == PP_POOL_RMS)
        divisor = larger(pool->include_pad ? window->padded_taps : window->real_taps, 1);
    if (!is_float(dtype)) return (cell){.whole = whole_sum(window, dtype, divisor)};
    double power = pool->op == PP_POOL_RMS ? 2 : pool->op == PP_POOL_LP ? pool->p : 0;
    return (cell){.range = float_sum(window, dtype, power, divisor)};
}

static cell combine_present(const pp_pool *pool, struct window *window, pp_dtype dtype,
                            int64_t *index) {
    if (pool->skipnan) {
        int64_t kept = 0;
        for (int64_t i = 0; i < window->real_taps; i++) {
            range x = window->cells[window->offsets[i]].range;
            if (is_any(x)) return cell_any(dtype);
            if (!isnan(x.low)) window->offsets[kept++] = window->offsets[i];
        }
        window->real_taps = kept;
    }
    if (window->real_taps < (pool->min_count ? pool->min_count : pool->skipnan))
        return (cell){.range = exactly(NAN)};
    return combine(pool, window, dtype, index);
}

/* About one cell in `every`, with no period that a fault could hide in, and both ends. */
static bool is_sampled(int64_t at, int64_t count, int64_t every) {
    uint64_t hash = (uint64_t)at * UINT64_C(0x9e3779b97f4a7c15);
    hash = (hash ^ hash >> 31) * UINT64_C(0x9e3779b97f4a7c15);
    return at == 0 || at == count - 1 || (int64_t)(hash >> 32) % every == 0;
}

void oracle_pool(const pp_pool *pool, const struct series *in, struct series *out) {
    axis_windows axes[PP_MAX_AXES] = {{0}};
    int64_t most_taps = 1, count = out->form.extent[0] * frame_cells(&out->form);
    for (int axis = 0; axis < in->form.axes; axis++) {
        axes[axis] = windows_on_axis(pool, axis, in->form.extent[axis]);
        most_taps *= smaller(axes[axis].taps, in->form.extent[axis]);
    }
    /* A tap that is sorted costs about as much as so many that are added. */
    int64_t every = count * most_taps * (pool_ranks(pool) ? 16 : 1) / ORACLE_TAP_BUDGET + 1;
    struct window window = {.cells = in->cells,
                            .offsets = allocate(most_taps, sizeof(int64_t)),
                            .copies = allocate(most_taps, sizeof(cell))};
    for (int64_t at = 0; at < count; at++) {
        int64_t index = ANY_INDEX;
        out->cells[at] = cell_any(in->form.dtype);
        if (is_sampled(at, count, every)) {
            list_taps(&window, axes, &in->form, at);
            out->cells[at] = combine_present(pool, &window, in->form.dtype, &index);
        }
        if (out->indices) out->indices[at] = index;
    }
    free(window.offsets);
    free(window.copies);
}
