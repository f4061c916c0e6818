/** Slides a quantile along one axis: turns positions on it into a slider's moves.
 *
 *  Positions count the padding in front too. With a dilation of d, every d-th position belongs to
 *  one phase, which has a window of its own. */
#ifndef PP_POOL_QUANTILE_SLIDING_H
#define PP_POOL_QUANTILE_SLIDING_H

#include "core/window.h"
#include "pool/quantile/kernels.h"

/** Some positions of an axis, and the rows that enter and leave at them. */
typedef struct pp_stretch {
    const pp_window *window;
    int64_t from, to;
    int64_t length; /**< real rows so far */
    size_t cells, row_bytes;
    /** The row at position `first` is at `rows`, and that at `wrap`, or later, from `wrapped`
     *  on. */
    const char *rows, *wrapped;
    int64_t first, wrap;
} pp_stretch;

int64_t pp_sliding_state_bytes(const pp_slider *slider, const pp_window *window, int64_t cells);

void pp_sliding_reset(const pp_slider *slider, const pp_window *window, char *state, size_t cells);

/** Writes a row for each window that ends in the stretch, and says how many. */
size_t pp_slide_quantile(const pp_slider *slider, char *state, char *dst,
                         const pp_stretch *stretch);

#endif
