/** A window that slides over a flat stream of lanes, and gives at each byte the window that ends
 *  there. Its taps are a row apart; dilation and the frame's size only make the row longer. */
#ifndef PP_POOL_SLIDING_H
#define PP_POOL_SLIDING_H

#include "core/compiler.h"
#include "pool/van_herk.h"

typedef enum pp_sliding_method {
    PP_SLIDE_DOUBLING,
    PP_SLIDE_SHORT_WINDOW,
    PP_SLIDE_SCAN,
    PP_SLIDE_RUNNING /**< small integers, whose sums are exact under subtraction */
} pp_sliding_method;

typedef struct pp_running_sum {
    size_t row_cells, ring_cells;
    size_t position, sums, ring; /**< offsets in the state */
} pp_running_sum;

typedef struct pp_sliding {
    pp_sliding_method method;
    const pp_accumulator *lanes;
    union {
        pp_doubling doubling;
        struct {
            pp_short_window_kernel *kernel;
            pp_short_window shape;
            size_t history_bytes, unwanted; /**< the latter is the offset of a row */
        } steps;
        pp_van_herk scan;
        pp_running_sum running;
    };
} pp_sliding;

typedef struct pp_sliding_needs {
    int64_t taps, row_bytes;
    bool is_only_axis; /**< so a float sum has the whole error bound to itself */
    bool has_cells;    /**< the source can be had before its lift */
    /** The rows in a usual call, if every call has whole ones and none is in place; otherwise 0. */
    int64_t whole_rows;
} pp_sliding_needs;

/** A float sum's order rests on the taps, the row and `is_only_axis` alone. `levels` is as for a
 *  doubling. */
pp_sliding pp_sliding_plan(pp_level *levels, pp_state_layout *layout, const pp_accumulator *lanes,
                           const pp_sliding_needs *needs);

/** Makes the history all padding. */
void pp_sliding_reset(const pp_sliding *sliding, char *state);

const char *pp_sliding_name(const pp_sliding *sliding);

/** Whether it wants the stream's own cells, and not lanes. */
static inline bool pp_sliding_takes_cells(const pp_sliding *sliding) {
    return sliding->method == PP_SLIDE_RUNNING;
}

void pp_slide_running(const pp_sliding *sliding, char *state, char *dst, const char *src,
                      size_t bytes);

void pp_slide_unwanted_steps(const pp_sliding *sliding, char *state, const char *src, size_t bytes);

/** As a pp_doubling_kernel. `bytes` counts lanes, whatever `src` holds. */
static inline void pp_slide(const pp_sliding *sliding, char *state, char *dst, const char *src,
                            size_t bytes, const pp_scale *scale) {
    if (sliding->method == PP_SLIDE_DOUBLING) {
        sliding->lanes->kernels->doubling(dst, src, bytes, &sliding->doubling, state, scale);
    } else if (PP_SHORTCUTS && sliding->method == PP_SLIDE_SHORT_WINDOW) {
        if (dst)
            sliding->steps.kernel(dst, src, bytes, &sliding->steps.shape, state, scale);
        else
            pp_slide_unwanted_steps(sliding, state, src, bytes);
    } else if (sliding->method == PP_SLIDE_SCAN) {
        pp_van_herk_run(&sliding->scan, sliding->lanes, state, dst, src, bytes, scale);
    } else {
        pp_slide_running(sliding, state, dst, src, bytes);
    }
}

#endif
