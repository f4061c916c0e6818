/** Quantiles straight from each window's taps, for any geometry.
 *
 *  The results are cut into boxes, within which all windows have the same real taps: the inside of
 *  the frame, each of its edges, each corner. A box goes through a sorting network with a window in
 *  each lane. If its windows are too few or too large for that, each is selected by itself. */
#ifndef PP_POOL_QUANTILE_DIRECT_H
#define PP_POOL_QUANTILE_DIRECT_H

#include "core/layout.h"
#include "core/window.h"
#include "pool/quantile/kernels.h"
#include "pool/quantile/keys.h"
#include "pulsepool/plan.h"

enum { PP_MOST_NETWORK_TAPS = 2048, PP_LEAST_NETWORK_WINDOWS = 8 };

typedef struct pp_direct_axis {
    const pp_window *window;
    int64_t length, windows;
    ptrdiff_t src_step, dst_step; /**< from one position to the next */
} pp_direct_axis;

typedef struct pp_direct_quantile {
    pp_quantile_rule rule;
    pp_key_format format;
    const pp_quantile_type_kernels *kernels; /**< NULL for no networks */
    int rank;
    pp_direct_axis axes[PP_MAX_RANK];
    size_t out_frame_bytes;
    size_t tap_offsets, gathered_offsets, gathered, work; /**< in the scratch */
} pp_direct_quantile;

/** `windows` has one for each frame axis. `taps` counts those in time too. `rule` and `kernels` are
 *  set already. */
void pp_direct_quantile_plan(pp_direct_quantile *self, const pp_window *windows, const pp_facts *in,
                             int64_t taps, pp_state_layout *scratch);

/** Windows in time that have equally many real taps. */
typedef struct pp_time_taps {
    const char *first; /**< of the first window */
    size_t windows, taps;
    ptrdiff_t window_step, tap_step;
    size_t wrap; /**< the tap at which a ring starts again; SIZE_MAX if none does */
    ptrdiff_t wrap_offset;
} pp_time_taps;

/** Gives a frame for each window. */
void pp_direct_quantiles(const pp_direct_quantile *self, char *scratch, char *dst,
                         const pp_time_taps *time);

/** Gives `rows` rows of one frame, from `first` on. `src` starts with the first that they read. */
void pp_direct_quantile_rows(const pp_direct_quantile *self, char *scratch, char *dst,
                             const char *src, size_t first, size_t rows);

#endif
