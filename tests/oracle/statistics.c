#include "oracle/statistics.h"

#include <float.h>
#include <stdlib.h>

static int by_low(const void *a, const void *b) {
    double left = ((const cell *)a)->range.low, right = ((const cell *)b)->range.low;
    return (left > right) - (left < right);
}

static int by_high(const void *a, const void *b) {
    double left = ((const cell *)a)->range.high, right = ((const cell *)b)->range.high;
    return (left > right) - (left < right);
}

static int by_whole(const void *a, const void *b) {
    return whole_compare(((const cell *)a)->whole, ((const cell *)b)->whole);
}

static double blend(double low, double high, double part) {
    return low == high ? low : (1 - part) * low + part * high;
}

/* A quantile never falls when a tap rises, so those of the taps' bounds are its own. */
cell oracle_quantile(pp_dtype dtype, cell *taps, int64_t count, double q) {
    if (count == 0) return cell_from_double(dtype, 0);
    bool any = false, all_exact = true;
    for (int64_t i = 0; i < count; i++) {
        if (is_float(dtype) && isnan(taps[i].range.low)) return taps[i];
        any |= cell_is_any(dtype, taps[i]);
        all_exact &= !is_float(dtype) || is_exact(taps[i].range);
    }
    if (any) return cell_any(dtype);
    double position = (double)(count - 1) * q, part = position - floor(position);
    const cell *low = taps + (int64_t)floor(position), *high = taps + (int64_t)ceil(position);
    qsort(taps, (size_t)count, sizeof *taps, is_float(dtype) ? by_low : by_whole);
    if (!is_float(dtype)) {
        if (whole_compare(low->whole, high->whole) == 0) return *low;
        double value =
            (1 - part) * whole_to_double(low->whole) + part * whole_to_double(high->whole);
        return (cell){.whole = whole_saturate(dtype, whole_nearest(value))};
    }
    double least = blend(low->range.low, high->range.low, part);
    if (all_exact) return (cell){.range = range_between(dtype, least, least)};
    qsort(taps, (size_t)count, sizeof *taps, by_high);
    double most = blend(low->range.high, high->range.high, part);
    return (cell){.range =
                      range_between(dtype, nextafter(least, -INFINITY), nextafter(most, INFINITY))};
}

static double middle(range x) {
    return x.low / 2 + x.high / 2;
}

/* Two passes, over distances from the first tap. */
static double squares_about_mean(const cell *taps, int64_t count) {
    const double origin = middle(taps[0].range);
    careful_sum sum = {0}, squares = {0};
    for (int64_t i = 0; i < count; i++)
        add_carefully(&sum, middle(taps[i].range) - origin);
    const double mean = (sum.total + sum.lost) / (double)count;
    for (int64_t i = 0; i < count; i++) {
        double distance = middle(taps[i].range) - origin - mean;
        add_carefully(&squares, distance * distance);
    }
    return squares.total + squares.lost;
}

range oracle_spread(pp_dtype dtype, const cell *taps, int64_t count, int64_t ddof,
                    bool takes_root) {
    if (count <= ddof) return exactly(NAN);
    bool is_constant = true;
    double largest = 0, magnitudes = 0, widths = 0;
    for (int64_t i = 0; i < count; i++) {
        range x = taps[i].range;
        if (is_exact(x) && !isfinite(x.low)) return exactly(NAN);
        is_constant &= is_exact(x) && x.low == taps[0].range.low;
        largest = fmax(largest, fmax(-x.low, x.high));
        magnitudes += fmax(-x.low, x.high);
        widths += (x.high - x.low) * (x.high - x.low);
    }
    if (is_constant) return exactly(0);
    if (largest > 1e140) return ANY_FLOAT;

    /* The bound on var, halved for its root. Taps that are only bounded add their own spread. */
    const double degrees = (double)(count - ddof);
    const double deviation = sqrt(squares_about_mean(taps, count) / degrees);
    const double error = precision_of(dtype).tolerance / 2 * deviation +
                         0.5e-14 * magnitudes / (double)count + sqrt(widths / degrees) +
                         sqrt(DBL_MIN);
    const double low = fmax(deviation - error, 0), high = deviation + error;
    return takes_root ? range_between(dtype, low, high)
                      : range_between(dtype, low * low, high * high);
}
