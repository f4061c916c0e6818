/* The least and the greatest of some numbers. */
#ifndef CLI_PICTURE_EXTENT_H
#define CLI_PICTURE_EXTENT_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct extent {
    double low, high;
} extent;

#define NO_EXTENT ((extent){.low = INFINITY, .high = -INFINITY})

static inline bool extent_is_empty(extent values) {
    return values.low > values.high;
}

static inline void extents_clear(extent *extents, size_t count) {
    for (size_t i = 0; i < count; i++)
        extents[i] = NO_EXTENT;
}

/* A NaN in `b` is passed over. */
static inline extent extent_join(extent a, extent b) {
    return (extent){.low = b.low < a.low ? b.low : a.low,
                    .high = b.high > a.high ? b.high : a.high};
}

static inline void extent_include_finite(extent *values, double value) {
    if (isfinite(value)) *values = extent_join(*values, (extent){.low = value, .high = value});
}

/* The end that is further from 0, with its sign. */
static inline double extent_peak(extent values) {
    return -values.low > values.high ? values.low : values.high;
}

/* 0 at the low end and 1 at the high one. Halving keeps the widest range from overflowing. */
static inline double extent_place(extent range, double value) {
    return (value / 2 - range.low / 2) / (range.high / 2 - range.low / 2);
}

/* A range that an axis can show: `values`, unless they are none or too close to tell apart. */
static inline extent extent_opened(extent values) {
    const double size = fabs(extent_peak(values));
    if (extent_is_empty(values) || size < 1e-290) return (extent){.low = 0, .high = 1};
    if (values.high - values.low > size * 1e-12) return values;
    extent_include_finite(&values, 0);
    return values;
}

/* When `count` items are spread evenly over `places` pixels or characters, the items that fall on
 * one of them: from `first` to before `end`, and at least one. */
typedef struct share {
    size_t first, end;
} share;

static inline share share_of(size_t place, size_t places, size_t count) {
    const size_t first = (size_t)((unsigned long long)place * count / places);
    const size_t end = (size_t)((place + 1ULL) * count / places);
    return (share){.first = first, .end = end > first ? end : first + 1};
}

#endif
