/** A pool along one axis of the frame. It has no history.
 *
 *  Its input is consecutive lines. A line is `length` rows, over which the window slides, and a row
 *  is all the lanes at one position: in a frame of [H,W,3], axis 2 has H lines of W rows of 3. */
#ifndef PP_POOL_FRAME_AXIS_H
#define PP_POOL_FRAME_AXIS_H

#include "core/shuffle.h"
#include "core/window.h"
#include "pool/pairwise.h"

/** A whole line, or a band of its windows with just the rows that they read. */
typedef struct pp_line {
    pp_window window;
    size_t length, windows;
    size_t inner_from, inner_to; /**< the windows that touch no padding */
    /** A widening sum also adds the same rows of the next `more_frames`, `frame_bytes` apart. */
    size_t more_frames, frame_bytes;
} pp_line;

pp_line pp_line_of(const pp_window *window, int64_t length);

/** Up to `windows` windows from `first` on. `first_row` gets where in the line their rows start. */
pp_line pp_line_band(const pp_line *line, size_t first, size_t windows, size_t *first_row);

/** Rows from the first tap of the first of `windows` to the last of the last, padding included. */
static inline int64_t pp_rows_under(const pp_window *window, int64_t windows) {
    return (windows - 1) * window->stride + window->span;
}

/** Rows from one window to the next, which for a lone window is in the next line. */
static inline int64_t pp_line_step(const pp_line *line) {
    return line->windows > 1 ? line->window.stride : (int64_t)line->length;
}

/** Whether no window touches padding, and the windows are evenly spaced across the lines. */
static inline bool pp_lines_are_seamless(const pp_line *line) {
    return line->inner_to - line->inner_from == line->windows &&
           (int64_t)line->windows * pp_line_step(line) == (int64_t)line->length;
}

typedef struct pp_frame_axis pp_frame_axis;

/** Pools `lines` lines that are each shaped as `line`. */
typedef void pp_frame_axis_run(const pp_frame_axis *axis, char *scratch, char *dst, const char *src,
                               const pp_line *line, size_t lines);

/** How frame_windows.c combines a window's taps. */
typedef enum pp_tap_kernel {
    PP_TAPS_DIRECT,
    PP_TAPS_FLAT,
    PP_TAPS_PERMUTED,
    PP_TAPS_WIDENING,
    PP_TAPS_PAIRWISE
} pp_tap_kernel;

struct pp_frame_axis {
    pp_frame_axis_run *run;
    const pp_accumulator *accumulator;
    pp_line line;
    size_t lines; /**< in each row that the axis before gives; for the first axis, in each frame */
    size_t row_bytes;
    size_t src_row_bytes; /**< less, if it reads the stream's cells and widens them */
    size_t scratch;       /**< an offset */
    pp_tap_kernel taps;
    pp_shuffle decimate; /**< takes one row for each window */
    union {
        pp_shuffle permuted_windows;
        pp_pairwise pairwise;
        pp_doubling doubling;
    };
};

/** What a method is planned for. */
typedef struct pp_frame_needs {
    pp_state_layout *scratch;
    pp_level *levels;       /**< for doubling: room for pp_doubling_levels(kernel) */
    int64_t lines, windows; /**< the most in a call, and in each of its lines */
} pp_frame_needs;

/** Sets `run`, and what it needs. The fields before `scratch` are set already. */
typedef void pp_frame_planner(pp_frame_axis *axis, const pp_frame_needs *needs);

/* In frame_windows.c: each window from its own taps. All but pairwise give the same bits. */
pp_frame_planner pp_plan_direct;
pp_frame_planner pp_plan_flat_direct;     /**< a window at every position, then decimation */
pp_frame_planner pp_plan_permuted_direct; /**< a permute lines up each tap of several windows */
pp_frame_planner pp_plan_widening_direct; /**< sums small integers where they lie */
pp_frame_planner pp_plan_frame_pairwise;

/** How to permute the line's windows. Its `vector_rows` is 0 if they cannot be. */
pp_shuffle pp_permute_windows(const pp_line *line, size_t row_bytes,
                              const pp_accumulator *accumulator);

/** Copies one row for each window, from lines that are `src_line_bytes` apart. */
void pp_frame_axis_decimate(const pp_frame_axis *axis, char *dst, const char *src,
                            size_t src_line_bytes, const pp_line *line, size_t lines);

/* In frame_doubling.c. */
pp_frame_planner pp_plan_frame_doubling;

#endif
