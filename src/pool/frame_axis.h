/** A pool along one axis of the frame. No call rests on an earlier one.
 *  Its input is consecutive lines. A line is `length` rows, over which the window slides. */
#ifndef PP_POOL_FRAME_AXIS_H
#define PP_POOL_FRAME_AXIS_H

#include "core/shuffle.h"
#include "core/window.h"
#include "pool/doubling.h"
#include "pool/pairwise.h"

typedef enum pp_axis_method {
    PP_AXIS_FOLD,    /**< few taps: each window straight from them */
    PP_AXIS_FLAT,    /**< likewise for narrow rows: every position at once, then a pick */
    PP_AXIS_PICKED,  /**< either of those, with the same bits, where a permute can do the pick first
                      */
    PP_AXIS_REDUCE,  /**< many taps, in windows that overlap little */
    PP_AXIS_DOUBLING /**< many taps otherwise */
} pp_axis_method;

/** A whole line, or a band of its windows with just the rows that they read. */
typedef struct pp_line {
    pp_window window;
    size_t length, windows;
    size_t inner_from, inner_to; /**< the windows that touch no padding */
    /** A pass that lifts also sums the same rows of the next `more_frames`, `frame_bytes` apart. */
    size_t more_frames, frame_bytes;
} pp_line;

typedef struct pp_frame_axis {
    int axis;
    pp_axis_method method;
    pp_line line;
    size_t row_bytes;
    size_t src_row_bytes; /**< less, if the pass reads the stream's cells and lifts them */
    size_t scratch;
    pp_shuffle pick;
    pp_shuffle windows; /**< for PP_AXIS_PICKED */
    bool tiles;         /**< then: all windows are inner, and evenly spaced across the lines */
    pp_pairwise reduce;
    pp_doubling doubling;
} pp_frame_axis;

/** Chooses the method. The choice rests on the geometry alone, as it fixes a sum's order.
 *  `sparing` is for a float sum over so many axes that each may use little of the error bound. */
pp_frame_axis pp_frame_axis_choose(int axis, const pp_window *window, int64_t length,
                                   size_t row_bytes, bool sparing);

/** Makes the pass do the lift too, if it can and that pays. */
bool pp_frame_axis_take_cells(pp_frame_axis *axis, const pp_accumulator *lanes);

/** Whether it does so. It then fetches its input ahead by itself. */
static inline bool pp_frame_axis_lifts(const pp_frame_axis *axis) {
    return axis->src_row_bytes != axis->row_bytes;
}

/** How many levels pp_frame_axis_plan needs room for. */
size_t pp_frame_axis_levels(const pp_frame_axis *axis);

/** Reserves state for calls of up to `lines` lines of up to `windows` windows each. */
void pp_frame_axis_plan(pp_frame_axis *axis, pp_level *levels, pp_state_layout *layout,
                        const pp_accumulator *lanes, int64_t lines, int64_t windows);

void pp_frame_axis_reset(const pp_frame_axis *axis, const pp_accumulator *lanes, char *state);

/** Up to `windows` windows from `first` on. `first_row` gets where in the line their rows start. */
pp_line pp_frame_axis_band(const pp_frame_axis *axis, size_t first, size_t windows,
                           size_t *first_row);

void pp_frame_axis_run(const pp_frame_axis *axis, const pp_accumulator *lanes, char *state,
                       char *dst, const char *src, const pp_line *line, size_t lines);

const char *pp_axis_method_name(pp_axis_method method);

#endif
