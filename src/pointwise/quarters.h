/** Exact arithmetic between integer cells and a number as written.
 *
 *  Of a number's fraction, a rounded sum or a comparison depends only on whether it is 0, under a
 *  half, a half or more. So the number is moved to the quarter that is alike in this. */
#ifndef PP_POINTWISE_QUARTERS_H
#define PP_POINTWISE_QUARTERS_H

#include <math.h>

#include "pointwise/kernels.h"

/** The quarter that stands for `value`, kept within plus or minus `limit`. NaN stays NaN. */
static inline double pp_quarter_of(double value, double limit) {
    const double size = fabs(value) > limit ? limit : fabs(value);
    const double whole = floor(size);
    const double fraction = size - whole;
    return copysign(whole + 0.25 * ((fraction > 0) + (fraction >= 0.5) + (fraction > 0.5)), value);
}

/** The choice that gives 1 where a cell compares with `value` as `op` asks, and otherwise 0. */
pp_choice pp_choice_for(int op, double value, int64_t lowest, int64_t highest);

/** high 2^32 + low: more digits than a double, for 64-bit cells. Both parts stay exact. */
typedef struct pp_wide {
    double high, low;
} pp_wide;

pp_wide pp_wide_from_number(const pp_number *number);
pp_wide pp_wide_from_cell(uint64_t bits, bool is_signed);

/** left op right, rounded and saturated to a 64-bit cell. `op` is below PP_OP_COUNT. */
uint64_t pp_wide_apply(int op, pp_wide left, pp_wide right, bool is_signed);

#endif
