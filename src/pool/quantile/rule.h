/** What a quantile gives, once its window's taps are in order. */
#ifndef PP_POOL_QUANTILE_RULE_H
#define PP_POOL_QUANTILE_RULE_H

#include "core/dtype.h"

typedef struct pp_quantile_rule {
    pp_dtype dtype;
    double q;
    int64_t min_count;
    bool skipnan;
} pp_quantile_rule;

/** The result lies `part` of the way from the tap of rank `low` to the next. */
typedef struct pp_rank {
    size_t low;
    double part;
} pp_rank;

/** `taps` is 1 at least. */
static inline pp_rank pp_rank_of(const pp_quantile_rule *rule, size_t taps) {
    const double position = (double)(ptrdiff_t)(taps - 1) * rule->q;
    const ptrdiff_t low = (ptrdiff_t)position;
    return (pp_rank){.low = (size_t)low, .part = position - (double)low};
}

static inline double pp_between(double low, double high, double part) {
    return low == high ? low : (1 - part) * low + part * high;
}

/** Whether a window with `numbers` and `nans` as its real taps gives NaN. If not, and it has no
 *  numbers, it gives 0. */
static inline bool pp_gives_nan(const pp_quantile_rule *rule, size_t numbers, size_t nans) {
    return (nans && !rule->skipnan) || (int64_t)numbers < rule->min_count;
}

#endif
