/** A pool along time that has absorbed its Delay: it keeps partial results, not raw frames. It sees
 *  every frame once, padding after the end included. Padding before the start is the identity that
 *  its history starts as. */
#ifndef PP_POOL_TIME_AXIS_H
#define PP_POOL_TIME_AXIS_H

#include "core/shuffle.h"
#include "core/window.h"
#include "pool/doubling.h"
#include "pool/pairwise.h"
#include "pool/sliding.h"

typedef struct pp_time_axis pp_time_axis;

/** Where the stream stands. The caller moves it on once a whole frame has gone by. */
typedef struct pp_time_position {
    int64_t arrived; /**< frames so far */
    size_t wait;     /**< frames to come before the one that ends the next window */
} pp_time_position;

typedef struct pp_time_call {
    char *dst;
    const char *src;
    pp_piece piece;
    pp_time_position position;
    size_t results;        /**< how many windows end in the piece; `dst` has room for just those */
    const pp_scale *scale; /**< only if the axis `scales`; may be NULL */
    char *history, *scratch;
} pp_time_call;

struct pp_time_axis {
    /** NULL if every frame is its own window. */
    void (*run)(const pp_time_axis *axis, const pp_time_call *call);
    /** Skips frames of padding, short of the one that ends a window, if that is quicker than
     *  running them. Says how many. May be NULL. */
    size_t (*skip)(const pp_time_axis *axis, char *history);
    bool scales; /**< it can divide float sums as it writes them */

    const pp_accumulator *accumulator;
    pp_window window;
    size_t frame_bytes;
    size_t scratch, scratch_frames;
    pp_sliding sliding;
    union {
        pp_shuffle decimate;
        struct {
            size_t count, rest;    /**< a window is `count` strides, then `rest` frames more */
            size_t first_phase;    /**< frames of the first stride that are padding */
            size_t phase, carried; /**< offsets in the history */
            pp_pairwise whole, head;
        } strided;
        struct {
            size_t values;
            bool is_global; /**< its one result comes with a last frame, of padding */
            bool divides;
            bool rounds_means; /**< the f64 lanes hold integers, and so must a mean */
            size_t divisors;   /**< the offset of a lane per cell, if `frame_divisor` is 0 */
            int64_t frame_divisor;
            pp_pairwise pairwise;
        } cumulative;
    };
};

/** What a method is planned for. */
typedef struct pp_time_needs {
    pp_time_memory *memory;
    pp_sliding_planner *plan_sliding; /**< for the method's window, or the one over its strides */
    int64_t tile_frames; /**< frames that scratch should hold; 0 if frames arrive in parts */
    bool is_only_axis;
} pp_time_needs;

/** Sets `run`, and what it needs. The axis has its accumulator, window and frame size. */
typedef void pp_time_planner(pp_time_axis *axis, const pp_time_needs *needs);

/** One tap, with a stride. */
pp_time_planner pp_plan_decimation;

/** A window at every frame. With a stride, most of them are then dropped. */
pp_time_planner pp_plan_sliding_windows;

/** In strided.c. */
pp_time_planner pp_plan_strided;

/** In cumulative.c. It divides a mean itself, as the sum can outgrow a lane: the caller sets
 *  `cumulative.divides` and the divisors. */
pp_time_planner pp_plan_cumulative;

#endif
