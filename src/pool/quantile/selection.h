/** The quantile of one window of any type, from its taps where they lie. It takes time in
 *  proportion to them whatever their values, and no more memory for a million than for a few
 *  thousand. */
#ifndef PP_POOL_QUANTILE_SELECTION_H
#define PP_POOL_QUANTILE_SELECTION_H

#include "pool/quantile/keys.h"

/** A window's real taps, on the axes where it has several. Time may wrap round a ring, so they are
 *  in up to two parts, which differ only in their outermost count. */
typedef struct pp_tap_grid {
    int axes; /**< 1 at least */
    struct {
        size_t count;
        ptrdiff_t step;
    } axis[PP_MAX_AXES];   /**< innermost first */
    size_t wrap;           /**< the tap on the outermost axis that starts the second part */
    ptrdiff_t wrap_offset; /**< what must be added to its offset, and to those after it */
    size_t taps;
} pp_tap_grid;

/** Where tap `index` of one axis is. */
static inline ptrdiff_t pp_tap_offset(const pp_tap_grid *grid, int axis, size_t index) {
    const bool is_wrapped = axis + 1 == grid->axes && index >= grid->wrap;
    return (ptrdiff_t)index * grid->axis[axis].step + (is_wrapped ? grid->wrap_offset : 0);
}

int64_t pp_selection_scratch_bytes(int64_t taps);

void pp_select_quantile(char *cell, const char *first_tap, const pp_tap_grid *grid,
                        const pp_quantile_rule *rule, const pp_key_format *format, char *scratch);

#endif
